import { describe, expect, it } from 'vitest';
import { cellsOf, guessed, open, partsOf, written } from './support.js';

describe('a subtotal that is the sum of its rows', () => {
  const [NORTH, SOUTH] = ['A,120,35.5\nB,210,11\nC,45,70\n', 'D,17,4\nE,29,3.5\n'];

  it.each([
    ['below them', `${NORTH}North Total,375,116.5\n${SOUTH}Subtotal,46,7.5\nTotal,421,124\n`],
    ['above them', `North Total,375,116.5\n${NORTH}South Total,46,7.5\n${SOUTH}`],
    ['rounded', `${NORTH}Subtotal,376,116.4\n${SOUTH}`],
    ['under the name of its group', `${NORTH}North,375,116.5\n${SOUTH}`],
    ['called All', `${NORTH}${SOUTH}All,421,124\n`],
  ])('is left out and reported: %s', async (_, rows) => {
    const table = await open(`site,sand,clay\n${rows}`);
    expect(await partsOf(table)).toEqual([120, 35.5, 210, 11, 45, 70, 17, 4, 29, 3.5]);
    expect(new Set(table.noteDetails.map(({ code }) => code))).toEqual(new Set(['totals-left-out']));
    expect((await partsOf(await open(`site,sand,clay\n${rows}`, { keepTotals: true }))).length).toBeGreaterThan(10);
  });

  describe.each(['parquet', 'arrow'])('in %s', (format) => {
    const [sand, clay] = [
      [120, 210, 45, 375, 17, 29, 421],
      [35.1, 11.2, 70.3, 116.6, 4.7, 3.5, 124.8],
    ];
    // The names come last, as pandas saves them.
    const fileOf = (type, Values, subtotal, total) =>
      written(
        {
          fields: [...['w', 'x', 'sand', 'clay'].map((name) => ({ name, type })), { name: 'site', type: 'text' }],
          blocks: [
            {
              length: 7,
              columns: [
                ...[sand, sand, sand, clay].map((values) => Values.from(values)),
                ['A', 'B', 'C', subtotal, 'D', 'E', total],
              ],
            },
          ],
        },
        format,
      );

    it.each([
      ['with names', 'float64', Float64Array, 'North Total', 'All'],
      ['in float32', 'float32', Float32Array, 'Subtotal', 'Total'],
      ['with no names', 'float64', Float64Array, null, null],
    ])('is left out %s', async (_, ...shape) => {
      const file = await fileOf(...shape);
      const table = await open(file);
      expect((await cellsOf(table)).map((row) => row[4]).join('')).toBe('siteABCDE');
      expect(table.notes).toEqual([expect.stringMatching(/^in: left out .* row 4 .* row 7 /)]);
      expect(await cellsOf(await open(file, { keepTotals: true }))).toHaveLength(8);
    });
  });

  const DISTRICTS = ['A,120,355,907', 'B,210,118,640', 'C,451,702,88', 'D,170,41,533', 'E,295,356,71', 'F,613,27,402'];
  const REGIONS = `site,sand,silt,clay\nLand,1859,1599,2641\nNorth,781,1175,1635\n${DISTRICTS.toSpliced(3, 0, 'South,1078,424,1006').join('\n')}`;

  /** The same table, with numbers for numbers. */
  async function asParquet(contents) {
    const [names, ...rows] = await cellsOf(await open(contents, { keepTotals: true }));
    const fields = names.map((name, i) => ({ name, type: i > 0 ? 'float64' : 'text' }));
    return written(
      { fields, blocks: [{ length: rows.length, columns: names.map((_, i) => rows.map((row) => row[i])) }] },
      'parquet',
    );
  }

  it.each([
    ['under the name of its group, above its rows and their subtotals', REGIONS],
    ['as are statistics', `site,sand,silt,clay\n${DISTRICTS.join('\n')}\nMean,309.8,266.5,440.2\nSD,188,260,330`],
  ])('is left out of text and Parquet, %s', async (_, contents) => {
    for (const file of [contents, await asParquet(contents)]) {
      const table = await open(file);
      expect((await cellsOf(table)).map(([name]) => name).join('')).toBe('siteABCDEF');
      expect(table.noteDetails.map(({ code }) => code)).toEqual(['totals-left-out']);
    }
  });

  it.each(['Region', 'Total for region'])(
    'is left out above its rows wherever the blocks end, if called %s',
    async (name) => {
      const groups = Array.from({ length: 6000 }, (_, group) => {
        const rows = [0, 1, 2, 3, 4, 5].map((i) =>
          [7919, 6007, 4211].map((step) => 1000 + (((6 * group + i) ** 2 * step) % 8999)),
        );
        const sums = rows[0].map((_, k) => rows.reduce((sum, row) => sum + row[k], 0));
        return [`${name} ${group},${sums}`, ...rows.map((row) => `site,${row}`)].join('\n');
      });
      const contents = `site,sand,silt,clay\n${groups.join('\n')}`;
      for (const file of [contents, await asParquet(contents)]) {
        const names = (await cellsOf(await open(file))).map(([first]) => first);
        expect([names.length, new Set(names)]).toEqual([36_001, new Set(['site'])]);
      }
    },
  );

  const SEATS = [
    ['A', 500, 300],
    ['B', 420, 390],
    ['North Total', 920, 690],
    ['C', 200, 610],
  ];
  const [SAND, CLAY] = ['sand', 'clay'].map((part, i) => SEATS.map((seat) => `${seat[0]},${part},${seat[i + 1]}\n`));
  const LONG_OPTIONS = { long: 'seat,part,n' };
  const withOwnTotals = (total) =>
    SEATS.flatMap(([name, sand, clay], i) => (i === 2 ? [] : [SAND[i], CLAY[i], `${total(name)},${sand + clay}\n`]));

  it.each([
    ['sorted by part', [...SAND, ...CLAY]],
    ['sorted by sample', SAND.flatMap((line, i) => [line, CLAY[i]])],
    ["with each sample's total beside no part", withOwnTotals((name) => `${name} Total,`)],
    ["with each sample's total in place of a part", withOwnTotals((name) => `${name},${name} Total`)],
  ])('is left out of a long table %s', async (_, lines) => {
    for (const options of [LONG_OPTIONS, { reading: LONG_OPTIONS }])
      expect(await guessed(`seat,part,n\n${lines.join('')}`, options)).toEqual({
        parts: ['sand', 'clay'],
        x: [500, 300, 420, 390, 200, 610],
      });
  });

  it("is left out of a long table's parts, though rounded and in no fixed place", async () => {
    const contents = 's,p,n\nP,a,8\nP,b,32\nP,Left total,41\nP,d,60\nQ,a,10\nQ,b,20\nQ,c,5\nQ,Left total,35\nQ,d,65\n';
    expect(await guessed(contents, { long: 's,p,n' })).toEqual({
      parts: ['a', 'b', 'd', 'c'],
      x: [8, 32, 60, 0, 10, 20, 65, 5],
    });
  });

  it('is left out of a transposed table', async () => {
    const table = await open('part,A,B,North Total,C\nsand,500,420,920,200\nclay,300,390,690,610\n', {
      transpose: true,
    });
    expect(await partsOf(table)).toEqual([500, 300, 420, 390, 200, 610]);
    expect(table.noteDetails).toMatchObject([{ code: 'totals-left-out', text: expect.stringContaining('column 4') }]);
  });

  it("is not a long table's part that is called a total, and matches a sum by chance", async () => {
    const contents = 'seat,part,n\nP,sand,2\nP,clay,3\nP,Total N,5\nQ,sand,4\nQ,clay,1\nQ,Total N,9\n';
    expect((await guessed(contents, LONG_OPTIONS)).x).toEqual([2, 3, 5, 4, 1, 9]);
  });

  it('is found after any number of rows', async () => {
    const rows = 'A,1,2\n'.repeat(60_000);
    expect((await partsOf(await open(`site,sand,clay\n${rows}Subtotal,60000,120000\n${rows}`))).length).toBe(240_000);
  });

  it('is named in a warning if its numbers are so small that they may match by chance', async () => {
    const table = await open('site,sand,clay\nA,10,20\nB,14,25\nC,7,8\nWales,31,53\nD,3,4\n');
    expect((await partsOf(table)).length).toBe(10);
    expect(table.noteDetails).toMatchObject([{ code: 'totals-read', text: expect.stringContaining('line 5') }]);
  });

  it('is not a row of a steady rise', async () => {
    const rows = Array.from({ length: 6 }, (_, i) => `S${i},${1100 * (i + 1)},${2300 * (i + 1)}\n`);
    expect((await partsOf(await open(`site,sand,clay\n${rows.join('')}`))).length).toBe(12);
  });
});
