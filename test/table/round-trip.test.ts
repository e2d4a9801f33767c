import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { cellsOf, open, partsOf, written } from './support.js';

const text = fc.string({ unit: fc.constantFrom(...'ab Z07,;|\t"\n.%é€東😀'), maxLength: 8 }).map((tail) => `s${tail}`);
const amount = fc.oneof(
  fc.nat(999),
  fc.nat(1e9).map((whole) => whole / 1e4),
  fc.double({ min: 0, max: 1e30, noNaN: true }),
);
const tables = fc
  .integer({ min: 2, max: 6 })
  .chain((parts) =>
    fc.array(fc.tuple(text, fc.array(amount, { minLength: parts - 1, maxLength: parts - 1 })), {
      minLength: 1,
      maxLength: 12,
    }),
  )
  .map((rows) => [
    ['site', 'sand', ...rows[0][1].map((_, i) => `p${i}`)],
    ...rows.map(([name, amounts]) => [name, 0.5, ...amounts]),
  ]);

const dialects = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|', ' '),
  newline: fc.constantFrom('\n', '\r\n'),
  quotes: fc.boolean(),
  mark: fc.constantFrom('.', ','),
  title: fc.constantFrom('', 'Soils of 2020', '# sand, by site'),
  foot: fc.constantFrom('', 'Source: a survey'),
  encode: fc.constantFrom(
    (text) => text,
    (text) => `\ufeff${text}`,
    (text) => iconv.encode(text, 'utf16'),
    gzipSync,
  ),
  hinted: fc.boolean(),
});

/** Enough copies take the rows past the first piece of a file, from where they are read another way. */
function save([header, ...rows], { delimiter, newline, quotes, mark, title, foot, encode }, copies) {
  const unparse = (some) => `${Papa.unparse(some, { delimiter, newline, quotes })}${newline}`;
  const body = unparse(
    rows.map(([name, ...amounts]) => [name, ...amounts.map((value) => `${value}`.replace('.', mark))]),
  );
  return encode(`${title && title + newline}${unparse([header])}${body.repeat(copies)}${foot}`);
}

async function expectRead(rows, dialect, copies) {
  const [header, ...body] = rows;
  const all = Array.from({ length: copies }, () => body).flat();
  const read = () => open(save(rows, dialect, copies), { expect: dialect.hinted ? header : [] });
  expect(JSON.stringify((await cellsOf(await read())).map(([name]) => name))).toBe(
    JSON.stringify([header, ...all].map(([name]) => name)),
  );
  expect(`${await partsOf(await read(), `sand:${header.at(-1)}`)}`).toBe(`${all.map((cells) => cells.slice(1))}`);
}

it('reads back random tables in random dialects', async () => {
  await fc.assert(
    fc.asyncProperty(tables, dialects, (rows, dialect) => expectRead(rows, dialect, 1)),
    { seed: 1, numRuns: 300 },
  );
});

it('reads back long ones', async () => {
  const simple = tables.map((rows) => rows.map(([name, ...amounts]) => [name.replace(/["\n]/g, ''), ...amounts]));
  const property = fc.asyncProperty(simple, dialects, (rows, dialect) =>
    expectRead(rows, dialect, Math.ceil(9e5 / `${rows.slice(1)}`.length)),
  );
  await fc.assert(property, { seed: 2, numRuns: 10, endOnFailure: true });
});

it.each(['csv', 'tsv', 'parquet', 'arrow', 'arrows'])('reads back what it writes as %s', async (format) => {
  const property = fc.asyncProperty(tables, async ([header, ...rows]) => {
    const fields = header.map((name, i) => ({ name, type: i === 0 ? 'text' : 'float64' }));
    const block = {
      length: rows.length,
      lines: rows.map((_, row) => row + 1),
      columns: header.map((_, i) => (i === 0 ? Array : Float64Array).from(rows, (cells) => cells[i])),
    };
    const back = await cellsOf(
      await open(await written({ fields, blocks: [block, block] }, format), { encoding: 'utf8' }),
    );
    expect(back.map((cells) => cells.map(String))).toEqual(
      [header, ...rows, ...rows].map((cells) => cells.map(String)),
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

it('carries a long table through every format unchanged', async () => {
  const csv = `id,level,a\n${Array.from({ length: 70_000 }, (_, row) => `é${row},${row % 3 ? 'x' : ''},${row / 8}\n`).join('')}`;
  let bytes = csv;
  for (const format of ['csv', 'parquet', 'arrow', 'tsv', 'arrows', 'csv'])
    bytes = await written(await open(bytes), format);
  expect(`${bytes}` === csv).toBe(true);
});
