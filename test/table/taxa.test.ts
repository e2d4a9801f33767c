import { describe, expect, it } from 'vitest';
import { fit } from '../../src/regression/index.js';
import { collectData, modelParts } from '../../src/table/index.js';
import { guessed, open, partsOf, stop } from './support.js';

const NESTED = `#version\nclade_name\tNCBI_tax_id\tS1\tS2\nUNCLASSIFIED\t-1\t10\t0\nk__K\t2\t90\t100\nk__K|p__A\t2|1\t70\t60
k__K|p__A|c__A1\t2|1|5\t50\t25\nk__K|p__A|c__A2\t2|1|6\t20\t35\nk__K|p__B\t2|3\t20\t40\nk__K|p__B|c__B1\t2|3|7\t20\t40\n`;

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

it('takes whole numbers for rounded if they are percentages, and otherwise for counts', async () => {
  const under = (total) => `k__B,k__B|p__X,k__B|p__Y,k__B|p__Z\n${total},33,33,33\n${total},50,25,24\n`;
  expect((await guessed(under(100), { rank: 'phylum' })).parts).toHaveLength(3);
  expect((await guessed(under(101), { rank: 'phylum' })).parts).toHaveLength(4);
});
