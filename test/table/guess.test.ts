// A guess of the parts stops rather than take a wrong table.
import * as arrow from 'apache-arrow';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { Random } from '../../harness/random.js';
import { guessed, open, partsOf, stop } from './support.js';

/** Rows of whole numbers below 1,000, as `cellsOf` changes them. */
function tableOf(names, width, cellsOf, rows = 30) {
  const draws = [...new Random(3).floats(rows * width, 1, 1000)];
  const lines = Array.from({ length: rows }, (_, row) => [
    `S${row}`,
    ...cellsOf(draws.slice(row * width, (row + 1) * width), row),
  ]);
  return [['site', ...names], ...lines].join('\n');
}
const whole = (values) => values.map(Math.round);
const sum = (values) => values.reduce((a, b) => a + b);

describe('a wide table', () => {
  const TAXA = Array.from({ length: 250 }, (_, i) => `OTU${i}`);
  const withSum = (name) => tableOf([...TAXA, name], 250, (values) => [...whole(values), sum(whole(values))]);

  it('has its total left out, or named if it is not called one', async () => {
    expect((await guessed(withSum('Total'))).parts).toEqual(TAXA);
    await expect(guessed(withSum('library'))).rejects.toMatchObject(
      stop('parts', '"library" is the sum of "OTU0" to "OTU249"'),
    );
  });

  it('has its shares told from a number beside them', async () => {
    const shares = ([bmi, ...values]) => [bmi, ...values.map((value) => value / sum(values))];
    expect((await guessed(tableOf(['bmi', ...TAXA], 251, shares))).parts).toEqual(TAXA);
  });

  it('stops at metadata at its ends, and not at a word among its parts', async () => {
    await expect(guessed(tableOf(['year', ...TAXA], 251, whole))).rejects.toMatchObject(
      stop('parts', '"year" may not be'),
    );
    expect((await guessed(tableOf(TAXA.with(100, 'year'), 250, whole))).parts).toHaveLength(250);
  });
});

describe('a column that could be a part', () => {
  const beside = (cell, name = 'rent') => `home,${name},food,travel\nA,${cell},190,35\nB,${cell},410,70\n`;

  it.each(['320kg', '0.5U', '510±12', 'USD 780', 'ND (0.5)', 'ca. 5', '=100-C2-D2', '#REF!', '#DIV/0!'])(
    'stops the guess if it has cells such as %s',
    (cell) =>
      expect(guessed(beside(cell))).rejects.toMatchObject(
        stop('parts', `"rent" could be a part, but has cells such as "${cell}"`),
      ),
  );

  it.each([
    beside('1A', 'plot'),
    beside('Zone 1'),
    beside('24h'),
    beside('5A'),
    beside('KLM 100'),
    'core,food,travel\n1A,190,35\n1B,410,70\n',
  ])('is not a label: %j', async (contents) => {
    expect((await guessed(contents)).parts).toEqual(['food', 'travel']);
  });

  it('may be called ID, and stand first among the parts', async () => {
    await expect(guessed('land,ID,EPP,ECR\nA,780,190,33\nB,521,410,70\n')).rejects.toMatchObject(
      stop('parts', '"ID" could be a part'),
    );
    expect((await guessed('land,ID,EPP,ECR\nA,1,190,33\nB,2,410,70\n')).parts).toEqual(['EPP', 'ECR']);
  });

  it('may be rare, and stand apart from the others', async () => {
    const shares = ([a, b], row) => [
      Math.round(a / 25),
      60 - Math.round(a / 25),
      row === 7 ? 0 : 40,
      Math.round(b),
      row === 7 ? 40 : 0,
    ];
    await expect(guessed(tableOf(['Con', 'Lab', 'LD', 'turnout', 'Ind'], 2, shares))).rejects.toMatchObject(
      stop('parts', 'with "Ind"'),
    );
    await expect(
      guessed('seat,Red,Blue,winner,Teal\nA,500,300,Red,-\nB,420,390,Red,-\nC,200,610,Blue,90\n'),
    ).rejects.toMatchObject(stop('zero', '"Teal"'));
  });
});

describe('a column that is a sum', () => {
  const NAMES = ['coal', 'wind', 'gas', 'solar', 'fossil'];

  it.each([
    ['of rounded neighbours', (values) => whole([...values, sum(values)]), '"coal" to "solar"'],
    [
      'of columns that stand apart',
      (values) => [...whole(values), Math.round(values[0]) + Math.round(values[2])],
      '"coal", "gas"',
    ],
  ])('stops the run: %s', (_, cellsOf, terms) =>
    expect(guessed(tableOf(NAMES, 4, cellsOf))).rejects.toMatchObject(stop('parts', `"fossil" is the sum of ${terms}`)),
  );

  it.each([3, 5, 8, 30])('is not found by chance in %d rows of small counts', async (rows) => {
    const names = Array.from({ length: 14 }, (_, i) => `t${i}`);
    const counts = (values) => values.map((value, i) => Math.floor(value / (10 + 20 * i)));
    expect((await guessed(tableOf(names, 14, counts, rows))).parts).toEqual(names);
  });
});

describe('a table that needs an option', () => {
  it('is long if its other numbers are constant within a sample', () =>
    expect(
      guessed('seat,party,votes,electorate\nA,Red,45,241\nA,Blue,30,241\nB,Red,12,199\nB,Blue,77,199\n'),
    ).rejects.toMatchObject(stop('long', '--long seat,party,votes')));

  it('is long if one column is called its values', () =>
    expect(guessed('seat,party,votes,se\nA,Red,45,2\nA,Blue,30,1\nB,Red,12,3\nB,Blue,77,5\n')).rejects.toMatchObject(
      stop('long', '--long seat,party,votes'),
    ));

  it.each(['taxon', '#OTU ID', ''])('is transposed if its rows are taxa under %j', (heading) =>
    expect(guessed(`${heading},S1,S2\nk__Bacteria|p__A,10,20\nk__Bacteria|p__B,5,9\n`)).rejects.toMatchObject(
      stop('transpose', '--transpose'),
    ),
  );

  it.each([{}, { rank: 'phylum' }])('has its taxa named if there are metadata beside them, with %j', (options) =>
    expect(
      guessed('index,d__B;p__F,d__B;p__P,days,bmi\nS0,552,372,0,20\nS1,608,743,7,21\n', options),
    ).rejects.toMatchObject(stop('parts', '--parts @2:@3')),
  );

  it.each(['2000,63,2,0', '0.375198,0.411878,0.452145,0.496347', '0.5,1,2,0.25', '2,0.063,0.00195,0.001'])(
    'may have the header %s',
    async (sizes) => {
      const rows = 's1,10,20,35,4\ns2,14,2,33,5\n';
      await expect(open(`sample,${sizes}\n${rows}`)).rejects.toMatchObject(stop('header', '--header 1'));
      expect((await open(`s0,${sizes}\n${rows}`)).preview.length).toBe(3);
    },
  );
});

describe('a row of words', () => {
  const around = (row) => `site,sand,silt,clay\nA,78,19,3\nB,52,41,7\n${row}\nC,4,20,76\n`;

  it('is never skipped if it is the header of a table in another order', async () => {
    const table = await open(around('site,clay,silt,sand'));
    await expect(partsOf(table, 'sand:clay', { onInvalid: 'skip' })).rejects.toMatchObject(
      stop('malformed', 'line 4: this is the header of a further table'),
    );
  });

  it('is advised to be skipped only if it repeats the header', async () => {
    await expect(partsOf(await open(around('site,sand,silt,clay')))).rejects.toMatchObject(stop('invalid-row', 'skip'));
    await expect(partsOf(await open(around('units,ppm,ppm,%')))).rejects.toMatchObject(
      stop('malformed', 'Delete the rows'),
    );
  });
});

describe('a binary file', () => {
  const PARTS = { A: Float64Array.of(5, 2, 9), B: Float64Array.of(1, 7, 4) };
  const columnData = Object.entries(PARTS).map(([name, data]) => ({ name, data }));

  it('has no part in its bytes', async () => {
    const lake = { name: 'lake', data: ['S0', 'S1', 'S2'].map((name) => Buffer.from(name)), type: 'BYTE_ARRAY' };
    expect((await guessed(parquetWriteBuffer({ columnData: [lake, ...columnData] }))).parts).toEqual(['A', 'B']);
  });

  it("has no part in pandas' index", async () => {
    const [core, pandas] = [Int32Array.of(101, 107, 103), '{"index_columns": ["core"], "attributes": {"limit": NaN}}'];
    const table = arrow.tableFromArrays({ ...PARTS, core });
    table.schema.metadata.set('pandas', pandas);
    const parquet = parquetWriteBuffer({
      columnData: [...columnData, { name: 'core', data: core }],
      kvMetadata: [{ key: 'pandas', value: pandas }],
    });
    for (const file of [parquet, arrow.tableToIPC(table)]) expect((await guessed(file)).parts).toEqual(['A', 'B']);
  });
});
