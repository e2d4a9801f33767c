import { gzipSync } from 'node:zlib';
import * as arrow from 'apache-arrow';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { openTable, readRows } from '../../src/table/index.js';
import { cellsOf, csvOf, fixture, open, partsOf, written } from './support.js';
import { numberRows, workbookOf } from './workbook.js';

const TYPED = ['snappy.parquet', 'lz4.parquet', 'zstd.parquet', 'lz4.arrow', 'zstd.arrows'];
const CSV = `id,long,unsigned,sand,silt,clay,day,moment,zoned,exact,level,flag,list,nothing
007,4611686018427387905,18446744073709551615,0.2,0.3,1,2020-01-02,2020-01-02T03:04:05.123456789,2020-01-02T03:04:05.123Z,12345678901234567890.10,x,true,"[1,2]",
"'=1+1",-5,0,0.5,0.25,2,,,1970-01-01T00:00:00Z,-0.05,,false,[],
Môn,,1,0.1,0.1,3,1900-01-01,1969-12-31T23:59:59.999999999,1970-01-01T00:00:00.001Z,,x,,,
`;

it.each(TYPED)("keeps every value of pyarrow's %s, also from a gzipped stream", async (name) => {
  expect(await csvOf(await open(fixture(name)))).toBe(CSV);
  expect(await csvOf(await openTable(new Blob([gzipSync(fixture(name))]).stream()))).toBe(CSV);
});

it.each(['parquet', 'arrow', 'arrows'])('keeps values and types through %s, also with no rows', async (format) => {
  const original = await open(fixture('lz4.arrow'));
  const copy = await open(await written(original, format));
  expect(copy.fields).toEqual(original.fields);
  expect(await csvOf(copy)).toBe(CSV);
  expect(await cellsOf(await open(await written(await open('a,b\n'), format)))).toEqual([['a', 'b']]);
});

it('writes JSON Lines with every digit, and with namesakes apart', async () => {
  const [first] = `${await written(await open(fixture('lz4.arrow')), 'jsonl')}`.split('\n');
  expect(first).toContain('{"id":"007","long":4611686018427387905,');
  expect(JSON.parse(first)).toMatchObject({ silt: 0.3, flag: true, nothing: null });
  expect(`${await written(await open('a,a\nx,y\n'), 'jsonl')}`).toBe('{"a":"x","a_2":"y"}\n');
});

it('takes no null, date or flag for a number', async () => {
  const read = async (list) => partsOf(await open(fixture('snappy.parquet')), list);
  await expect(read('sand,nothing')).rejects.toThrow('in: row 1, column "nothing": the cell is empty');
  await expect(read('sand,day')).rejects.toThrow('"2020-01-02" is not a number');
  await expect(read('sand,flag')).rejects.toThrow('"true" is not a number');
});

it('reads .npy in either order, and as parts by samples', async () => {
  for (const name of ['int64.npy', 'fortran.npy']) {
    expect(await partsOf(await open(fixture(name)), '1:3')).toEqual([2, 3, 5, 1, 1, 8]);
    expect(await partsOf(await open(fixture(name), { transpose: true }), '1:2')).toEqual([2, 1, 3, 1, 5, 8]);
  }
  await expect(open(fixture('big-endian.npy'))).rejects.toThrow('little-endian');
});

it('finds the table in a workbook', async () => {
  expect(await csvOf(await open(fixture('survey.xlsx')))).toBe(
    'site,day,sand,silt,clay\n007,2020-01-05,0.2,0.3,0.5\nMôn,2020-01-06,0.1,0.1,0.8\n',
  );
});

describe("a sheet's percentages", () => {
  // Style 1 is the built-in percentage, 2 one of the workbook's own, and 3 has a sign that is only text.
  const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%"/><numFmt numFmtId="165" formatCode="0&quot;%&quot;"/></numFmts>
    <cellXfs>${[0, 9, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`;
  const cell = (value, place) =>
    typeof value === 'string'
      ? `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`
      : `<c r="${place}" s="${value[1]}"><v>${value[0]}</v></c>`;
  async function read(values, transpose) {
    const plain = [
      ['id', 'sand', 'silt', 'clay'],
      ['A', [0.5, 1], [0.25, 1], [0.25, 2]],
      ['B', ...values],
    ];
    const grid = transpose ? plain[0].map((_, i) => plain.map((cells) => cells[i])) : plain;
    const rows = grid.map(
      (cells, i) => `<row r="${i + 1}">${cells.map((value, k) => cell(value, 'BCDE'[k] + (i + 1))).join('')}</row>`,
    );
    const sheet = strToU8(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`);
    const files = {
      ...unzipSync(fixture('survey.xlsx')),
      'xl/styles.xml': strToU8(STYLES),
      'xl/worksheets/sheet1.xml': sheet,
    };
    return (await partsOf(await open(zipSync(files), { sheet: '1', transpose }))).slice(3);
  }

  it.each([false, true])('are refused beside a bare number, with transpose %s', async (transpose) => {
    await expect(
      read(
        [
          [0.2, 1],
          [30, 0],
          [0.5, 1],
        ],
        transpose,
      ),
    ).rejects.toThrow(/"30" has no percent sign/);
    await expect(
      read(
        [
          [0.2, 2],
          [30, 3],
          [0.5, 2],
        ],
        transpose,
      ),
    ).rejects.toThrow(/"30" has no percent sign/);
  });

  it.each([false, true])('are read where the row leaves no doubt, with transpose %s', async (transpose) => {
    expect(
      await read(
        [
          [0.2, 1],
          [0.3, 0],
          [0.5, 1],
        ],
        transpose,
      ),
    ).toEqual([0.2, 0.3, 0.5]);
    expect(
      await read(
        [
          [20, 0],
          [30, 3],
          [50, 0],
        ],
        transpose,
      ),
    ).toEqual([20, 30, 50]);
    expect(
      await read(
        [
          [0.2, 1],
          [0, 0],
          [0.5, 2],
        ],
        transpose,
      ),
    ).toEqual([0.2, 0, 0.5]);
  });
});

it('reads errors, unsaved formulas, merged cells and times as a sheet shows them, beside a chart and a hidden sheet', async () => {
  const table = await open(fixture('report.xlsx'));
  expect((await cellsOf(table)).slice(1)).toEqual([
    ['north', 'A', 1, 2, 3, '12:00:00'],
    ['north', 'B', 4, 5, 6, '36:00:00'],
    ['south', 'C', 1, '#DIV/0!', 3, null],
    ['south', 'D', 1, 2, '=100-C5-D5', null],
  ]);
  expect(table.notes.join()).toContain('hidden rows');
});

it('reads pages that pass from a dictionary to plain values, with nulls in some', async () => {
  const rows = Array.from({ length: 96 }, (_, row) => [
    `é${row >> 1}`,
    (row >> 1) / 4,
    row % 40 === 9 ? null : BigInt(row >> 1),
  ]);
  expect((await cellsOf(await open(fixture('pages.parquet')))).slice(1)).toEqual(rows);
});

it.each(['parquet', 'arrow'])("keeps DuckDB's infinite dates and times, also through %s", async (format) => {
  const copy = await written(await open(fixture('infinite.parquet')), format);
  expect(await csvOf(await open(copy))).toBe('day,moment\ninfinity,-infinity\n-infinity,infinity\n');
});

it.each(['stream', 'file'])('reads an Arrow %s whose dictionary grows with each batch', async (format) => {
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32());
  const names = ['a', 'b', 'c', 'a', 'd', 'c', 'e', 'b', 'f', 'e'];
  const vectors = [...arrow.builderThroughIterable({ type, highWaterMark: 2, queueingStrategy: 'count' })(names)];
  const bytes = arrow.tableToIPC(new arrow.Table(vectors.flatMap((name) => new arrow.Table({ name }).batches)), format);
  expect(vectors.at(-1).data[0].dictionary.data.length).toBeGreaterThan(3);
  expect((await cellsOf(await open(bytes))).flat()).toEqual(['name', ...names]);
});

it('judges an Arrow file by more rows than a small first batch has', async () => {
  expect((await open(fixture('zstd.arrows'))).preview.length).toBe(3);
});

it("reads polars' LZ4, which has block checksums", async () => {
  expect(await partsOf(await open(fixture('polars-lz4.arrow')))).toEqual([61, 30.5, 8, 12, 58, 30, 40, 7.25, 53]);
});

it.each(['nested.parquet', 'nested.arrow'])(
  'keeps decimals, dates and microseconds within the lists of %s',
  async (name) => {
    expect((await cellsOf(await open(fixture(name))))[1]).toEqual([
      1,
      '[2.50]',
      '["2021-03-04"]',
      '["2021-03-04T05:06:07.123456"]',
      '{"day":"2021-03-04","n":null}',
      '{"k":"2021-03-04"}',
    ]);
  },
);

it.each(['arrow', 'parquet'])('keeps columns of one name, and INT96 times in 9999, through %s', async (format) => {
  expect((await cellsOf(await open(await written(await open(fixture('int96.parquet')), format)))).slice(1)).toEqual([
    ['x', 'p', '9999-12-31T00:00:00'],
    ['y', 'q', '2021-03-04T05:06:07.000008'],
  ]);
});

it.each([
  ['DOUBLE', undefined, [0.1, -2]],
  ['INT32', undefined, [-(2 ** 31), 7]],
  ['INT32', 'UINT_32', [2 ** 32 - 1, 7]],
  ['INT64', undefined, [-(2n ** 53n) - 1n, 2n ** 40n + 2n ** 31n]],
  ['INT64', 'UINT_64', [2n ** 64n - 1n, 7n]],
])('keeps the values of a %s %s column that has a dictionary', async (type, converted_type, values) => {
  const data = [...values, ...values];
  const file = parquetWriteBuffer({
    columnData: [{ name: 'a', data, encoding: 'RLE_DICTIONARY' }],
    schema: [
      { name: 'root', num_children: 1 },
      { name: 'a', type, converted_type, repetition_type: 'OPTIONAL' },
    ],
  });
  expect((await cellsOf(await open(file))).flat()).toEqual(['a', ...data]);
  const [{ predictors }] = await Array.fromAsync(
    readRows(await open(file), { predictors: [{ column: 0, kind: 'numbers' }] }),
  );
  expect([...predictors.a]).toEqual(data.map(Number));
});

it('reads a row group in windows, whose ends fall within its pages', async () => {
  const data = Float64Array.from({ length: 300_000 }, (_, row) => row);
  const file = parquetWriteBuffer({
    columnData: [{ name: 'a', data, type: 'DOUBLE' }],
    rowGroupSize: 1e6,
    pageSize: 70_000,
  });
  let [rows, wrong] = [0, 0];
  for await (const { columns, lines, length } of (await open(file)).blocks)
    for (let row = 0; row < length; row++, rows++) wrong += columns[0][row] !== rows || lines[row] !== rows + 1;
  expect([rows, wrong]).toEqual([300_000, 0]);
});

it('asks which sheet if several could be meant', async () => {
  const read = async (sheet) => partsOf(await open(fixture('years.xlsx'), { sheet }));
  await expect(read()).rejects.toThrow('the sheets "2019", "2020". Choose one with --sheet');
  expect(await read('2019')).toEqual([1, 2, 3, 1, 2, 3]);
  await expect(read('2')).rejects.toThrow('row 3, column "clay": "n.d." is not a number');
  await expect(read('2021')).rejects.toThrow('there is no sheet "2021"');
});

it.each([...TYPED, 'int64.npy', 'fortran.npy', 'survey.xlsx', 'gzip'])(
  'refuses %s if it is cut short',
  async (name) => {
    const bytes = name === 'gzip' ? gzipSync(CSV) : fixture(name);
    await expect(open(bytes.subarray(0, -20)).then(cellsOf)).rejects.toThrow(/^in: it cannot be read as .* cut short/);
  },
);

it('reads text that starts like Parquet', async () => {
  expect(await cellsOf(await open('PAR1,PAR2\n1,2\n'))).toEqual([
    ['PAR1', 'PAR2'],
    ['1', '2'],
  ]);
});

describe('limits', () => {
  async function* endless(start, filler) {
    yield Buffer.from(start);
    for (const piece = Buffer.alloc(2 ** 16, filler); ;) yield piece;
  }

  it.each([
    ['a line', '', 'x', 'line 1: the row runs past the limit'],
    ['a line of delimiters', 'a,b\n1,2\n', ',', 'line 3: the row runs past the limit'],
    ['an open quote', 'a,b\n1,2\n"', '1,2\n', 'line 3: the row runs past the limit'],
    ['zero bytes', '', 0, 'not a text file'],
  ])('refuses %s that never ends', async (_, start, filler, message) => {
    await expect(openTable(endless(start, filler)).then(cellsOf)).rejects.toThrow(message);
  });

  it.each([',', '\t', ' '])('refuses too many columns, separated by %j', async (delimiter) => {
    await expect(open(`${`a${delimiter}`.repeat(2 ** 18)}a\n`)).rejects.toThrow('limit of 262144 columns');
  });

  it.each(['csv', 'arrow'])('reads 65,536 parts from %s', async (format) => {
    const names = Array.from({ length: 65_536 }, (_, i) => `p${i}`);
    const file = await written(await open(`${names}\n${names.map((_, i) => i)}\n`), format);
    const x = await partsOf(await open(file), 'p0:p65535');
    expect([x.length, x.at(-1)]).toEqual([65_536, 65_535]);
  });

  it('refuses a sheet with a cell in its far corner', async () => {
    const corner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
    await expect(open(workbookOf(corner))).rejects.toThrow('1048576 rows and 16384 columns');
  });

  it('refuses a workbook by the size that its index states', async () => {
    const zip = Buffer.from(workbookOf(numberRows(2)));
    zip.writeUInt32LE(2 ** 30, zip.lastIndexOf('PK\x01\x02') + 24);
    await expect(open(zip)).rejects.toThrow('unpacked, the workbook is above the limit');
    await expect(open(zipSync({ 'a.csv': new Uint8Array(10) }))).rejects.toThrow('no .xlsx workbook');
  });
});
