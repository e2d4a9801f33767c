import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { build } from 'vite';
import { expect, it } from 'vitest';
import { bundle, openSite } from '../../harness/browser.js';
import { csvOf, endlessParquet, fixture, open, written } from './support.js';
import { numberRows, workbookOf } from './workbook.js';

const POLICY = {
  'content-security-policy': "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'",
};
const LZ4_WASM = readFileSync('node_modules/compress-utils/dist/algorithms/lz4/decompress/lz4.wasm');

it('reads and writes every format in a page with the documented policy, even if the bundle has no workers', async () => {
  const text = 'site;sand;clay\nCôte d’Ivoire;1,5;2\n';
  const files = [
    ...['snappy.parquet', 'lz4.arrow', 'zstd.arrows', 'int64.npy', 'survey.xlsx'].map(fixture),
    workbookOf(numberRows(6000)),
    Buffer.concat([gzipSync(text), gzipSync('Mali;3;4\n')]),
    iconv.encode(text, 'windows-1252'),
  ];
  const script = await bundle(`
    import { openTable, writeTable } from './dist/table/index.js';
    const convert = async (blob, format) => new Blob(await Array.fromAsync(writeTable(await openTable(blob), format)));
    export const texts = [];
    for (const bytes of ${JSON.stringify(files.map((bytes) => [...bytes]))}) {
      let blob = new File([Uint8Array.from(bytes)], 'table');
      for (const format of ['parquet', 'arrow', 'csv']) blob = await convert(blob, format);
      texts.push(await blob.text());
    }`);
  const { page, close } = await openSite(
    { '/': '<!doctype html><meta charset="utf-8">', '/script.js': script, '/lz4.wasm': LZ4_WASM },
    'chrome',
    POLICY,
  );
  const texts = await page.evaluate("import('/script.js').then(({ texts }) => texts)").finally(close);
  expect(texts).toEqual(await Promise.all(files.map(async (bytes) => csvOf(await open(bytes)))));
});

it('refuses files that their libraries never finish, in a page that Vite has bundled, and reads the next ones', async () => {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    build: {
      write: false,
      rolldownOptions: { input: 'dist/table/index.js', preserveEntrySignatures: 'strict' },
    },
  });
  const files = Object.fromEntries(output.map(({ fileName, code, source }) => [`/${fileName}`, code ?? source]));
  const { sound, damaged } = await endlessParquet();
  const arrow = await written(await open(sound), 'arrows');
  // The batch's list of two columns, the first of which has 100 rows and no nulls.
  const count = arrow.indexOf(new Uint8Array(Int32Array.of(2, 100, 0, 0, 0).buffer));
  const inputs = [
    damaged,
    sound,
    Buffer.from(arrow).fill(0x7f, count + 3, count + 4),
    arrow,
    fixture('polars-lz4.arrow'),
  ];
  const { page, close } = await openSite({ ...files, '/': '<!doctype html>' }, 'chrome', POLICY);
  const outcomes = await page
    .evaluate(`import('/${output[0].fileName}').then(async ({ openTable }) => {
      const outcomes = [];
      for (const bytes of ${JSON.stringify(inputs.map((bytes) => [...bytes]))})
        outcomes.push(await openTable(new File([Uint8Array.from(bytes)], 'in')).then(({ preview }) => preview.length, String));
      return outcomes;
    })`)
    .finally(close);
  const ended = expect.stringMatching(/^TableError: in: .*does not end/);
  expect(outcomes).toEqual([ended, 100, ended, 100, 3]);
});

/** What a bundle with no other file makes of each fixture: its number of rows, or its error. */
async function outcomesUnder(policy, names) {
  const script = await bundle(`
    import { openTable } from './dist/table/index.js';
    const count = async ({ blocks }) => (await Array.fromAsync(blocks)).reduce((sum, { length }) => sum + length, 0);
    export const outcomes = [];
    for (const bytes of ${JSON.stringify(names.map((name) => [...fixture(name)]))})
      outcomes.push(await openTable(Uint8Array.from(bytes)).then(count, (error) => error.code + error));`);
  const files = { '/': '<!doctype html>', '/script.js': script };
  const { page, close } = await openSite(files, 'chrome', { 'content-security-policy': policy });
  return page.evaluate("import('/script.js').then(({ outcomes }) => outcomes)").finally(close);
}

it('blames the page and not the file if WebAssembly is forbidden', async () => {
  expect(await outcomesUnder("script-src 'self'", ['snappy.parquet'])).toEqual([
    expect.stringMatching(/^unavailable.*needs WebAssembly.*'wasm-unsafe-eval'/),
  ]);
});

it("needs no connection but for Arrow's LZ4, and then says what to serve", async () => {
  const names = ['lz4.arrow', 'zstd.arrows', 'lz4.parquet'];
  expect(await outcomesUnder("default-src 'none'; script-src 'self' 'wasm-unsafe-eval'", names)).toEqual([
    expect.stringMatching(/^unavailable.*lz4\.wasm.*connect-src/),
    3,
    3,
  ]);
});
