import { describe, expect, it } from 'vitest';
import { collectData } from '../../src/table/index.js';
import { cellsOf, open, partsOf, written } from './support.js';
import { numberRows, textCell, workbookOf } from './workbook.js';

const STYLES = `<numFmts><numFmt numFmtId="164" formatCode="[$-409]d\\ mmm\\ yyyy\\ hh:mm"/><numFmt numFmtId="165" formatCode="0&quot; days&quot;"/></numFmts>
  <cellXfs>${[0, 9, 14, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs>`;
const number = (place, value, style = 0) => `<c r="${place}" s="${style}"><v>${value}</v></c>`;
const ROWS = `<row r="1">${['group', 'sand', 'clay', 'day'].map(textCell).join('')}</row>
  <row r="2"><c r="A2" t="s"><v>0</v></c>${number('B2', 0.22, 1)}${number('C2', 30, 4)}${number('D2', 43831, 2)}</row>
  <row r="3"><c r="A3"/>${number('B3', 4)}<c r="C3"><f>B3&amp;1</f><v>0</v></c>${number('D3', 43831.5, 3)}</row>`;
const PARTS = {
  styles: STYLES,
  texts: '<si><r><t>no</t></r><r><t>rth_x0021_</t></r><rPh><t>hint</t></rPh></si>',
  settings: '<calcPr fullCalcOnLoad="1"/>',
  after: '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>',
};

describe.each(
  Object.entries({
    plain: (xml) => xml,
    prefixed: (xml) => xml.replace(/<(\/?)(?=\w)/g, '<$1x:').replace('r:id', 'rel:id'),
    'with attributes in another order, and other quotes': (xml) =>
      xml.replace(/r="(\w+)" s="(\d)"/g, "s = '$2'\nr='$1'"),
    indented: (xml) => xml.replaceAll('><', '>\n  <'),
    'without references': (xml) => xml.replace(/ r="\w+"/g, ''),
  }),
)('a workbook whose XML is %s', (_, rewrite) => {
  const read = () => open(workbookOf(ROWS, { ...PARTS, rewrite }));

  it('has its texts, dates, merged cells and uncalculated formulas', async () => {
    expect((await cellsOf(await read())).slice(1)).toEqual([
      ['north!', 0.22, 30, '2020-01-01'],
      ['north!', 4, '=B3&1', '2020-01-01T12:00:00'],
    ]);
  });

  it('has its percentages', async () => {
    await expect(read().then(partsOf)).rejects.toThrow('row 2, column "clay": "30" has no percent sign');
  });
});

it.each(['1', 'true'])('counts days from 1904 if the workbook says %s', async (flag) => {
  const table = await open(workbookOf(ROWS, { ...PARTS, settings: `<workbookPr date1904="${flag}"/>` }));
  expect((await cellsOf(table))[1][3]).toBe('2024-01-02');
});

it('reads more rows than a call can take arguments', async () => {
  expect((await partsOf(await open(workbookOf(numberRows(150_000))), 'a,b')).length).toBe(300_000);
});

it('refuses a row with an absurd number', async () => {
  await expect(open(workbookOf('<row r="999999999"><c><v>1</v></c></row>'))).rejects.toMatchObject({ code: 'limit' });
});

it('gives a date the same value as Parquet and CSV do', async () => {
  const fields = [
    { name: 'id', type: 'text' },
    { name: 'a', type: 'float64' },
    { name: 'b', type: 'float64' },
    { name: 'day', type: 'timestamp', clock: { digits: 6, zone: 'UTC' } },
  ];
  const columns = [
    ['P', 'Q'],
    [1, 2],
    [3, 4],
    ['2020-01-01T00:00:00Z', '2020-01-01T12:00:00Z'],
  ];
  const files = [
    workbookOf(ROWS.replace(' s="1"', ''), { ...PARTS, settings: '' }),
    await written({ fields, blocks: [{ length: 2, lines: [1, 2], columns }] }, 'parquet'),
    'id,a,b,day\nP,1,3,2020-01-01 00:00:00\nQ,2,4,2020-01-01 12:00\n',
  ];
  for (const file of files)
    expect((await collectData(await open(file), { parts: [1, 2], predictors: [3] })).predictors.day).toEqual([
      '2020-01-01',
      '2020-01-01T12:00:00',
    ]);
});

it('has no zeros in place of an array formula that was not calculated', async () => {
  const rows = [
    `${textCell('a')}${textCell('b')}`,
    '<c><v>7</v></c><c><f t="array" ref="B2:B3">9-A2:A3</f><v>0</v></c>',
    '<c><v>4</v></c><c><v>0</v></c>',
    '<c><v>5</v></c><c><v>0</v></c>',
  ];
  const file = workbookOf(rows.map((cells) => `<row>${cells}</row>`).join(''), {
    settings: '<calcPr fullCalcOnLoad="1"/>',
  });
  expect((await cellsOf(await open(file))).map((row) => row[1])).toEqual(['b', '=9-A2:A3', '=9-A2:A3', 0]);
});
