// A file with one byte changed, or cut short, is refused by name or keeps its number of rows.
import { mkdtempDisposableSync, openAsBlob, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import { Table, tableToIPC, Utf8View, vectorFromArray } from 'apache-arrow';
import { openTable } from 'continuous-categorical/table';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import { Random } from '../../harness/random.js';
import { cellsOf, endlessParquet, fixture, written } from './support.js';

/** The built reader, which has the scripts of the threads for Parquet and Arrow. */
const open = (contents) => openTable(new Blob([contents]), { name: 'in' });

const MUTATIONS = 120;
const [LZ4_MAGIC, ZSTD_MAGIC] = [Buffer.from('04224d18', 'hex'), Buffer.from('28b52ffd', 'hex')];
const CSV = 'site,a,b\nA,1,2\nB,3,4.5\nC,6,7\n';

const FILES = {
  ...Object.fromEntries(
    [
      'snappy.parquet',
      'lz4.parquet',
      'zstd.parquet',
      'pages.parquet',
      'lz4.arrow',
      'zstd.arrows',
      'polars-lz4.arrow',
      'int64.npy',
      'fortran.npy',
      'survey.xlsx',
    ].map((name) => [name, async () => fixture(name)]),
  ),
  ...Object.fromEntries(
    ['parquet', 'arrow', 'arrows'].map((format) => [`our ${format}`, async () => written(await open(CSV), format)]),
  ),
  gzip: async () => gzipSync(CSV),
};

function* mutationsOf(original) {
  // Without its signature, a file is text.
  const first = 8;
  const draws = new Random(1).floats(2 * MUTATIONS, 0, 1);
  for (let i = 0; i < MUTATIONS; i++) {
    const at = first + Math.floor(draws[2 * i] * (original.length - first));
    const value = [0, 0x7f, 0xff, original[at] ^ 1, Math.floor(256 * draws[2 * i + 1])][i % 5];
    if (i % 16 === 15) yield [`cut at ${at}`, original.subarray(0, at)];
    else yield [`${value} at ${at}`, Uint8Array.from(original).fill(value, at, at + 1)];
  }
}

it.each(Object.keys(FILES))('%s never reads as another number of rows', async (name) => {
  const original = await FILES[name]();
  const { length } = await cellsOf(await open(original));
  const wrong = [];
  let refused = 0;
  for (const [change, bytes] of mutationsOf(original)) {
    const result = await open(bytes)
      .then(cellsOf)
      .catch((error) => error);
    if (result.name === 'TableError' && result.message.startsWith('in: ')) refused++;
    else if (result.length !== length) wrong.push(`${change}: ${result.message ?? result.length}`);
  }
  expect(wrong).toEqual([]);
  expect(refused).toBeGreaterThan(MUTATIONS / 16);
});

it('never reads other values from LZ4 that has checksums', async () => {
  const original = fixture('polars-lz4.arrow');
  const sound = await cellsOf(await open(original));
  const frame = original.lastIndexOf(LZ4_MAGIC);
  const outcomes = [];
  // The last frame has the three values of a column, and runs past these bytes.
  for (let at = frame; at < frame + 40; at++) {
    const bytes = Uint8Array.from(original).fill(original[at] ^ 16, at, at + 1);
    outcomes.push(
      await open(bytes)
        .then(cellsOf)
        .catch(({ code }) => code),
    );
  }
  expect(outcomes.filter((outcome) => outcome !== 'damaged' && !isDeepStrictEqual(outcome, sound))).toEqual([]);
  expect(outcomes).toContain('damaged');
});

it.each([
  ['lz4.arrow', LZ4_MAGIC],
  ['zstd.arrows', ZSTD_MAGIC],
])('refuses a batch of %s whose buffers together would unpack past the limit', async (name, magic) => {
  const bytes = Buffer.from(fixture(name));
  for (let at = bytes.indexOf(magic); at > 0; at = bytes.indexOf(magic, at + 1)) bytes.writeInt32LE(2 ** 28, at - 8);
  await expect(open(bytes)).rejects.toMatchObject({ code: 'limit', message: expect.stringMatching(/^in: .*500 MiB/) });
});

it('refuses a Parquet page that its library never finishes, and reads the next file', async () => {
  const { sound, damaged } = await endlessParquet();
  await expect(open(damaged)).rejects.toMatchObject({
    code: 'damaged',
    message: expect.stringMatching(/^in: .*does not end/),
  });
  expect(await cellsOf(await open(sound))).toHaveLength(101);
});

it('refuses a Parquet run of a billion values before it fills the memory', async () => {
  const data = Array.from({ length: 400 }, (_, row) => row >> 3);
  const columnData = [{ name: 'a', data, type: 'INT32', encoding: 'RLE_DICTIONARY' }];
  const bytes = Buffer.from(parquetWriteBuffer({ columnData, codec: 'UNCOMPRESSED' }));
  // A run is twice its length, and then its value.
  bytes.set([0xfe, 0xff, 0xff, 0xff, 7], bytes.indexOf(Buffer.from([16, 1, 16, 2])));
  await expect(open(bytes)).rejects.toThrow(/^in: .*fills the memory/);
});

it('reads Parquet texts that share long beginnings, though they fill far more memory than their file', async () => {
  const text = new TextEncoder().encode('ACGT'.repeat(1250));
  const columnData = [{ name: 'a', data: Array(40_000).fill(text), type: 'STRING', encoding: 'DELTA_BYTE_ARRAY' }];
  const bytes = parquetWriteBuffer({ columnData, rowGroupSize: 40_000, pageSize: 0, statistics: false });
  expect((await open(bytes)).preview.columns[0][9]).toBe('ACGT'.repeat(1250));
});

it('refuses an Arrow file in which any one list of the metadata is two billion long', async () => {
  const original = await written(await open(CSV), 'arrow');
  const codes = new Set();
  for (let at = 11; at < original.length; at += 4) {
    const bytes = Uint8Array.from(original).fill(0x7f, at, at + 1);
    codes.add(
      await open(bytes)
        .then(cellsOf)
        .then(
          ({ length }) => length,
          ({ code }) => code,
        ),
    );
  }
  expect([...codes].filter((code) => code !== 'limit' && code !== 'empty').sort()).toEqual([4, 'damaged']);
});

it('refuses an Arrow batch that gives a column of string views two billion buffers', async () => {
  const site = vectorFromArray(['a name too long to be inline'], new Utf8View());
  const bytes = Buffer.from(tableToIPC(new Table({ site }), 'stream'));
  expect(await cellsOf(await open(bytes))).toEqual([['site'], ['a name too long to be inline']]);
  // The batch's first list of one 64-bit 1 is that of the counts.
  const count = bytes.indexOf(new Uint8Array(Int32Array.of(1, 1, 0).buffer)) + 4;
  await expect(open(bytes.fill(0x7f, count + 3, count + 4))).rejects.toThrow('more buffers than its batch');
});

it('refuses an Arrow file or a Parquet file whose index lists no rows', async () => {
  const arrow = await written(await open(CSV), 'arrow');
  // The footer's one entry for a batch follows its count, and starts with the batch's offset.
  const count = arrow.lastIndexOf(new Uint8Array(Int32Array.of(1, 8, 0).buffer));
  await expect(open(arrow.fill(0, count, count + 1))).rejects.toThrow('does not list all its batches');
  const parquet = await written(await open(CSV), 'parquet');
  // In the footer, the file's 3 rows come just before its list of one row group.
  const rows = parquet.lastIndexOf(Buffer.from([0x16, 6, 0x19, 0x1c])) + 1;
  await expect(open(parquet.fill(0, rows, rows + 1))).rejects.toThrow('do not add up to its rows');
});

it('reads every member of a gzip file wherever its chunks end, and refuses one that has lost its start', async () => {
  const [first, second] = [gzipSync(CSV), gzipSync('D,8,9\n')];
  const read = async (...chunks) => cellsOf(await openTable(ReadableStream.from(chunks)));
  expect((await read(first, second.subarray(0, 1), second.subarray(1))).at(-1)).toEqual(['D', '8', '9']);
  await expect(read(Buffer.concat([first, second.fill(0, 0, 4)]))).rejects.toMatchObject({ code: 'damaged' });
});

it('says so if a file changes while it is read', async () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'contcat-'));
  const path = join(folder.path, 'in.csv');
  writeFileSync(path, CSV);
  const file = await openAsBlob(path);
  writeFileSync(path, `${CSV}D,8,9\n`);
  await expect(openTable(file, { name: 'in' })).rejects.toThrow('in: it was changed or removed while it was read.');
});
