// Rewrites WGSL so that it runs as it would on the most hostile driver that the specification allows.

/** +1 makes every inexact result as large as it may be, and −1 as small. */
export type Direction = 1 | -1;

const TOKEN = /\/\/.*|\s+|0x[\da-f.]+(?:p[-+]?\d+)?[fu]?|\d[\d.]*(?:e[-+]?\d+)?[fu]?|\w+(?:<\w+>(?=\())?|./gi;
const INTEGER_DIVISOR = /^(\d+u|PARTS|LANES|BAND_ROWS|FAN_IN|view\.\w+|span\.y|select\(1u,.*|\(4u \* LANES\))$/;
const CONSTANT = /^(-?[\d.]+|[A-Z][A-Z_\d]+)$/;

/** By how many units in the last place a function is moved. The adapter's own error makes up the rest of its limit. */
const UNITS: Record<string, (argument: string) => string> = {
  exp: (argument) => `(2.0 + 2.0 * abs(${argument}))`,
  exp2: (argument) => `(2.0 + 2.0 * abs(${argument}))`,
  inverseSqrt: () => '1.0',
};
const DIVISION_UNITS = '2.0';

const FLUSHES = `
fn flushed_f32(value: f32) -> f32 { return flushed_vec4f(vec4f(value)).x; }
fn flushed_vec4f(values: vec4f) -> vec4f {
  let bits = bitcast<vec4u>(values);
  return bitcast<vec4f>(select(bits, bits & vec4u(0x80000000u), (bits & vec4u(0x7f800000u)) == vec4u()));
}`;

/** Works on scalars and vectors alike. Units are half as large just below a power of two. */
function moved(value: string, units: string, direction: Direction): string {
  const fraction = `frexp(${value}).fract`;
  const unit = `saturate((abs(${fraction}) - 0.5) * 1e9 + 0.5) * 0x1p-24f`;
  return `ldexp(${fraction} + sign(${fraction}) * ${unit} * ${units} * ${direction}.0, frexp(${value}).exp)`;
}

/** One operand: a name or a number, or brackets, with the calls, indices and members that follow. */
interface Operand {
  text: string;
}

type Piece = Operand | string;

/** Reads up to the closing bracket, and rewrites what is inside. */
function rewriteGroup(tokens: string[], direction: Direction): string {
  const pieces: Piece[] = [];
  for (let token = tokens.pop(); token !== undefined && token !== ')' && token !== ']'; token = tokens.pop()) {
    const last = pieces.at(-1);
    const follows = typeof last === 'object' ? last : undefined;
    if (token === '(' || token === '[') {
      const inside = rewriteGroup(tokens, direction);
      const text = token === '(' ? `(${inside})` : `[${inside}]`;
      const name = follows?.text ?? '';
      const floatType = /^bitcast<(f32|vec4f)>$/.exec(name)?.[1];
      if (!follows) pieces.push({ text });
      else if (floatType) follows.text = `flushed_${floatType}(${name}${text})`;
      else follows.text = name in UNITS ? moved(name + text, UNITS[name](inside), direction) : name + text;
    } else if (follows && (token === '.' || follows.text.endsWith('.'))) {
      follows.text += token;
    } else {
      pieces.push(/^\w/.test(token) ? { text: token } : token);
    }
  }
  return withMovedQuotients(pieces, direction);
}

/** The shaders put one space on each side of an operator. */
function withMovedQuotients(pieces: Piece[], direction: Direction): string {
  const textOf = (some: Piece[]): string =>
    some.map((piece) => (typeof piece === 'string' ? piece : piece.text)).join('');
  for (let at = 0; at < pieces.length; at++) {
    if (pieces[at] !== '/') continue;
    let start = at - 2;
    while (pieces[start - 2] === '*' || pieces[start - 2] === '/') start -= 4;
    const [dividend, divisor] = [textOf(pieces.slice(start, at - 1)), textOf([pieces[at + 2]])];
    if (INTEGER_DIVISOR.test(divisor) || (CONSTANT.test(dividend) && CONSTANT.test(divisor))) continue;
    pieces.splice(start, at + 3 - start, { text: moved(`${dividend} / ${divisor}`, DIVISION_UNITS, direction) });
    at = start;
  }
  return textOf(pieces);
}

/** A subgroup then holds threads whose local indices are far apart. */
export function withPermutedLanes(code: string): string {
  if (!code.includes('@builtin(local_invocation_index) index')) return code;
  return code.replaceAll('invocation.index', '((invocation.index * 37u + 11u) % THREADS)');
}

/** With divisions and built-ins at the limits of their error, subnormals flushed, and subgroups' lanes permuted. */
export function asOnLawfulDriver(code: string, direction: Direction): string {
  const tokens = withPermutedLanes(code).match(TOKEN) ?? [];
  return rewriteGroup(tokens.filter((token) => !token.startsWith('//')).reverse(), direction) + FLUSHES;
}
