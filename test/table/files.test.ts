import { describe, expect, it } from 'vitest';
import { addColumns, guessParts, openTable, readRows } from '../../src/table/index.js';
import { cellsOf, csvOf, open, partsOf, stop, written } from './support.js';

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

it('has one level for true, however each file spells it', async () => {
  const table = await openTable(
    ['a,b,wet\n1,2,True\n3,4,False\n', 'a,b,wet\n5,6,TRUE\n7,8,false\n'].map((text) => new Blob([text])),
  );
  const levels = [];
  for await (const { predictors } of readRows(table, { predictors: [{ column: 2, kind: 'text' }] }))
    levels.push(...predictors.wet);
  expect(levels).toEqual(['True', 'False', 'True', 'False']);
});
