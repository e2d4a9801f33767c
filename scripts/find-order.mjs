// Improves core-order.json, the order of the core's declarations, by trial and error: gzip pays for a repeat by how far
// back it has to look. Usage, after a build: node scripts/find-order.mjs [trials]
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { declarationsOf, needsOf, ORDER_FILE, workable } from './declarations.mjs';

/** Of the text by which a declaration finds another that is like it. */
const SAMPLE_LENGTH = 7;
const LONGEST_MOVE = 8;
/** In bytes. */
const TEMPERATURE = 1;

const below = (bound) => Math.floor(Math.random() * bound);

function applicationBundle(minifyIdentifiers) {
  const stdin = { contents: "export { createEngine } from './dist/index.js';", resolveDir: '.' };
  const options = { minifySyntax: true, minifyWhitespace: true, minifyIdentifiers };
  return declarationsOf(
    buildSync({ stdin, bundle: true, format: 'esm', write: false, ...options }).outputFiles[0].text,
  );
}

/** Moves a few neighbours to the side of a declaration that has some text in common with one of them. */
function varied(order) {
  const rest = [...order];
  const moved = rest.splice(below(rest.length), 1 + below(1 + below(LONGEST_MOVE)));
  if (below(2)) moved.reverse();
  const { text } = moved[0];
  const start = below(text.length);
  const alike = rest.filter((other) => other.text.includes(text.slice(start, start + SAMPLE_LENGTH)));
  if (alike.length === 0) return varied(order);
  return rest.toSpliced(rest.indexOf(alike[below(alike.length)]) + below(2), 0, ...moved);
}

const minified = applicationBundle(true);
let order = applicationBundle(false).map((declaration, i) => ({
  ...declaration,
  text: `${minified[i].name}=${minified[i].value},`,
}));
const needs = needsOf(order);
const bytesOf = (list) => gzipSync(list.map(({ text }) => text).join('')).length;

const trials = Number(process.argv[2] ?? 20_000);
const before = bytesOf(order);
let bytes = before;
for (let left = trials; left > 0; left--) {
  const tried = workable(varied(order), needs);
  const triedBytes = bytesOf(tried);
  // Small losses are accepted at first, as a way out of a dead end.
  if (triedBytes <= bytes - (TEMPERATURE * Math.log(Math.random()) * left) / trials)
    [order, bytes] = [tried, triedBytes];
}
const names = order.map(({ name }) => name);
writeFileSync(ORDER_FILE, `${JSON.stringify(names, null, 2)}\n`);
console.log(`Saved about ${before - bytes} bytes.`);
