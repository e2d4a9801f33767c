import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { withUnitsOfTime } from '../../demo/score/effects.js';
import { errorInPage, notesInPage } from '../../demo/score/wording.js';
import { collectData, guessParts, joinMetadata, openTable } from '../../src/table/index.js';

const PAGE = readFileSync('demo/index.html', 'utf8');
const LINEAGES = 'taxon,s1,s2\nk__B;p__F,1,3\nk__B;p__A,7,5\n';

const open = (text, options) => openTable(new File([text], 'in.csv'), options);

/** The notes and the error that the page would show for this table. */
async function messagesOf(text, { metadata, key, ...options } = {}) {
  try {
    const own = await open(text, options);
    const table = metadata ? await joinMetadata(own, await open(metadata), { key }) : own;
    await collectData(table, { parts: guessParts(table) });
    return notesInPage(table.noteDetails).join(' ');
  } catch (error) {
    return errorInPage(error);
  }
}

it.each([
  ['a,b\n1,2\n3,.\n5,6\n', {}, '“Cells that mean 0” to “.”'],
  ['a,b\n1,2\n3,n.d.\n5,6\n', {}, '“Cells that mean 0” to “n.d.”'],
  ['a,b\n1,2\n3,<0.1\n5,6\n', {}, 'set “Below a limit” to “0.5”.'],
  ['a,b\n1,2\n3,NA\n5,6\n', {}, 'If the value is unknown, “Leave out bad rows” leaves the row out.'],
  ['a;b\n1,500;2,500\n', {}, 'Say which with “Decimal mark”.'],
  ['a,b,a\n1,2,3\n4,5,6\n', {}, 'Tick the parts yourself.'],
  ['id,a,b\nx,1,2\ny,3,4\nTotal,4,6\n', {}, 'tick “Read totals as data”.'],
  [Buffer.from('côte,forêt\n1,9\n3,7\n', 'latin1'), {}, 'set “Encoding”.'],
  ['my seat,party,votes\nA,red,6\nA,blue,4\nB,red,1\nB,blue,7\n', {}, 'set “Long format” to “my seat,party,votes”.'],
  ['a,b,c\n1,2,3\n', { long: 'a,b,d' }, '“Long format”: there is no column "d"'],
  ['a,b,c\n1,2,3\n', { long: 'a,b,c', transpose: true }, 'Use only one of “Long format” and “The parts are rows”.'],
  [LINEAGES, { rank: 'phylum' }, 'tick “The parts are rows” too.'],
  [LINEAGES, { rank: 'genus', transpose: true }, 'Choose that or a higher one as the “Taxonomic rank”.'],
  ['id,a,b\nx,1,2\n', { metadata: 'name,site\nq,1\n' }, 'Name it with “Matched by”.'],
  ['id,a,b\nx,1,2\n', { metadata: 'name,site\nx,1\n', key: 'who' }, '“Matched by”: there is no column "who"'],
])('names the page’s controls, and none of the command’s flags: case %#', async (text, options, expected) => {
  const message = (await messagesOf(text, options)).replaceAll(' under “Reading options”', '');
  expect(message).toContain(expected);
  expect(message).not.toMatch(/--[a-z]/);
  for (const [, label] of message.matchAll(/“([A-Z][a-z][^”]*)”/g)) expect(PAGE).toContain(`<span>${label}</span>`);
});

it('gives the effect of a date for a year, or for a day if it is fast', () => {
  const effectOf = (term, estimate) => ({ term, estimate, lower: null, upper: 2 * estimate });
  const predictors = [{ name: 'slow', date: true }, { name: 'fast', date: true }, { name: 'slower' }];
  const effects = [effectOf('g=b:slow', 1 / 1024), effectOf('fast', 0.01), effectOf('slower', 1e-4)];
  expect(withUnitsOfTime({ effects, predictors })).toEqual([
    effectOf('g=b:slow (per year)', 365.25 / 1024),
    effectOf('fast (per day)', 0.01),
    effectOf('slower', 1e-4),
  ]);
});
