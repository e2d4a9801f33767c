// Rewrites the top level of a bundle that has no side effects, so that it compresses better.
import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { parseAst } from 'vite';

export const ORDER_FILE = new URL('core-order.json', import.meta.url);

const ARITHMETIC = /^[\d.e*+ -]+$/;

/** An arrow is shorter, and `needsOf` makes up for its not being hoisted. */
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

/** What has to precede each declaration: nothing if it is inert, or else all that it mentions, directly or not. */
export function needsOf(declarations) {
  const byName = new Map(declarations.map((declaration) => [declaration.name, declaration]));
  const mentionedBy = ({ value }) => value?.match(/\w+/g)?.flatMap((word) => byName.get(word) ?? []) ?? [];
  const mentions = new Map(declarations.map((declaration) => [declaration, mentionedBy(declaration)]));
  const functions = declarations.filter(({ inert }) => inert);
  const needsAt = (at) => {
    const reached = new Set([declarations[at]]);
    for (const declaration of reached) for (const other of mentions.get(declaration)) reached.add(other);
    // The given order works, so a value that comes later in it is not needed yet.
    return [...functions, ...declarations.slice(0, at)].filter((other) => reached.has(other));
  };
  return new Map(declarations.map((declaration, at) => [declaration, declaration.inert ? [] : needsAt(at)]));
}

/** The order nearest to this one in which nothing comes before what it needs. */
export function workable(order, needs) {
  return [...new Set(order.flatMap((declaration) => [...needs.get(declaration), declaration]))];
}

/** A function that the list lacks stays behind its neighbour in the source, and a value goes last. */
function inListedOrder(declarations) {
  const listed = JSON.parse(readFileSync(ORDER_FILE, 'utf8'));
  const places = new Map();
  let neighbour = 0;
  for (const declaration of declarations) {
    const place = listed.indexOf(declaration.name);
    if (place >= 0) neighbour = place;
    places.set(declaration, place >= 0 || declaration.inert ? neighbour : listed.length);
  }
  const order = declarations.toSorted((a, b) => places.get(a) - places.get(b));
  return workable(order, needsOf(declarations));
}

export function rearranged(code) {
  const declarations = declarationsOf(code);
  // An application's minifier folds a named number only if it is very short.
  const numbers = declarations.filter(({ value }) => ARITHMETIC.test(value));
  const define = Object.fromEntries(numbers.map(({ name }, i) => [name, `NUMBER$${i}`]));
  const others = inListedOrder(declarations.filter((declaration) => !numbers.includes(declaration)));
  const lines = others.map(({ name, value }) => (value ? `var ${name} = ${value};` : `var ${name};`));
  const marked = transformSync([...lines, code.slice(code.lastIndexOf('export {'))].join('\n'), { define }).code;
  return transformSync(marked.replace(/NUMBER\$(\d+)/g, (_, i) => `(${numbers[i].value})`)).code;
}
