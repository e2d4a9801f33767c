import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { build } from 'vite';
import { expect, it } from 'vitest';
import { bundle, openSite } from '../../harness/browser.js';
import { csvOf, endlessParquet, fixture, open, written } from './support.js';
import { numberRows, workbookOf } from './workbook.js';

const POLICY = { 'content-security-policy': "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'" };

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
    { '/': '<!doctype html><meta charset="utf-8">', '/script.js': script },
    'chrome',
    POLICY,
  );
  const texts = await page.evaluate("import('/script.js').then(({ texts }) => texts)").finally(close);
  expect(texts).toEqual(await Promise.all(files.map(async (bytes) => csvOf(await open(bytes)))));
});

it('refuses files that their libraries never finish, in a page that Vite has bundled, and reads the next', async () => {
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
  const inputs = [damaged, sound, Buffer.from(arrow).fill(0x7f, count + 3, count + 4), arrow];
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
  expect(outcomes).toEqual([ended, 100, ended, 100]);
});

it('blames the page and not the file if WebAssembly is forbidden', async () => {
  const script = await bundle(`
    import { openTable } from './dist/table/index.js';
    export const message = await openTable(Uint8Array.of(${[...fixture('snappy.parquet')]})).catch(String);`);
  const files = { '/': '<!doctype html>', '/script.js': script };
  const { page, close } = await openSite(files, 'chrome', { 'content-security-policy': "script-src 'self'" });
  const message = await page.evaluate("import('/script.js').then(({ message }) => message)").finally(close);
  expect(message).toMatch(/needs WebAssembly.*'wasm-unsafe-eval'/);
});
