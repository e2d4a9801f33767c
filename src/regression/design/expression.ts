// The syntax that formulas and the arithmetic in them share, with R's order of operations.
import { show } from '../../util/show.js';

/** `text` is the source of the node. */
export type Node = { text: string } & (
  | { kind: 'number'; value: number }
  | { kind: 'name'; name: string }
  | { kind: 'call'; name: string; operands: Node[] }
  | { kind: 'operator'; name: string; operands: Node[] }
);

const TOKEN = /\s*(`[^`]+`|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?![\p{L}\d_.])|[\p{L}\p{M}\d_.]+|\*\*|\S)/giu;
const PRECEDENCE: Record<string, number> = { '+': 1, '-': 1, '*': 2, '/': 2, ':': 3, '^': 5 };
const SIGN_PRECEDENCE = 4;
const MAX_TOKENS = 20_000;
const MAX_DEPTH = 100;

const FUNCTIONS: Record<string, (value: number) => number> = {
  I: (value) => value,
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  log1p: Math.log1p,
  sqrt: Math.sqrt,
  exp: Math.exp,
  abs: Math.abs,
  sin: Math.sin,
  cos: Math.cos,
};

const OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '^': (a, b) => a ** b,
};

export function refuseFormula(problem: string): never {
  throw new SyntaxError(`The formula ${problem}.`);
}

export function parse(source: string): Node {
  const tokens = [...source.matchAll(TOKEN)].map(({ 0: whole, 1: text, index }) => ({
    text: text === '**' ? '^' : text,
    start: index + whole.length - text.length,
    end: index + whole.length,
  }));
  if (tokens.length > MAX_TOKENS) refuseFormula(`has more than ${MAX_TOKENS} names and signs`);
  let at = 0;
  const takes = (text: string): boolean => tokens[at]?.text === text && ++at > 0;
  const textFrom = (first: number): string => source.slice(tokens[first].start, tokens[at - 1].end);
  const fail = (expected: string): never =>
    refuseFormula(
      at < tokens.length
        ? `has ${show(tokens[at].text)} at character ${tokens[at].start + 1}; expected ${expected}. A name with spaces or signs goes in \`backticks\``
        : `ends early; expected ${expected}`,
    );

  function operand(depth: number): Node {
    const first = at;
    if (takes('(')) {
      const inner = operation(1, depth + 1);
      return takes(')') ? inner : fail('")"');
    }
    if (takes('-')) {
      const operands = [operation(SIGN_PRECEDENCE, depth + 1)];
      return { kind: 'operator', name: '-', operands, text: textFrom(first) };
    }
    const text = tokens[at]?.text ?? '';
    if (!/^(`.+|[\p{L}\d_.])/su.test(text)) fail('a name or a number');
    at++;
    if (/^[\d.]/.test(text) && Number.isFinite(Number(text))) return { kind: 'number', value: Number(text), text };
    if (!takes('(')) return { kind: 'name', name: text.replaceAll('`', ''), text };
    const operands: Node[] = [];
    do {
      if (/^(df|degree)$/.test(tokens[at]?.text) && tokens[at + 1]?.text === '=') at += 2;
      operands.push(operation(1, depth + 1));
    } while (takes(','));
    return takes(')') ? { kind: 'call', name: text, operands, text: textFrom(first) } : fail('")"');
  }

  function operation(least: number, depth: number): Node {
    if (depth > MAX_DEPTH) refuseFormula(`is nested more than ${MAX_DEPTH} deep`);
    const first = at;
    let left = operand(depth);
    while (PRECEDENCE[tokens[at]?.text] >= least) {
      const name = tokens[at++].text;
      const operands = [left, operation(PRECEDENCE[name] + Number(name !== '^'), depth + 1)];
      left = { kind: 'operator', name, operands, text: textFrom(first) };
    }
    return left;
  }

  const root = operation(1, 0);
  return at < tokens.length ? fail('an operator such as "+"') : root;
}

/** The predictors that some arithmetic reads. It throws if the node is not arithmetic. */
export function namesIn(node: Node): string[] {
  if (node.kind === 'number') return [];
  if (node.kind === 'name') return node.text === 'pi' ? [] : [node.name];
  if (node.kind === 'operator' && !Object.hasOwn(OPERATORS, node.name))
    refuseFormula(`has "${node.name}" inside a function, in ${show(node.text)}`);
  if (node.kind === 'call' && !Object.hasOwn(FUNCTIONS, node.name))
    refuseFormula(
      `has the function ${show(node.name)}, in ${show(node.text)}; expected ${Object.keys(FUNCTIONS).join(', ')} or, outside any other, poly, spline or factor`,
    );
  if (node.kind === 'call' && node.operands.length > 1)
    refuseFormula(`gives more than one value to ${show(node.text)}`);
  return [...new Set(node.operands.flatMap(namesIn))];
}

/** The arithmetic as a function of a row's number. */
export function compile(node: Node, valuesOf: (name: string) => Float64Array): (row: number) => number {
  if (node.kind === 'number') return () => node.value;
  if (node.kind === 'name') {
    if (node.text === 'pi') return () => Math.PI;
    const values = valuesOf(node.name);
    return (row) => values[row];
  }
  const [first, second] = node.operands.map((operand) => compile(operand, valuesOf));
  const [unary, binary] = [FUNCTIONS[node.name], OPERATORS[node.name]];
  if (node.kind === 'call') return (row) => unary(first(row));
  return second ? (row) => binary(first(row), second(row)) : (row) => -first(row);
}
