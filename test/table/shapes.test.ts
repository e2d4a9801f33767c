// Long tables, zeros in words and the largest parts, and the stops that name them.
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
import { cellsOf, csvOf, guessed, open, partsOf, stop } from './support.js';

const LONG =
  'seat,region,party,votes,who\nP,N,Red,51,Ann\nQ,S,Red,42,Bo\nP,N,Blue,30,Cy\nP,N,Teal,4,Di\nQ,S,Blue,39,Ed\n';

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

  it('nor one of a wide table, be it rare or beyond a text', async () => {
    const [wide, rare] = ['Teal,Red,Blue,note,Pink\n1,2,3,x,4\n', 'Teal,Red,Blue,Pink\n1,2,3,-\n1,2,3,-\n1,2,3,4\n'];
    for (const options of [{ long }, { long, top: 2 }])
      for (const newRows of [wide, rare])
        await expect(reread(LONG, options, newRows)).rejects.toThrow('the fit did not see "Pink"');
  });

  it("with the model's own parts named, though one is absent, or with only a part of other", async () => {
    expect(await reread(LONG, { long }, 'seat,party,votes\nZ,Red,5\nZ,Pink,2\nZ,Teal,1\n', 'Red,Blue,Teal')).toEqual([
      5, 0, 1,
    ]);
    expect(await reread(LONG, { long, top: 2 }, 'seat,party,votes\nZ,Teal,1\n')).toEqual([0, 0, 1]);
  });

  it('with the results of an earlier run beside its parts', async () => {
    expect(await reread(LONG, { long }, 'Teal,Red,Blue,mean_Red\n1,2,3,0.4\n')).toEqual([2, 3, 1]);
  });

  it('by position, where headers repeat', async () => {
    expect(await reread('Red,Blue\n1,5\n4,2\n3,3\n', {}, 'Red,Blue,Blue,Red\n1,2,3,4\n', '@3:@4')).toEqual([4, 3]);
  });

  it('with the rest of a wide table as other', async () => {
    const wide = 'a,b,c,d\n9,8,1,2\n7,9,2,1\n';
    expect(await reread(wide, { top: 2 }, 'd,c,b,a\n10,20,2,1\n')).toEqual([1, 2, 30]);
    await expect(reread(wide, { top: 2 }, 'a,b,c,d,e\n1,2,3,4,5\n')).rejects.toThrow('the fit did not see "e"');
    expect(await reread(wide, { top: 2 }, 'a,b,c,d,e\n1,2,3,4,5\n', 'a:e')).toEqual([1, 2, 12]);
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
