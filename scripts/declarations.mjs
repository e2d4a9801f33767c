// Rewrites the top level of a bundle that has no side effects, so that it compresses better.
import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { parseAst } from 'vite';

export const ORDER_FILE = new URL('core-order.json', import.meta.url);

const ARITHMETIC = /^[\d.e*+ -]+$/;

/** An arrow is shorter, and the order below makes up for its not being hoisted. */
function asValue(code, node) {
  const { async, generator, id, body } = node;
  if (generator || /\b(?:this|arguments)\b[.[]/.test(code.slice(body.start, body.end))) {
    return code.slice(node.start, id.start) + code.slice(id.end, node.end);
  }
  return `${async ? 'async ' : ''}${code.slice(id.end, body.start)}=> ${code.slice(body.start, body.end)}`;
}

/** Whether making the value runs no code and reads no other. */
function isInert({ type, superClass, body }) {
  if (type !== 'ClassExpression') return type.includes('Function');
  return !superClass && !body.body.some((member) => member.static || member.computed || member.type === 'StaticBlock');
}

function declarationsIn(code, statement) {
  if (statement.type === 'FunctionDeclaration') {
    return { name: statement.id.name, value: asValue(code, statement), inert: true };
  }
  if (statement.type !== 'VariableDeclaration') throw new Error(`The core has a top-level ${statement.type}.`);
  return statement.declarations.map(({ id, init }) => ({
    name: code.slice(id.start, id.end),
    value: init && code.slice(init.start, init.end),
    inert: init && isInert(init),
  }));
}

/** All that comes before the bundle's list of exports. */
export function declarationsOf(code) {
  const statements = parseAst(code).body.slice(0, -1);
  return statements.flatMap((statement) => declarationsIn(code, statement));
}

/** These declarations and all that mention them, directly or not. */
function withDependants(roots, declarations) {
  const found = new Set(roots);
  for (const { name } of found) {
    const mention = new RegExp(`\\b${name}\\b`);
    for (const other of declarations) if (mention.test(other.value)) found.add(other);
  }
  return found;
}

/** A function that the list lacks stays behind its neighbour in the source. */
function inListedOrder(functions) {
  const listed = JSON.parse(readFileSync(ORDER_FILE, 'utf8'));
  const places = new Map();
  let place = 0;
  for (const declaration of functions) {
    if (listed.includes(declaration.name)) place = listed.indexOf(declaration.name);
    places.set(declaration, place);
  }
  return functions.toSorted((a, b) => places.get(a) - places.get(b));
}

/** Functions come first, and the shaders as late as can be, where gzip gives them a code table of their own. */
function inOrder(declarations) {
  const values = declarations.filter(({ inert }) => !inert);
  const shaders = values.filter(({ name }) => /_default\d*$/.test(name));
  const late = withDependants(shaders, declarations);
  return [
    ...inListedOrder(declarations.filter(({ inert }) => inert)),
    ...values.filter((value) => !late.has(value)),
    ...values.filter((value) => late.has(value)),
  ];
}

export function rearranged(code) {
  const declarations = declarationsOf(code);
  // An application's minifier folds a named number only if it is very short.
  const numbers = declarations.filter(({ value }) => ARITHMETIC.test(value));
  const define = Object.fromEntries(numbers.map(({ name }, i) => [name, `NUMBER$${i}`]));
  const lines = inOrder(declarations.filter((declaration) => !numbers.includes(declaration))).map(({ name, value }) =>
    value ? `var ${name} = ${value};` : `var ${name};`,
  );
  const marked = transformSync([...lines, code.slice(code.lastIndexOf('export {'))].join('\n'), { define }).code;
  return transformSync(marked.replace(/NUMBER\$(\d+)/g, (_, i) => `(${numbers[i].value})`)).code;
}
