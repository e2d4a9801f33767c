// Improves core-order.json, the order of the core's functions, by trial and error: gzip pays for a repeat by how far
// back it has to look. Usage, after a build: node scripts/find-order.mjs [trials]
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { declarationsOf, ORDER_FILE } from './declarations.mjs';

/** Of the text by which a function finds another that is like it. */
const SAMPLE_LENGTH = 7;
const LONGEST_MOVE = 8;

const below = (bound) => Math.floor(Math.random() * bound);

function applicationBundle(minifyIdentifiers) {
  const stdin = { contents: "export { createEngine } from './dist/index.js';", resolveDir: '.' };
  const options = { minifySyntax: true, minifyWhitespace: true, minifyIdentifiers };
  return declarationsOf(
    buildSync({ stdin, bundle: true, format: 'esm', write: false, ...options }).outputFiles[0].text,
  );
}

/** Moves a few neighbours to the side of a function that has some text in common with one of them. */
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

const named = applicationBundle(false);
const pieces = applicationBundle(true).map(({ name, value }, i) => ({ ...named[i], text: `${name}=${value},` }));
const textOf = (list) => list.map(({ text }) => text).join('');
const values = textOf(pieces.filter(({ inert }) => !inert));
const bytesOf = (order) => gzipSync(textOf(order) + values).length;

let best = pieces.filter(({ inert }) => inert);
const before = bytesOf(best);
let least = before;
for (let trials = Number(process.argv[2] ?? 20_000); trials > 0; trials--) {
  const order = varied(best);
  const bytes = bytesOf(order);
  if (bytes <= least) [best, least] = [order, bytes];
}
const names = best.map(({ name }) => name);
writeFileSync(ORDER_FILE, `${JSON.stringify(names, null, 2)}\n`);
console.log(`Saved about ${before - least} bytes.`);
