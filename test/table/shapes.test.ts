// Long tables, zeros in words, ranks, the largest parts and several files, and the stops that name them.
import { describe, expect, it } from 'vitest';
import { fit, loadModel, saveModel } from '../../src/regression/index.js';
import {
  addColumns,
  Columns,
  collectData,
  guessParts,
  joinMetadata,
  keepTopParts,
  modelParts,
  openTable,
  readRows,
  rowNamer,
  writeTable,
} from '../../src/table/index.js';
import { cellsOf, csvOf, open, partsOf, written } from './support.js';

const LONG =
  'seat,region,party,votes,who\nP,N,Red,51,Ann\nQ,S,Red,42,Bo\nP,N,Blue,30,Cy\nP,N,Teal,4,Di\nQ,S,Blue,39,Ed\n';
const NESTED = `#version\nclade_name\tNCBI_tax_id\tS1\tS2\nUNCLASSIFIED\t-1\t10\t0\nk__K\t2\t90\t100\nk__K|p__A\t2|1\t70\t60
k__K|p__A|c__A1\t2|1|5\t50\t25\nk__K|p__A|c__A2\t2|1|6\t20\t35\nk__K|p__B\t2|3\t20\t40\nk__K|p__B|c__B1\t2|3|7\t20\t40\n`;

async function guessed(contents, options) {
  const table = await open(contents, options);
  const { parts, x } = await collectData(table, { parts: guessParts(table), top: options?.top });
  return { parts, x: [...x] };
}

const stop = (code, text) => ({ code, message: expect.stringContaining(text) });

describe('a long table', () => {
  it('has a row for each sample, 0 for a missing pair, and the columns that are constant', async () => {
    const table = await open(LONG, { long: 'seat,party,votes' });
    expect(await csvOf(table)).toBe('seat,region,Red,Blue,Teal\nP,N,51,30,4\nQ,S,42,39,0\n');
    expect(table.noteDetails.map(({ code }) => code)).toEqual(['long', 'columns-left-out']);
  });

  it.each([
    ['one column of numbers', LONG],
    ['shares beside the counts', 'seat,party,votes,pc\nP,R,6,60\nP,B,4,40\nQ,R,5,25\nQ,B,15,75\n'],
  ])('is named by the stop, with %s', async (_, contents) => {
    await expect(guessed(contents)).rejects.toMatchObject(stop('long', '--long seat,party,'));
  });

  it('is named if the parts are found among the cells', async () => {
    await expect(partsOf(await open(LONG), 'Red,Blue')).rejects.toMatchObject(stop('long', '--long seat,party,votes'));
  });

  it('takes several columns for the sample, parts of any name, and no totals', async () => {
    const contents = 'year,seat,answer,n\n1,P,Yes,5\n1,P,No,6\n2,P,Yes,7\n2,P,No,1\n1,P,Total,11\n2,P,Total,8\n';
    expect(await guessed(contents, { long: 'year,seat,answer,n' })).toEqual({ parts: ['Yes', 'No'], x: [5, 6, 7, 1] });
    await expect(guessed(contents, { long: '@2:@4' })).rejects.toMatchObject(
      stop('long', 'line 4: the sample "P" has the part "Yes" twice'),
    );
  });

  it.each([
    [LONG.replace('Blue,39', 'Blue,x'), 'in: line 6, column "votes": "x" is not a number'],
    [LONG.replace('Q,S,Blue', 'Q,S,BLUE'), '"BLUE" is also spelt "Blue"'],
    [LONG.replace('Q,S,Blue', ',S,Blue'), 'line 6, column "seat": the cell is empty'],
    [LONG.replace('4,Di', '4'), 'line 5: the row has 4 cells'],
  ])('has its faults named by their own lines: %#', async (contents, message) => {
    await expect(guessed(contents, { long: 'seat,party,votes' })).rejects.toThrow(message);
  });
});

describe('zeros and bounds', () => {
  it('make a sample of a transposed table that has no plain number', async () => {
    const options = { transpose: true, zero: ['n.d.'], belowLimit: 0.5 };
    expect((await guessed('id,S1,S2\nA,1,n.d.\nB,4,<1\n', options)).x).toEqual([1, 4, 0, 0.5]);
  });

  const SOILS = 'site,a,b,c\nP,5.1,2.0,<0.01\nQ,4.0,,0.3\nR,6.2,N.D.,–\nS,1,2,3\nT,1,2,4\n';

  it('are named by the stop, which does not advise skipping', async () => {
    const error = await guessed(SOILS).catch((error) => error);
    expect([error.code, error.remedy]).toEqual([
      'below-limit',
      expect.stringMatching(/--zero blank,n\.d\.,- if .*--below-limit/),
    ]);
    expect(error.message).not.toContain('skip');
  });

  it('are read as told, in parts only', async () => {
    const options = { zero: ['blank', '-', 'n.d.'], belowLimit: 0.5 };
    expect((await guessed(SOILS, options)).x.slice(0, 9)).toEqual([5.1, 2, 0.005, 4, 0, 0.3, 6.2, 0, 0]);
    await expect(collectData(await open(SOILS, options), { parts: [1, 3], predictors: [2] })).rejects.toThrow(
      'line 3, column "b": the cell is empty',
    );
  });

  it('may be codes, or have decimal commas', async () => {
    expect((await guessed('a;b\n-9999;< 0,5\n999;2\n', { zero: ['-9999', '999'], belowLimit: 1 })).x).toEqual([
      0, 0.5, 0, 2,
    ]);
  });

  it.each([{ belowLimit: 2 }, { zero: '-' }, { reading: { long: 3 } }])('are checked: %j', async (options) => {
    await expect(open(SOILS, options)).rejects.toThrow(TypeError);
  });

  it('get no advice to skip where most rows are bad', async () => {
    const error = await partsOf(await open('sand,clay\n1,2\n-1,2\n-3,4\n')).catch((error) => error);
    expect([error.code, error.remedy]).toEqual(['malformed', undefined]);
  });
});

describe('the guess leaves out no column that could be a part', () => {
  it('such as a party called ID', async () => {
    for (const header of ['a,ID,b', 'a,b,ID'])
      await expect(guessed(`${header}\n5,9,7\n1,2,3\n`)).rejects.toMatchObject(stop('parts', '"ID" could be a part'));
    expect((await guessed('a,b,ID\n5,9,1\n1,2,2\n')).parts).toEqual(['a', 'b']);
  });

  it('such as one that is blank in the first thousand rows', async () => {
    const contents = `id,a,b,c\n${'S,1,2,\n'.repeat(1100)}Z,1,2,4\n`;
    await expect(guessed(contents)).rejects.toMatchObject(stop('zero', '--zero blank '));
    expect((await guessed(contents, { zero: ['blank'] })).x.slice(-6)).toEqual([1, 2, 0, 1, 2, 4]);
  });

  const DASHES = `seat,a,b,c\nP,20,20,60\n${Array.from({ length: 20 }, (_, i) => `S${i},${30 + i},${70 - i},-\n`).join('')}`;

  it('with dashes for zeros, though the others add up', async () => {
    await expect(guessed(DASHES)).rejects.toMatchObject(stop('zero', '--zero -'));
    expect((await guessed(DASHES, { zero: ['-'] })).parts).toEqual(['a', 'b', 'c']);
  });

  it.each([
    ['id,a,b,c;;\nP,1,4,65;;\nQ,2,5,60;;\n', '"c;;"'],
    ['id,c,a,b\nP,12 kg,1,4\nQ,7 kg,2,5\n', '"c"'],
    ['a,b,c\n40,60,x\n30,70,y\n20,80,3\n', '"c"'],
    ['a,b,c\n1,4,n.d.\n2,5,n.d.\n', '"c"'],
    ['a,b,c\n40,59.6,0.1\n30,70.3,0.2\n20,80.4,0.1\n50,49.9,0.2\n', '"c" as without it'],
    ['id,x,y,x,y\nP,1,2,3,9\nQ,4,5,6,8\n', '--parts @2:@3'],
    ['coal,gas,fossil,sun\n1,2,3,9\n4,5,9,1\n2,9,11,4\n7,7,14,2\n', '"fossil" is the sum of "coal" to "gas"'],
  ])('in %j', async (contents, message) => {
    await expect(guessed(contents)).rejects.toThrow(message);
  });
});

it.each(['day,a,b\n05.01.2020,1,2\n06.01.2020,3,9\n', 'a,b,depth\nNA,60,1\n30,70,5\n20,80,9\n10,90,7\n45,55,8\n'])(
  'guesses the parts beside a date, or past one bad cell: %j',
  async (contents) => {
    const table = await open(contents);
    expect(guessParts(table).map((column) => table.fields[column].name)).toEqual(['a', 'b']);
  },
);

it('finds columns by position, unless one has that name', async () => {
  const columns = new Columns(await open('id,x,y,x,@1\nP,1,2,3,4\n'));
  expect([columns.select('@2:@4'), columns.select('y:@4,@1')]).toEqual([
    [1, 2, 3],
    [2, 3, 4],
  ]);
  expect(() => columns.find('@6')).toThrow('The columns are @1 to @5');
});

describe('taxa', () => {
  it('at several ranks are never pooled, even by name and with skipping', async () => {
    await expect(guessed(NESTED, { transpose: true })).rejects.toMatchObject(stop('rank', '--rank'));
    await expect(
      partsOf(await open(NESTED, { transpose: true }), '@2:@8', { onInvalid: 'skip' }),
    ).rejects.toMatchObject({ code: 'rank' });
  });

  it.each([
    ['kingdom', ['UNCLASSIFIED', 'k__K'], [10, 90, 0, 100]],
    ['Phylum', ['UNCLASSIFIED', 'k__K|p__A', 'k__K|p__B'], [10, 70, 20, 0, 60, 40]],
  ])('are taken at the rank %s', async (rank, parts, x) => {
    expect(await guessed(NESTED, { transpose: true, rank })).toEqual({ parts, x });
  });

  it.each([
    ['names', 'id,d__B;p__X;c__1,d__B;p__X;__,d__B;__;__,d__B;p__Y;c__2\nS1,1,2,3,4\n', false],
    ['bare lineages', 'id\tS1\nd__B;p__X;c__1\t2\nd__B;p__X\t1\nd__B\t3\nd__B;p__Y;c__2\t4\n', true],
    ['a column', '#OTU ID\tS1\ttaxonomy\nf\t1\td__B;p__X;c__1\ng\t2\td__B;p__X\nh\t3\td__B\ni\t4\td__B;p__Y\n', true],
  ])('are added up to a rank, from %s', async (_, contents, transpose) => {
    expect(await guessed(contents, { transpose, rank: 'phylum' })).toEqual({
      parts: ['d__B;p__X', 'd__B;p__', 'd__B;p__Y'],
      x: [3, 3, 4],
    });
  });

  it('keep what a taxon holds beyond its members, but not a difference from rounding', async () => {
    const options = { transpose: true, rank: 'phylum' };
    expect(await guessed('id,S1,S2\nB;X,60,30\nB,100,90\nB;Y,15,60\nA,3,10\n', options)).toEqual({
      parts: ['B;X', 'B;p__', 'B;Y', 'A'],
      x: [60, 25, 15, 3, 30, 0, 60, 10],
    });
    const rounded = await guessed('id,S1,S2\nk__B,99.9,90.5\nk__B|p__X,33.3,30\nk__B|p__Y,66.5,60.5\n', options);
    expect(rounded.parts).toEqual(['k__B|p__X', 'k__B|p__Y']);
  });

  it('lose no remainder that first shows far into the file', async () => {
    const header = 'id,k__B,k__B|p__X,k__B|p__X|c__1,k__B|p__X|c__2\n';
    const late = (usual) => `${header}${usual.repeat(60_000)}Z,20,15,1,2\n`;
    const { parts, x } = await guessed(late('S,4,3,1,2\n'), { rank: 'class' });
    expect([parts[0], ...x.slice(0, 3), ...x.slice(-3)]).toEqual(['k__B;c__', 1, 1, 2, 17, 1, 2]);
    await expect(guessed(late('S,3,3,1,2\n'), { rank: 'class' })).rejects.toMatchObject(
      stop('rank', 'line 60002: "k__B" is more than the sum'),
    );
  });

  it.each([
    ['one column', 'id,taxonomy,S1,S2\n1,k__B,70,90\n2,k__B;p__X,60,30\n3,k__B;p__X;c__1,50,30\n4,k__B;p__Y,10,60\n'],
    ['a column for each rank', 'Kingdom,Phylum,Class,S1,S2\nB,,,70,90\nB,X,,60,30\nB,X,1a,50,30\nB,Y,,10,60\n'],
  ])('are not pooled with their members if their lineage is in %s', async (_, contents) => {
    await expect(guessed(contents, { transpose: true })).rejects.toMatchObject({ code: 'rank' });
    expect(await guessed(contents, { transpose: true, rank: 'phylum' })).toEqual({
      parts: ['k__B;p__X', 'k__B;p__Y'],
      x: [60, 10, 30, 60],
    });
  });

  it('get no remainder from a cell that is missing', async () => {
    const table = await open('id,k__B,k__B|p__X,k__B|p__Y\nS1,9,NA,3\nS2,8,1,7\n', { rank: 'phylum' });
    expect(table.fields.map(({ name }) => name)).toEqual(['id', 'k__B|p__X', 'k__B|p__Y']);
  });

  it("match a model's however they are punctuated", async () => {
    const rows = 'S1,6,3,1,1\nS2,5,4,2,1\nS3,7,2,1,2\n';
    const fitted = await open(`id,k__B|p__X-1,k__B|p__Y,k__B|p__Z,k__B|p__W\n${rows}`, { rank: 'phylum' });
    const model = await fit(await collectData(fitted, { parts: [1, 2, 3, 4], top: 2 }), { close: true });
    const fromR = await open('id,k__B.p__Y,k__B.p__X.1,k__B.p__Z,k__B.p__Z.__\nT,1,2,3,4\n', {
      reading: model.reading,
    });
    const { table, parts } = await modelParts(fromR, model);
    expect([...(await collectData(table, { parts })).x]).toEqual([2, 1, 7]);
  });

  it('are known by the names that R gives their columns', async () => {
    const contents = 'id,k__B,k__B.p__X,k__B..p__sp.Y\nS1,9,6,3\nS2,8,1,7\n';
    await expect(partsOf(await open(contents), '@2:@4')).rejects.toMatchObject({ code: 'rank' });
    expect(await guessed(contents, { rank: 'phylum' })).toEqual({
      parts: ['k__B.p__X', 'k__B..p__sp.Y'],
      x: [6, 3, 1, 7],
    });
  });

  it('are added up from a column for each rank, and a bad cell is named where it is', async () => {
    const contents = 'id,S1,S2,Kingdom,Phylum\nf,1,5,B,X\ng,2,6,B,X\nh,4,7,B,NA\n';
    const options = { transpose: true, rank: 'phylum' };
    expect(await guessed(contents, options)).toEqual({ parts: ['k__B;p__X', 'k__B;p__'], x: [3, 4, 11, 7] });
    await expect(guessed(contents.replace('2,6', '2,-1'), options)).rejects.toThrow(
      'line 3, column "S2": the value is -1',
    );
    await expect(guessed(contents, { ...options, rank: 'genus' })).rejects.toThrow('end at the rank phylum');
  });
});

describe('the largest parts', () => {
  const WIDE = 'id,a,Other,b,c,d\nP,900,50,0,49,1\nQ,1,3,5,0,1\nR,2,3,4,0,1\n';

  it('go by mean share, and a part called other joins the rest', async () => {
    expect(await guessed(WIDE, { top: 2 })).toEqual({ parts: ['a', 'b', 'other'], x: [900, 0, 100, 1, 5, 4, 2, 4, 4] });
  });

  it.each([undefined, () => open(WIDE)])('are the same in a table that streams: %#', async (reopen) => {
    const { table, parts } = await keepTopParts(await open(WIDE), [1, 2, 3, 4, 5], 2, { reopen });
    expect([parts, await csvOf(table)]).toEqual([[1, 2, 3], 'id,a,b,other\nP,900,0,100\nQ,1,5,4\nR,2,4,4\n']);
  });
});

describe('a saved model reads new rows alike', () => {
  async function reread(contents, options, newRows, list) {
    const first = await open(contents, options);
    const model = loadModel(
      saveModel(await fit(await collectData(first, { parts: guessParts(first), top: options.top }), { close: true })),
    );
    const { table, parts } = await modelParts(await open(newRows, { reading: model.reading }), model, list);
    return partsOf(table, parts.map((column) => `@${column + 1}`).join());
  }
  const long = 'seat,party,votes';

  it('in a long table that lacks a part, or is already wide', async () => {
    expect(await reread(LONG, { long, zero: ['-'] }, 'votes,party,seat\n7,Teal,Z\n-,Red,Z\n')).toEqual([0, 0, 7]);
    expect(await reread(LONG, { long }, 'Teal,Red,Blue\n1,2,3\n')).toEqual([2, 3, 1]);
  });

  it('and drops no new part', async () => {
    const newRows = 'seat,party,votes\nZ,Red,5\nZ,Pink,2\nZ,Teal,1\n';
    await expect(reread(LONG, { long }, newRows)).rejects.toThrow('the model has no part for "Pink"');
    expect(await reread(LONG, { long, top: 2 }, newRows)).toEqual([5, 0, 3]);
  });

  it('with the rest of a wide table as other', async () => {
    const wide = 'a,b,c,d\n9,8,1,2\n7,9,2,1\n';
    expect(await reread(wide, { top: 2 }, 'd,c,b,a\n10,20,2,1\n')).toEqual([1, 2, 30]);
    await expect(reread(wide, { top: 2 }, 'a,b,c,d,e\n1,2,3,4,5\n')).rejects.toThrow('the fit did not see "e"');
    expect(await reread(wide, { top: 2 }, 'a,b,c,d,e\n1,2,3,4,5\n', 'a:e')).toEqual([1, 2, 12]);
  });
});

describe('several files', () => {
  const openAll = (files, options) =>
    openTable(
      Object.entries(files).map(([name, contents]) => ({ name, source: new Blob([contents]) })),
      options,
    );

  it('have no part that comes from a folder', async () => {
    expect(guessParts(await openAll({ 'wave=1/a': 'x,y\n1,2\n', 'wave=2/a': 'x,y\n3,5\n' }))).toEqual([0, 1]);
  });

  it('are judged by the first rows of all, and not only of the first file', async () => {
    const files = { 'year=1/a': 'new,red,blue\n,1,2\n', 'year=2/a': 'new,red,blue\n4,3,5\n' };
    expect(guessParts(await openAll(files, { zero: ['blank'] }))).toEqual([0, 1, 2]);
    const long = Object.fromEntries([...'PQR'].map((seat) => [`seat=${seat}/a`, 'party,votes\nRed,1\nBlue,2\n']));
    await expect(openAll(long).then(guessParts)).rejects.toMatchObject(stop('long', '--long seat,party,votes'));
  });

  it('stop at a column beside the parts that is empty in the rows that are judged', async () => {
    const files = { one: `new,red,blue\n${',1,2\n'.repeat(1000)}`, two: 'new,red,blue\n4,3,5\n' };
    await expect(openAll(files).then(guessParts)).rejects.toMatchObject(stop('parts', '"new" could be a part'));
  });

  it('keep their own decimal marks when parts are added up, and in bounds', async () => {
    const files = { one: 'k__A|p__X;k__A|p__Y\n5,5;2,5\n', two: 'k__A|p__X,k__A|p__Y\n5.500,2.125\n' };
    expect(await partsOf(await openAll(files, { rank: 'phylum' }), '@1:@2')).toEqual([5.5, 2.5, 5.5, 2.125]);
    const long = { one: 's;p;v\nP;a;1,5\n', two: 's,p,v\nP,b,<1.000\n' };
    expect(await partsOf(await openAll(long, { long: 's,p,v', belowLimit: 0.5 }), 'a,b')).toEqual([1.5, 0.5]);
  });

  it('are written with one decimal mark', async () => {
    const table = await openAll({ one: 'id,a,b\nA,1.5,2\n', two: 'id;a;b\n1.2.3;1.500;2,5\n' });
    const content = addColumns(table, { parts: [1, 2] }, ['first'], async ({ x }) => [x[0]]);
    expect(await csvOf(content)).toBe('id,a,b,first\nA,1.5,2,1.5\n1.2.3,1500,2.5,1500\n');
  });

  it.each([
    ['long', 's,p,v\nP,a,1.500\n', 's;p;v\nP;b;2,5\n', { long: 's,p,v' }],
    ['transposed', 'id,P\na,1.500\n', 'id;P\nb;2,5\n', { transpose: true }],
  ])('keep their own decimal marks in a %s table', async (_, one, two, options) => {
    expect(await partsOf(await openAll({ one, two }, options), 'a,b')).toEqual([1.5, 2.5]);
  });

  it('are matched by name, each with its own decimal mark and its folders', async () => {
    const files = { 'g=x%2Fy/1.csv': 'sand,clay\n1.5,2\n', 'g=a+b/2.csv': 'CLAY;Sand\n1,250;3,5\n' };
    expect(await partsOf(await openAll(files))).toEqual([1.5, 2, 3.5, 1.25]);
    expect((await cellsOf(await openAll(files))).map((cells) => cells[2])).toEqual(['g', 'x/y', 'a+b']);
  });

  it('get types that hold all their values', async () => {
    const parquet = (type, values) =>
      written({ fields: [{ name: 'a', type }], blocks: [{ length: 1, lines: [1], columns: [values] }] }, 'parquet');
    const table = await openAll({ one: await parquet('int32', [1]), two: await parquet('float64', [2.5]) });
    expect(await cellsOf(await open(await written(table, 'arrow')))).toEqual([['a'], [1], [2.5]]);
  });

  it.each([
    ['sand,clay\n1,x\n', 'two: line 2, column "clay": "x"'],
    ['sand,silt\n1,2\n', 'two: it lacks the column "clay" of one'],
    ['sand,clay,silt\n1,2,3\n', 'two: it has "silt", unlike one'],
  ])('name the file that is at fault: %j', async (two, message) => {
    await expect(openAll({ one: 'sand,clay\n1,2\n', two }).then(partsOf)).rejects.toThrow(message);
  });
});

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

describe('quotes', () => {
  const STRAY = 'site,sand,clay\n"P\np",1,2\n"Old" Mill,4,5\n"Q",7,8\n"Open,1,1\nR,"9",3\n';

  it('that are stray cost only their own row', async () => {
    await expect(partsOf(await open(STRAY))).rejects.toMatchObject(
      stop('invalid-row', 'line 4: a quoted cell has text after'),
    );
    const table = await open(STRAY);
    expect(await partsOf(table, 'sand:clay', { onInvalid: 'skip' })).toEqual([1, 2, 7, 8, 9, 3]);
    expect(table.notes[0]).toMatch(/line 4.*\n.*line 6/);
  });

  it.each(['\n', '\r\n'])('keep a last carriage return, in lines that end with %j', async (end) => {
    const rows = await cellsOf(await open(['a,b,t', '1,2,"x\r"', '3,4,y', ''].join(end)));
    expect(rows.map((cells) => cells[2])).toEqual(['t', 'x\r', 'y']);
  });
});

it('says how sample names differ from those of the metadata', async () => {
  const [table, metadata] = [await open('id,a,b\nS-1,1,2\nS-2,3,4\n'), await open('name,dose\nS.1,5\nS.2,6\n')];
  await expect(joinMetadata(table, metadata)).rejects.toThrow('has "S-1" for "S.1". R rewrites names');
});

it.each([
  ['id;a;b\nP;1,5;2\n', {}, 'id,a,b,score\nP,"1,5",2,"-0,25"\n'],
  ['id;a;b\nP;1,5;2\n', { semicolons: true }, 'id;a;b;score\nP;1,5;2;-0,25\n'],
  ['pH;a;b\n6,5;1;2\n', { semicolons: true }, 'pH;a;b;score\n6,5;1;2;-0,25\n'],
  ['id;a;b\nP;1.5;2\n', { semicolons: true }, 'id,a,b,score\nP,1.5,2,-0.25\n'],
])('writes scores with the decimal mark of %j, given %j', async (contents, options, expected) => {
  const scored = addColumns(await open(contents), { parts: [1, 2] }, ['score'], async () => [-0.25]);
  const pieces = [];
  for await (const piece of writeTable(scored, 'csv', options)) pieces.push(piece);
  expect(await new Blob(pieces).text()).toBe(expected);
});

it("names rows by the file's own lines", async () => {
  const table = await open('Soils\n\nsite,a,b\nP,x,2\n\nQ,3,4\n');
  const [nameOf, names] = [rowNamer(table, [1, 2]), []];
  for await (const rows of readRows(table, { parts: [1, 2], onInvalid: 'skip' })) names.push(nameOf(rows, 0));
  expect(names).toEqual(['line 6, "Q"']);
});

it('reports every invalid row to onInvalidRow', async () => {
  const table = await openTable(new TextEncoder().encode(`a,b\n${'1,2\n1,2\n1,x\n'.repeat(5)}`), { name: 'a.csv' });
  const problems = [];
  await partsOf(table, 'a:b', { onInvalid: 'skip', onInvalidRow: (problem) => problems.push(problem) });
  expect(problems).toEqual([4, 7, 10, 13, 16].map((line) => `a.csv: line ${line}, column "b": "x" is not a number.`));
});
