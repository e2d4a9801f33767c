import { describe, expect, it } from 'vitest';
import { addColumns, Columns, collectData, guessParts, joinMetadata } from '../../src/table/index.js';
import { cellsOf, csvOf, open, partsOf } from './support.js';

it('offers the nearest names, and takes a name with a comma', async () => {
  const columns = new Columns(await open('"Food, drink",Transport,Housing costs\n1,2,3\n'));
  expect(() => columns.find('trasnport')).toThrow('Did you mean "Transport"?');
  expect(() => columns.find('housing')).toThrow('Did you mean "Housing costs"?');
  expect(columns.select('housing costs,food, drink')).toEqual([2, 0]);
});

describe('without a list of parts', () => {
  const guess = async (contents, options) => {
    const table = await open(contents);
    return guessParts(table, options)
      .map((column) => table.fields[column].name)
      .join();
  };

  it.each([
    'name,a,b,c\nA,12,7,30\nB,1,2,3\n',
    ',a,b,c\n1,12,7,30\n2,1,2,3\n',
    'sample_id,a,b,c\n17,12,7,30\n23,1,2,3\n',
    'x,a,b,c,y\n4,0.2,0.3,0.5,9\n5,0.1,0.1,0.801,8\n',
    'a,b,c,y\n20,79.9,0.1,0.5\n50,50,0,0.7\n',
    'electorate,a,b,c,total\n90,12,7,30,49\n80,1,2,3,6\n',
    'a,b,c\n12,7,<1\n1,2,<1\n1,NA,3\n',
  ])('takes a, b and c of %j', async (contents) => {
    expect(await guess(contents)).toBe('a,b,c');
  });

  it.each([
    ['a,b,c,depth\n12,7,30,5\n1,2,3,9\n', '"depth" may not be among them'],
    ['a,b,note,c\n12,7,x,30\n1,2,y,3\n', '"note" between them'],
    ['a,b,c\n12,7,n.d.\n1,2,n.d.\n4,5,6\n', '"c"'],
    ['c,a,b\nn.d.,12,7\nn.d.,1,2\n4,5,6\n', '"c"'],
    ['a,b,c,z\n12,7,30,-1.5\n1,2,3,0.3\n4,5,6,-0.2\n', '"z"'],
    ['a,b,p,q\n0.2,0.8,0.4,0.6\n0.7,0.3,0.1,0.9\n', 'could be "a", "b", or else "p", "q"'],
    ['a,name\n1,x\n', 'fewer than two columns'],
  ])('does not guess in %j', async (contents, message) => {
    await expect(guess(contents)).rejects.toThrow(message);
  });

  it('leaves out columns with other uses, and checks the count', async () => {
    expect(await guess('a,b,depth\n12,7,5\n1,2,9\n', { exclude: [2] })).toBe('a,b');
    await expect(guess('a,b,c\n12,7,5\n1,2,9\n', { count: 2 })).rejects.toThrow('2 parts are needed');
  });
});

describe('parts as rows', () => {
  const TAXA =
    '# Constructed from a table\n#OTU ID\tS1\tS2\tTotal\ttaxonomy\n4471\t1\t4\t5\tk__A\n102\t2\t5\t7\tk__B\nTotal\t3\t9\t12\t\n';

  it('become columns, without totals and descriptions', async () => {
    const table = await open(TAXA, { transpose: true });
    expect(await csvOf(table)).toBe('sample,4471,102\nS1,1,2\nS2,4,5\n');
    expect(table.notes.join()).toContain('"Total", "taxonomy"');
  });

  it('are suggested if a row has the name', async () => {
    await expect(open('part,S1,S2\nsand,1,2\nclay,3,4\n', { expect: ['sand', 'clay'] }).then(partsOf)).rejects.toThrow(
      'pass --transpose',
    );
  });

  it('lose no sample if they have no names', async () => {
    expect(await csvOf(await open('S1,S2\n1,2\n3,4\n', { transpose: true }))).toBe('sample,1,2\nS1,1,3\nS2,2,4\n');
    await expect(open('Ann,Bob\n1,2\n3,4\n', { transpose: true })).rejects.toThrow(
      'could name the parts or be a sample',
    );
  });

  it('have their faults named as the file has them', async () => {
    const read = async (contents) => partsOf(await open(contents, { transpose: true }), '4471:102');
    await expect(read(TAXA.replace('2\t5', '2\tNA'))).rejects.toThrow('in: line 4, column "S2": "NA"');
    await expect(read(TAXA.replace('1\t1', '1\t0').replace('102\t2', '102\t0'))).rejects.toThrow(
      'in: column "S1": the composition is all zeros',
    );
  });
});

describe('metadata', () => {
  const MAIN = ',name,a,b\n1,S1,1.5,2\n2,S2,3,4\n';
  const join = async (metadata, key, main = MAIN) =>
    joinMetadata(await open(main), await open(metadata, { name: 'meta' }), { key });
  const predictorsOf = async (table) =>
    (await collectData(table, { parts: [2, 3], predictors: new Columns(table).select('pH') })).predictors;

  it.each([
    ['in another order, with its own decimal mark', 'id;pH\nS9;1\nS2;6,5\n S1 ;4\n'],
    ['with row numbers of its own', ',pH,Name\n1,6.5,S2\n2,4,S1\n'],
    ['by the named key', 'pH,code\n6.5,S2\n4,S1\n', 'name=code'],
  ])('is joined %s', async (_, metadata, key) => {
    expect([...(await predictorsOf(await join(metadata, key))).pH]).toEqual([4, 6.5]);
  });

  it.each([
    ['name,pH\nS1,4\n', 'in: line 3: the sample "S2" is not in meta'],
    ['name,pH\nS2,NA\nS1,4\n', 'meta: line 2, column "pH": "NA" is not a number'],
    ['name,pH\nS1,4\nS2,5\nS1,6\n', 'meta: line 4, column "name": the sample "S1" has two different rows'],
    ['name,pH\nS1,4\ns-2,5\n', 'the sample "S2" is not in meta, which has "s-2"'],
    [',pH\n1,4\n2,5\n', 'Name it with --key'],
  ])('%j is refused', async (metadata, message) => {
    await expect(join(metadata).then(predictorsOf)).rejects.toThrow(message);
  });

  it('is not joined by numbers that match by chance', async () => {
    await expect(join('id,run,pH\n1,2,4\n2,1,5\n', undefined, 'sample,a,b\n1,3,4\n2,5,6\n')).rejects.toThrow('--key');
  });

  it('overwrites no column', async () => {
    expect((await cellsOf(await join('name,a\nS1,x\nS2,y\n')))[0]).toEqual(['', 'name', 'a', 'b', 'a_2']);
  });
});

it('keeps invalid rows whole and without results', async () => {
  const table = await open('a,b,note\n1,2,x\n<1,2,y\n3,4,z,more\n5\n6,7,w\n');
  const sums = addColumns(table, { parts: [0, 1], onInvalid: 'keep' }, ['sum'], async ({ x }) => [
    x[0] + x[1],
    x[2] + x[3],
  ]);
  expect(await csvOf(sums)).toBe('a,b,note,sum\n1,2,x,3\n<1,2,y,\n3,4,"z,more",\n5,,,\n6,7,w,13\n');
  expect(table.notes[0]).toContain('Kept 3 invalid rows');
});
