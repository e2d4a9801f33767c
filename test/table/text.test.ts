import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { openTable } from '../../src/table/index.js';
import { cellsOf, csvOf, open, partsOf } from './support.js';

const CLEAN = 'site,sand,silt,clay\nA,1200,30.5,0\nB,5,5,90\n';
const X = [1200, 30.5, 0, 5, 5, 90];
const EXPECT = ['sand', 'clay'];
const PIECE = 2 ** 18;

describe.each([
  ['with names to look for', EXPECT],
  ['without', []],
])('a file as people save it reads like the clean one, %s', (_, names) => {
  it.each(
    Object.entries({
      'semicolons and decimal commas': 'site;sand;silt;clay\nA;1.200;30,5;0\nB;5;5;90\n',
      'spaces and decimal commas': 'sand silt clay\n1200 30,5 0\n5 5 90\n',
      'quoted decimal commas between commas': CLEAN.replace('30.5', '"30,5"'),
      'tabs and CRLF': CLEAN.replaceAll(',', '\t').replaceAll('\n', '\r\n'),
      bars: CLEAN.replaceAll(',', '|'),
      'CR alone': CLEAN.replaceAll('\n', '\r'),
      'CR alone, and CRLF in a cell': CLEAN.replaceAll('\n', '\r').replace('B', '"B\r\nb"'),
      'CR CR LF': CLEAN.replaceAll('\n', '\r\r\n'),
      'no last line feed': CLEAN.trimEnd(),
      'a byte-order mark': `\ufeff${CLEAN.replace(/^\w+,/gm, '')}`,
      'UTF-16': iconv.encode(CLEAN, 'utf16'),
      'UTF-16 without a mark': iconv.encode(CLEAN, 'utf16le'),
      gzip: gzipSync(CLEAN),
      'gzip of several members': Buffer.concat([CLEAN.slice(0, 30), CLEAN.slice(30), ''].map((text) => gzipSync(text))),
      'a title that names the parts': `Shares of sand, silt, clay\n"Survey of 2020\n\n${CLEAN}`,
      'a title as wide as the table': `Soils, by site, in grams, dry\n\n${CLEAN}`,
      'a padded title with numbers': `Table 3,,,\nYear,2020,,\n,,,\n${CLEAN}`,
      'a band above the header': `,Texture,,\n${CLEAN}`,
      comments: `# made in 2020, by hand, at the lab, twice\n# version 2\n${CLEAN}`,
      "numpy's commented header": '# sand silt clay\n1.2e+03 3.05e+01 0\n5 5 90\n',
      "numpy's commented header with commas": '# sand,silt,clay\n1200,30.5,0\n5,5,90\n',
      'a separator hint': `sep=;\n${CLEAN.replaceAll(',', ';')}`,
      'empty rows and padding': '\n,,,,\nsite,sand,silt,clay,\n\nA,1200,30.5,0,\n,,,,\nB,5,5,90',
      'line breaks in the header': CLEAN.replace('site', '"name of\nthe site"').replace('silt', '"\nsilt"'),
      'other case and spaces': 'Site, SAND ,Silt,clay\nA, 1200 , 30.5,0\nB,5,5,90\n',
      'grouped digits': CLEAN.replace('1200', '"1,200"'),
      "R's write.table": '"note" "sand" "silt" "clay"\n"A" "" 1200 30.5  0\n "B" ""    5  5   90 \n',
      "R's write.csv": '"","sand","silt","clay"\n"1",1200,30.5,0\n"2",5,5,90\n',
      "R's write.table with commas": '"sand","silt","clay"\n"1",1200,30.5,0\n"2",5,5,90\n',
      'prose with numbers': CLEAN.replace(/^[AB]/gm, 'dug in 2019 and 2020 by 10000 men'),
      'a row of totals': `${CLEAN}Total,1205,35.5,90\n`,
      'a footnote': `${CLEAN}Source: the survey, 2020\n`,
      'padded footnotes below totals': `${CLEAN} GRAND TOTAL ,1205,35.5,90\n,,,\nAll dry weights,,,\n* estimated,,,\n`,
      "a database's count": `${CLEAN}(2 rows)\n`,
    }),
  )('%s', async (_, contents) => {
    expect(await partsOf(await open(contents, { expect: names }))).toEqual(X);
  });
});

it('says what it left out, and reads totals if asked or if data follow', async () => {
  const table = await open(`Soils\n${CLEAN}Total,1,2,3\n`);
  await partsOf(table);
  expect(table.notes).toEqual(['in: the table starts on line 2.', expect.stringContaining('line 5 ("Total 1 2 3")')]);
  expect(await partsOf(await open(`${CLEAN}Total,1,2,3\n`, { keepTotals: true }))).toEqual([...X, 1, 2, 3]);
  expect(await partsOf(await open(`${CLEAN}Total,1,2,3\nC,4,5,6\n`))).toEqual([...X, 1, 2, 3, 4, 5, 6]);
  expect(await partsOf(await open(`${CLEAN}\n#7,1,2,3\n`))).toEqual([...X, 1, 2, 3]);
});

it.each(['Average,1,2,3\nAverage,4,5,6\n', 'Source Lake,1,2,3\n#2: deep,4,5,6\n'])(
  'takes %j for data and not for a foot',
  async (rows) => {
    expect(await partsOf(await open(`${CLEAN}${rows}`.replaceAll('\n', ',a,b,c,d\n')))).toEqual([
      ...X,
      1,
      2,
      3,
      4,
      5,
      6,
    ]);
  },
);

describe('totals that are read as data', () => {
  const notesOn = async (contents, options) => {
    const table = await open(contents, options);
    return [(await partsOf(table)).length / 3, table.notes.join()];
  };

  it.each([
    ['Subtotal', 0],
    ['North Total', 0],
    ['TOTAL for 2020', 70_000],
  ])('are named: %s after %i more rows', async (name, count) => {
    const rows = 'C,1,2,3\n'.repeat(count);
    const contents = `${CLEAN}${rows}${name},1,2,3\n${rows}Totally,7,8,9\n`;
    expect(await notesOn(contents)).toEqual([
      4 + 2 * count,
      `in: read as data what may be totals: line ${4 + count} ("${name} 1 2 3"). Delete any that are.`,
    ]);
    expect(await notesOn(contents, { keepTotals: true })).toEqual([4 + 2 * count, '']);
  });

  it.each([',1205,35.5,90', 'Average,9,1,1'])('are named at the foot: %s', async (row) => {
    expect(await notesOn(`${CLEAN}${row}\n`)).toEqual([3, expect.stringContaining('may be totals: line 4')]);
  });

  it('do not include a summary at the foot, and do include a state called SD', async () => {
    expect(await notesOn(`${CLEAN}Mean,1,1,1\nSD,4,2,3\nMin,1,1,1\nMax,9,9,9\n`)).toEqual([
      2,
      expect.stringContaining('left out'),
    ]);
    expect(await notesOn(`${CLEAN}SD,4,2,3\n`)).toEqual([3, '']);
  });

  it.each(['Avg,StDev', 'Mean,S.E.,CV (%)', 'Min,Median,Max', 'count,mean,std,min,25%,50%,75%,max'])(
    'do not include the rows %s',
    async (names) => {
      const foot = names.split(',').map((name) => `${name},4,2,3\n`);
      expect(await notesOn(CLEAN + foot.join(''))).toEqual([2, expect.stringContaining('left out')]);
    },
  );

  it('include a row called SD that counts in the means below it', async () => {
    expect(await notesOn('state,sand,silt,clay\nND,10,20,7\nNE,20,40,9\nSD,60,30,2\nAverage,30,30,6\n')).toEqual([
      3,
      expect.stringContaining('left out'),
    ]);
  });

  it('include a level that comes last, and not a true mean', async () => {
    expect((await notesOn(`${CLEAN}${'C,1,2,3\n'.repeat(2000)}Total,1,2,3\nTotal,4,5,6\n`))[0]).toBe(2004);
    expect(await notesOn(`${CLEAN}Mean,602.5,17.8,45\n`)).toEqual([2, expect.stringContaining('left out')]);
  });
});

it.each(['NA', 'n.d.'])('takes a first row of %s for no header', async (cell) => {
  const table = await open(`,sand,silt,clay\nA,${cell},${cell},${cell}\nB,1,2,3\n`);
  await expect(partsOf(table)).rejects.toThrow('line 2, column "sand"');
});

it('takes a last row of NA for no note', async () => {
  const table = await open('site,sand,silt,clay,note\nA,1,2,3,x\n\nB,NA,NA,NA,\n');
  await expect(partsOf(table)).rejects.toThrow('line 4, column "sand"');
});

it.each(['\nB,south,', '#2,south,'])('takes %j for data if the first rows are as sparse', async (row) => {
  expect((await cellsOf(await open(`id,region,note\nA,north,\n${row}\n`, { expect: ['region'] }))).length).toBe(3);
});

it('takes no unsplit line for the header, and keeps a # that is asked for', async () => {
  await expect(open('1,2,3\n4,5,6\n', { expect: ['1,2,3', '1', '2', '3'] })).rejects.toThrow('--header 1');
  expect((await open('# a,b\n1,2\n', { expect: ['# a', 'b'] })).fields[0].name).toBe('# a');
});

it('says so if the header is one name short', async () => {
  expect((await open('a\tb\n1\t2\t3\n')).notes).toEqual([expect.stringContaining('taken for row names')]);
});

it('finds a header of years below a title', async () => {
  for (const title of ['Votes, by year', 'Table,3,'])
    expect(
      await partsOf(await open(`${title}\nsite,2019,2020\nA,1,2\n`, { expect: ['2019', '2020'] }), '2019:2020'),
    ).toEqual([1, 2]);
});

it('finds the foot wherever a piece of the file ends', async () => {
  for (const shift of [0, 9, 18, 27]) {
    const rows = (3 * PIECE) / 8 - 8;
    const table = await open(
      `${CLEAN}${'C'.repeat(shift)}${'C,1,2,3\n'.repeat(rows)}Total,1,2,3\nSource: the survey\n`,
    );
    expect((await partsOf(table)).length).toBe(3 * (rows + 2));
  }
});

describe('a table without a header', () => {
  it.each([
    '0.333333,0.5,0.166667\n0.1,0.2,0.7\n',
    '0.5 0.1 0.4\n1 2 3\n',
    'A,0,0,7\nB,1,2,3\n',
    '0.7,NA,0.1,0.2\n0.1,0.2,0.3,0.4\n',
  ])('keeps its first row: %j', async (contents) => {
    expect((await cellsOf(await open(contents))).length).toBe(3);
  });

  it.each(['0,1,2\n5,6,7\n', 'site,2019,2020\nA,5,6\n', ',3,9\n1,5,6\n'])('is not %j', async (contents) => {
    expect((await cellsOf(await open(contents))).length).toBe(2);
  });

  it.each(['1,2,3\n4,5,6\n', 'A,3,1,7\nB,4,5,6\n', 'A,3,3,7\nB,2,3,6\n'])(
    'is asked about if in doubt: %j',
    async (contents) => {
      await expect(open(contents, { expect: ['2', '3'] })).rejects.toThrow(
        'line 1 could be the header or a row of data',
      );
      expect((await cellsOf(await open(contents, { header: 'none' }))).length).toBe(3);
      expect((await cellsOf(await open(contents, { header: 1 }))).length).toBe(2);
    },
  );

  it('is not one whose expected names are numbers', async () => {
    expect(await partsOf(await open('site,0.063,2,63\nA,1,2,3\n', { expect: ['0.063', '63'] }), '0.063:63')).toEqual([
      1, 2, 3,
    ]);
  });
});

describe('encodings', () => {
  const padding = (length) => `${CLEAN}${'a,1,2,3\n'.repeat(length / 8 - 16)}`.padEnd(length, 'x');

  it.each(
    ['utf8', 'windows-1252'].flatMap((encoding) =>
      [1024, PIECE - 1, 2 * PIECE - 2, PIECE + 210_000].map((at) => [encoding, at]),
    ),
  )('keeps the one accent of a file in %s, at byte %i', async (encoding, at) => {
    const rows = await cellsOf(
      await open(iconv.encode(`${padding(at)}ô,1,2,3\n${'b,1,2,3\n'.repeat(40_000)}`, encoding)),
    );
    expect(rows.at(-40_001)[0]).toMatch(/^x+ô$/);
  });

  it.each([
    [
      'windows-1252',
      [
        'Müller',
        'Gößweinstein',
        'São João',
        'Ærø',
        'Ñuñoa',
        'Besançon',
        '25 µg',
        'Côte d’Ivoire',
        'Peña',
        'Åre',
        'café',
        '£5',
        'Zürich',
      ],
    ],
    ['windows-1251', ['Нижний Новгород']],
    ['cp932', ['東京都の土壌']],
  ])('keeps names in %s', async (encoding, names) => {
    for (const name of names)
      expect((await cellsOf(await open(iconv.encode(`${CLEAN}${name},1,2,3\n`, encoding)))).at(-1)[0]).toBe(name);
  });

  it.each([
    [
      'windows-1252',
      'Liège Nîmes Orléans Besançon Málaga Córdoba León Logroño Köln Düsseldorf Tromsø Ålesund Västerås Malmö Forlì Évora Guimarães Cádiz Almería Jaén Cáceres Ávila Gijón Coruña Mérida Béziers Créteil Sète Mâcon München Lübeck Umeå Setúbal',
    ],
    [
      'windows-1252',
      'Málaga Córdoba León Logroño Cádiz Almería Jaén Cáceres Ávila Gijón Alcalá Móstoles Coruña Castellón Mérida Mataró Leganés Alcorcón',
    ],
  ])('keeps to %s, given many names', async (encoding, names) => {
    const rows = await cellsOf(
      await open(iconv.encode(`${CLEAN}${names.replaceAll(' ', ',1,2,3\n')},1,2,3\n`, encoding)),
    );
    expect(rows.slice(3).map(([name]) => name)).toEqual(names.split(' '));
  });

  it('does not depend on how a stream is cut', async () => {
    async function* byteByByte() {
      for (const byte of Buffer.from(`${CLEAN}Môn,1,2,3\n`)) yield Uint8Array.of(byte);
    }
    expect((await cellsOf(await openTable(byteByByte()))).at(-1)[0]).toBe('Môn');
  });

  it('refuses text that changes its encoding, and takes a named one', async () => {
    const mixed = Buffer.concat([
      Buffer.from(padding(3 * PIECE).replace('A', 'Ä')),
      iconv.encode(',1,2,3\nMôn,1,2,3\n', 'latin1'),
    ]);
    await expect(open(mixed).then(cellsOf)).rejects.toThrow(/the line "M\ufffdn,1,2,3" is not in the encoding utf-8/);
    expect(
      (await cellsOf(await open(iconv.encode(`${CLEAN}ô,1,2,3\n`, 'macintosh'), { encoding: 'macintosh' }))).at(-1)[0],
    ).toBe('ô');
  });
});

describe.each([
  ['near the top', 0],
  ['far down', 100_000],
])('a bad row %s', (_, before) => {
  const around = (row) => `${CLEAN}${'C,1,2,3\n'.repeat(before)}${row}\n${'D,1,2,3\n'.repeat(before / 2)}`;

  it.each([
    ['E,1,,3', ', column "silt": the cell is empty'],
    ['E,,,', ', column "sand": the cell is empty'],
    ['E,1,NA,3', ', column "silt": "NA" is not a number'],
    ['E,1,-,3', ', column "silt": "-" is not a number'],
    ['E,1,.,3', ', column "silt": "." is not a number'],
    ['E,1,<0.01,3', ', column "silt": "<0.01" is not a number but a bound'],
    ['E,1,"2,5",3', ', column "silt": "2,5" is not a number with "." as the decimal mark'],
    ['E,1,2,-9999', ', column "clay": the value is -9999'],
    ['E,1,2,1e999', ', column "clay": the value is Infinity'],
    ['E,60%,30,10%', ', column "silt": "30" has no percent sign'],
    ['E,0,0.0,0', ': the composition is all zeros'],
    ['E,1,2', ': the row has 3 cells and the header has 4'],
    ['E', ': the row has 1 cell'],
    ['E,1,2,3,4', ': the row has 5 cells'],
  ])('%s is named with its line', async (row, message) => {
    await expect(open(around(row)).then(partsOf)).rejects.toThrow(`in: line ${before + 4}${message}`);
  });

  it('is counted if skipped', async () => {
    const table = await open(around('E,x,2,3\nF,1,2\nG,0,0,0\nH,-1,2,3'));
    expect((await partsOf(table, 'sand:clay', { onInvalid: 'skip' })).length).toBe(3 * (2 + 1.5 * before));
    expect(table.notes).toEqual([
      expect.stringMatching(new RegExp(`^Skipped 4 invalid rows.*\n.*line ${before + 4}, column "sand"`)),
    ]);
  });
});

it('lets no mistyped cell choose the decimal mark', async () => {
  const table = await open('sand;silt;clay\n1.5;2;3\n1,5;2,5;3\n');
  expect(await partsOf(table, 'sand:clay', { onInvalid: 'skip' })).toEqual([1.5, 2.5, 3]);
});

it('reads percentages, also beside shares that complete them', async () => {
  expect(await partsOf(await open('sand,silt,clay\n12.5%,87.5 %,0\n50%,0.25,0.25\n'))).toEqual([
    0.125, 0.875, 0, 0.5, 0.25, 0.25,
  ]);
});

it('keeps formulas as text and numbers as numbers, also far down a file', async () => {
  const cells = ['=1+1', '+cmd', '@A1', '-2+3', '\t=1', '-1.5e3', '-7', '+44', '007'];
  for (const [i, cell] of cells.entries()) {
    const plain = 'C,1,2,3\n'.repeat(40_000);
    const csv = await csvOf(await open(`${CLEAN}${plain}${cell},1,2,3\n${plain}`));
    expect(csv.split('\n')[40_003]).toBe(`${i < 5 ? `"'${cell}"` : cell},1,2,3`);
  }
});

it('reports progress, and stops at a signal', async () => {
  const [controller, seen] = [new AbortController(), []];
  const contents = `${CLEAN}${'C,1,2,3\n'.repeat(400_000)}`;
  await partsOf(await open(contents, { onProgress: (progress) => seen.push(progress) }));
  expect([seen[0].fraction < 0.5, seen.at(-1)]).toEqual([true, { rows: 400_002, fraction: 1 }]);
  const table = await open(contents, { signal: controller.signal });
  controller.abort();
  await expect(partsOf(table)).rejects.toBe(controller.signal.reason);
});
