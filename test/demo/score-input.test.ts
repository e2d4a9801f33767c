// How Score takes files and choices, up to the fit.
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { writeTable } from '../../src/table/index.js';
import { fixture } from '../table/support.js';
import { drop, errorOf, filesOf, fill, fitted, opened, parse, rowsOf, tick, tickedIn } from './score-support.js';
import {
  COUNT_WORKERS,
  cellsOf,
  goToSlowPart,
  press,
  resultsOf,
  textOf,
  usePlayground,
  workersEnded,
} from './support.js';

const playground = usePlayground();
const { upload, download } = filesOf(playground);

/** As R saves it, with row numbers in a column that has no name. */
const SOIL = ',a,b,c,depth\n1,5,3,2,1\n2,1,8,1,2\n3,2,1,7,3\n4,2,6,2,5\n';

const textIn = (page, selector) => page.$eval(selector, ({ value }) => value);
const showReadingOptions = (page) => press(page, '#score-input summary');

it('says in words what is wrong, and which control mends it', async () => {
  const page = await playground.open('score');
  await upload(page, 'empty.csv', '');
  expect(await errorOf(page)).toMatch(/^empty\.csv: .*empty/);

  await upload(page, 'soil.csv', 'a,b,c,flat\n5,5,0,1\n1,oops,1,1\n2,1,7,1\n2,6,2,1\n');
  await opened(page);
  await press(page, '#no-parts');
  await press(page, '#fit');
  expect(await errorOf(page)).toBe('Tick at least two parts.');

  await page.click('#parts [name=a]');
  await page.keyboard.down('Shift');
  await page.click('#parts [name=c]');
  await page.keyboard.up('Shift');
  await press(page, '#fit');
  expect(await errorOf(page)).toMatch(/line 3, column "b": "oops" is not a number.* tick “Leave out bad rows”\.$/);

  await press(page, '#skip-invalid', 'Space');
  await tick(page, 'predictors', 'flat');
  await press(page, '#fit');
  expect(await errorOf(page)).toMatch(/^The column "flat"/);

  await fill(page, '#ridge', '-1');
  await press(page, '#fit');
  expect(await errorOf(page)).toBe('“Ridge” must be a number of 0 or more; got -1.');
});

it('keeps the ticks when a reading option changes, and the reading options when a file comes', async () => {
  const page = await playground.open('score');
  await showReadingOptions(page);
  await fill(page, '#below-limit', '0,5');
  await upload(page, 'traces.csv', 'a,b,c,d,site\n5,3,<2,1,x\n1,8,1,2,x\n2,n.d.,7,3,y\n2,6,2,5,y\n');
  await opened(page);
  expect(await textOf(page, '#reading-notes')).toContain('Below a limit: 0,5');
  await press(page, '#all-parts');
  await tick(page, 'parts', 'd');
  await tick(page, 'predictors', 'site');
  await press(page, '#fit');
  expect(await errorOf(page)).toContain('“Cells that mean 0” under “Reading options” to “n.d.”');

  await fill(page, '#zero', 'n.d.');
  await opened(page);
  expect([await tickedIn(page, 'parts'), await tickedIn(page, 'predictors')]).toEqual([['a', 'b', 'c'], ['site']]);
  await fitted(page);
  // A level's fitted share is the average of its rows' shares.
  const [first] = parse(await download(page, 'traces-scores.csv'));
  expect(Number(first.mean_c)).toBeCloseTo((1 / 9 + 1 / 10) / 2, 8);
});

it('states the ridge, marks results that are out of date, and starts afresh with another file', async () => {
  const page = await playground.open('score');
  const isOutdated = () =>
    page.$$eval('#outdated, .downloads button', ([banner, ...buttons]) => [
      banner.checkVisibility(),
      ...new Set(buttons.map(({ disabled }) => disabled)),
    ]);
  await upload(page, 'soil.csv', SOIL);
  await opened(page);
  await press(page, '#all-parts');
  await tick(page, 'predictors', 'depth');
  await fitted(page);
  expect(await isOutdated()).toEqual([false, false]);
  await tick(page, 'parts', 'c');
  expect(await isOutdated()).toEqual([true, true]);
  await tick(page, 'parts', 'c');
  expect(await isOutdated()).toEqual([false, false]);
  await fill(page, '#ridge', '50');
  expect(await isOutdated()).toEqual([true, true]);

  await press(page, '#fit-again');
  await resultsOf(page, 'score');
  expect(await isOutdated()).toEqual([false, false]);
  expect(await textOf(page, '#fit-summary')).toMatch(/ Ridge: 50\.$/);
  await showReadingOptions(page);
  await page.select('#decimal', '.');
  await opened(page);
  expect(await isOutdated()).toEqual([true, true]);

  await press(page, '#use-sample');
  await page.waitForSelector('#parts [name=government]:checked');
  expect([await textIn(page, '#ridge'), await textIn(page, '#decimal')]).toEqual(['', '']);
  expect(await page.$('#score-results[hidden]')).not.toBeNull();
});

it('keeps the visitor’s own file when the sample arrives after it', async () => {
  const before = `const fetchNow = fetch;
    window.fetch = async (url) => {
      const blob = await (await fetchNow(url)).blob();
      return { ok: true, blob: () => new Promise((resolve) => { window.deliver = () => resolve(blob); }) };
    };`;
  const page = await playground.open('score', { before });
  await press(page, '#use-sample');
  await page.waitForFunction('window.deliver');
  await upload(page, 'soil.csv', SOIL);
  await opened(page);
  await page.evaluate('deliver()');
  await opened(page);
  expect(await textOf(page, '#file-name')).toBe('soil.csv');
});

it('reads files that are dropped together as one table, even before its script has loaded', async () => {
  const page = await playground.open('benchmark', { webgpu: false });
  const release = await goToSlowPart(page, 'score');
  await drop(page, { 'one.csv': 'a,b\n1,9\n2,8\n', 'two.csv': 'b,a\n7,3\n6,4\n5,5\n' });
  await release();
  await opened(page);
  await fitted(page);
  expect(await textOf(page, '#fit-summary')).toMatch(/^one\.csv and two\.csv: 5 rows/);

  await drop(page, { 'one.csv': 'a,b\n1,9\n', 'sites.csv': 'site\nx\n' });
  expect(await errorOf(page)).toMatch(/^sites\.csv: it lacks the column "a" .* choose it as the “Second file”/);
});

it('reads parts as rows, with predictors from a second file', async () => {
  const page = await playground.open('score');
  await upload(page, 'taxa.tsv', 'taxon\ts1\ts2\ts3\ts4\nt1\t1\t3\t5\t9\nt2\t9\t7\t5\t1\n');
  await opened(page);
  await showReadingOptions(page);
  await press(page, '#transpose', 'Space');
  await opened(page);
  await upload(page, 'samples.csv', 'sample,twin,site\ns1,s4,2\ns2,s3,2\ns3,s2,1\ns4,s1,1\n', '#metadata');
  await opened(page);
  await fill(page, '#key', 'sample=twin');
  await opened(page);
  await tick(page, 'predictors', 'site');
  await tick(page, 'categorical', 'site');
  expect(await tickedIn(page, 'parts')).toEqual(['t1', 't2']);
  await fitted(page);
  expect((await rowsOf(page, 'effects')).map((cells) => cells.slice(0, 3)).sort()).toEqual([
    ['t1', 'site=2', '+50.0'],
    ['t2', 'site=2', '-50.0'],
  ]);
});

it('reads a long table, and adds lineages up to a rank', async () => {
  const page = await playground.open('score');
  await upload(page, 'long.csv', 'seat,party,votes\nA,red,6\nA,blue,4\nB,red,1\nB,blue,7\nC,red,2\nC,blue,9\n');
  await opened(page);
  expect(await textOf(page, '#reading-notes')).toContain('“Long format” under “Reading options” to “seat,party,votes”');
  await showReadingOptions(page);
  await fill(page, '#long', 'seat,party,votes');
  await opened(page);
  expect(await tickedIn(page, 'parts')).toEqual(['red', 'blue']);

  await press(page, '#reset-reading');
  await press(page, '#transpose', 'Space');
  await page.select('#rank', 'phylum');
  await upload(page, 'taxa.tsv', 'taxon\ts1\ts2\nk__B;p__F;c__X\t1\t3\nk__B;p__F;c__Y\t2\t4\nk__B;p__A;c__Z\t7\t5\n');
  await opened(page);
  expect((await cellsOf(page, '#preview')).slice(1)).toEqual([
    ['s1', '3', '7'],
    ['s2', '7', '5'],
  ]);
});

it('reads the formats and encodings whose code is loaded on demand', async () => {
  const page = await playground.open('score');
  const content = {
    fields: [
      { name: 'côte', type: 'float64' },
      { name: 'forêt', type: 'float64' },
    ],
    blocks: [{ length: 2, lines: [2, 3], columns: [Float64Array.of(1, 3), Float64Array.of(9, 7)] }],
  };
  const files = { 'latin.csv': Buffer.from('côte,forêt\n1,9\n3,7\n', 'latin1') };
  for (const format of ['parquet', 'arrow']) {
    files[`table.${format}`] = Buffer.concat(await Array.fromAsync(writeTable(content, format)));
  }
  for (const [name, bytes] of Object.entries(files)) {
    await upload(page, name, bytes);
    await opened(page);
    expect(await textOf(page, '#file-name')).toBe(name);
    expect((await cellsOf(page, '#preview')).flat()).toEqual(['côte', 'forêt', '1', '9', '3', '7']);
  }
  await upload(page, 'packed.arrow', fixture('polars-lz4.arrow'));
  await opened(page);
  expect((await cellsOf(page, '#preview')).flat()).toContain('7.25');
});

it('shows progress on a large file, and can be cancelled', async () => {
  const page = await playground.open('score', { before: COUNT_WORKERS });
  await upload(page, 'huge.csv.gz', gzipSync(`a,b,c\n${'60,30,10\n50,30,20\n'.repeat(2_000_000)}`, { level: 1 }));
  await opened(page);
  await press(page, '#fit');
  await page.waitForFunction(() => document.querySelector('#score-progress').position > 0);
  expect(await textOf(page, '#score-step')).toMatch(/^(Reading row|Fitting) [\d,]+/);
  await press(page, '#score-cancel');
  expect(await textOf(page, '#score-status')).toBe('Cancelled.');
  expect(await page.evaluate('document.activeElement.id')).toBe('fit');
  await workersEnded(page);
  expect(await page.$('#score-results[hidden]')).not.toBeNull();
});
