import { readFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { expectClose } from '../support/expect.js';
import { CLEAN, MODEL, SCORES, score, scoresOf } from './support.js';

it.each([
  ['skip', [], 'Skipped 1 invalid row'],
  ['keep', [['C', '1', '<0.01', '3', '']], 'Kept 1 invalid row'],
])('--on-invalid %s goes on and counts', (action, kept, message) => {
  const { status, rows, stderr } = score(CLEAN.replace('B', 'C,1,<0.01,3\nB'), [...MODEL, '--on-invalid', action]);
  expect([status, rows.slice(2, -1), Number(rows.at(-1)[4])]).toEqual([0, kept, SCORES[1]]);
  expect(stderr).toMatch(new RegExp(`${message}.*\n.*line 3, column "silt".*\nScored 2 rows`));
});

it.each(['lz4.arrow', 'snappy.parquet', 'survey.xlsx'])('scores %s', (name) => {
  expect(score(readFileSync(`test/table/fixtures/${name}`))).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Scored [23] rows/),
  });
});

describe('a file as people save it scores like the clean one', () => {
  it.each(
    Object.entries({
      'semicolons and decimal commas': 'site;sand;silt;clay\nA;1.200;30,5;0\nB;5;5;90\n',
      'every cell quoted, with CRLF': CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll('\n', '\r\n'),
      'UTF-16': iconv.encode(CLEAN, 'utf16'),
      'a title that names the parts': `Shares of sand, silt, clay\n"Survey of 2020\n\n${CLEAN}`,
      'a delimiter after every row but the header': CLEAN.replace(/0\n/g, '0,\n'),
      'grouped digits and percentages': 'site,sand,silt,clay\nA,"1,200",30.5,0\nB,5%,5 %,90%\n',
      'a line break in the first row': CLEAN.replace('A', '"A\nsand"'),
    }),
  )('%s', (_, contents) => {
    const { stderr, scores, rows } = score(contents);
    expect(stderr).toContain('Scored 2 rows');
    expectClose(scores, SCORES, 1e-14);
    expect(rows[0].at(-2)).toBe('clay');
  });

  it.each(['utf8', 'windows-1252'].flatMap((encoding) => ['Ynys Môn', '5 °C', '5 €'].map((name) => [name, encoding])))(
    'keeps %s in %s, alone or amid prose',
    (name, encoding) => {
      for (const prose of ['', 'the soil of the field in the north of the valley,1,2,3\n'.repeat(50)]) {
        expect(score(iconv.encode(`${CLEAN}${prose}${name},1,2,3\n`, encoding)).rows.at(-1)[0]).toBe(name);
      }
    },
  );

  it.each(['utf8', 'windows-1252'])('keeps text in %s that first appears far into the file', (encoding) => {
    const name = 'Côte d’Ivoire, près de la forêt de Taï';
    const { rows } = score(iconv.encode(`${CLEAN}${'a plain site,1,2,3\n'.repeat(40_000)}"${name}",1,2,3\n`, encoding));
    expect([rows.length, rows.at(-1)[0]]).toEqual([40_004, name]);
  });
});

describe('bad input stops the run with its place and cause', () => {
  it.each([
    [`${CLEAN}C,1,,3\n`, MODEL, 'in.csv: line 4, column "silt": the cell is empty'],
    [`${CLEAN}"two\nlines",1,2,3\n\nC,1,NA,3\n`, MODEL, 'line 7, column "silt": "NA" is not a number'],
    [`${CLEAN}C,1,0x10,3\n`, MODEL, '"0x10" is not a number'],
    [`${CLEAN}C,1,2,-9999\n`, MODEL, 'line 4, column "clay": the value is -9999'],
    [`${CLEAN}C,0,0,0\n`, MODEL, 'line 4: the composition is all zeros'],
    [`${CLEAN}C,1,2\n`, MODEL, 'line 4: the row has 3 cells and the header has 4'],
    ['sand,silt,clay,note\n1,2,3,\n1,200,30,0,\n', MODEL, 'line 3: the row has 5 cells and the header has 4'],
    ['pH,sand,silt,clay\n"6,5",1.200,3,4\n', MODEL, '"1.200" could mean 1.2 or 1200'],
    [Buffer.from('PK\x03\x04\x14\0\0\0\x08\0\xe9\x91'.repeat(9), 'latin1'), MODEL, 'it cannot be read as xlsx'],
    [Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'.repeat(9), 'latin1'), MODEL, 'this is not a text file'],
    [`${CLEAN}"C,1,2,3\nD,1,2,3\n`, MODEL, 'line 4: a quoted cell is not closed'],
    ['sand;silt;clay\n1.200;3;4\n', MODEL, 'line 2, column "sand": "1.200" could mean 1.2 or 1200. Pass --decimal'],
    ['sand,silt,clay,clay\n1,2,3,4\n', MODEL, 'columns 3 and 4 are both called "clay"'],
    [CLEAN.replace('clay', 'loam'), MODEL, 'no column "clay". The columns are "site", "sand", "silt", "loam"'],
    ['', MODEL, 'the file is empty'],
    [CLEAN, ['--parts', 'clay:sand', '--lambda', '1,1,1'], '"clay" comes after "sand"'],
    [CLEAN, ['--parts', 'sand,sand', '--lambda', '1,1'], 'names the column "sand" twice'],
    [CLEAN, ['--parts', 'sand:clay', '--lambda', '1,1'], '--parts names 3 columns and --lambda has 2'],
    [CLEAN, ['--parts', 'sand:clay', '--lambda', '1,-1,1'], '--lambda: value 2 is -1'],
    [CLEAN, ['--lambda', '1,1,1', '--model', 'model.json'], 'at most one of --lambda'],
  ])('case %#', (contents, args, message) => {
    expect(score(contents, args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
  });

  it('reads a doubtful number as --decimal says', () => {
    const { scores } = score('sand;silt;clay\n1.200;3;4\n', [...MODEL, '--decimal', ',']);
    expectClose(scores, scoresOf({ lambda: [0.2, 0.3, 0.5], x: [1200, 3, 4] }), 0);
  });
});
