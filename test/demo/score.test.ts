import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { evaluateSync } from '../../src/index.js';
import { fit, loadModel, predict } from '../../src/regression/index.js';
import { writeTable } from '../../src/table/index.js';
import {
  cellsOf,
  expectAllNamed,
  expectNoSidewaysScroll,
  figuresOf,
  press,
  resultsOf,
  textOf,
  usePlayground,
} from './support.js';

const playground = usePlayground();

const parse = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
const sum = (values) => values.reduce((a, b) => a + b);
const closed = (amounts) => amounts.map((amount) => amount / sum(amounts));
const tickedIn = (page, id) => page.$$eval(`#${id} :checked`, (boxes) => boxes.map(({ name }) => name));
const tick = (page, id, name) => press(page, `#${id} [name=${JSON.stringify(name)}]`, 'Space');
const errorOf = async (page) => (await page.waitForSelector('#score-error:not(:empty)')).evaluate((p) => p.textContent);

async function upload(page, name, contents, input = '#file') {
  writeFileSync(join(playground.scratch, name), contents);
  await (await page.$(input)).uploadFile(join(playground.scratch, name));
}

const opened = (page) => resultsOf(page, 'score', '#score-choices');

async function fitted(page) {
  await press(page, '#fit');
  await resultsOf(page, 'score');
}

async function download(page, link) {
  const session = await page.browser().target().createCDPSession();
  const downloadPath = playground.scratch;
  await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath, eventsEnabled: true });
  const begun = new Promise((resolve) => session.once('Browser.downloadWillBegin', resolve));
  const ended = new Promise((resolve) =>
    session.on('Browser.downloadProgress', ({ state }) => state !== 'inProgress' && resolve(state)),
  );
  await press(page, link);
  expect(await ended).toBe('completed');
  await session.detach();
  const name = (await begun).suggestedFilename;
  return { name, text: readFileSync(join(downloadPath, name), 'utf8') };
}

it('fits the sample on a phone without WebGPU, and hands over the scores and the model', async () => {
  const page = await playground.open('score', { webgpu: false, width: 360 });
  expect(await textOf(page, '#drop-zone')).toMatch(/Bureau of Labor\s+Statistics/);
  await press(page, '#use-sample');
  await opened(page);
  await tick(page, 'predictors', 'education_and_health_services');
  await fitted(page);

  const months = parse(readFileSync('node_modules/vega-datasets/data/us-employment.csv', 'utf8'));
  const parts = ['goods_producing', 'private_service_providing', 'government'];
  const shares = months.map((month) => closed(parts.map((part) => Number(month[part]))));
  const data = {
    parts,
    x: shares.flat(),
    predictors: { construction: months.map((month) => Number(month.construction)) },
  };
  const model = await fit(data, { reference: parts[1] });
  const { mean, logLikelihood } = await predict(model, data);

  expect(await figuresOf(page, '#score-figures')).toMatchObject({
    'Rows of 3 parts': '120',
    'Total log-likelihood': model.logLikelihood.toFixed(2),
    'Mean log-likelihood': (model.logLikelihood / 120).toFixed(4),
  });
  expect(await textOf(page, '#score-notes')).toMatch(/tighter than a CC/);
  const [, ...coefficients] = await cellsOf(page, '#coefficients');
  expect(coefficients.map((cells) => cells.slice(0, 2))).toEqual(model.coefficients.map((c) => [c.part, c.term]));
  for (const [i, { estimate, se }] of model.coefficients.entries()) {
    expect(coefficients[i][2] / estimate).toBeCloseTo(1, 2.9);
    expect(coefficients[i][3] / se).toBeCloseTo(1, 2.9);
  }
  const lowest = [...months.keys()].sort((a, b) => logLikelihood[a] - logLikelihood[b]).slice(0, 10);
  expect((await cellsOf(page, '#least-likely')).slice(1).map((cells) => cells.slice(0, 3))).toEqual(
    lowest.map((row) => [`${row + 2}`, months[row].month, logLikelihood[row].toFixed(3)]),
  );

  // The largest part has the first panel, where across and up are linear in its fitted and observed shares.
  const dots = await page.$$eval('#share-plots figure:first-child circle', (circles) =>
    circles.map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]),
  );
  const rescaled = (values) =>
    values.map((v) => (v - Math.min(...values)) / (Math.max(...values) - Math.min(...values)));
  const near = (values) => rescaled(values).map((value) => expect.closeTo(value, 3));
  expect(rescaled(dots.map(([across]) => across))).toEqual(near(months.map((_, row) => mean[3 * row + 1])));
  expect(rescaled(dots.map(([, down]) => -down))).toEqual(near(shares.map((row) => row[1])));
  expect(await page.$$eval('#ternary-plot circle', (circles) => circles.length)).toBe(240);

  const { name, text } = await download(page, '#download-scores');
  const scores = parse(text);
  expect([name, scores.length]).toEqual(['us-employment-scores.csv', 120]);
  for (const [row, month] of months.entries()) {
    expect(scores[row]).toMatchObject(month);
    expect(Number(scores[row].log_likelihood)).toBeCloseTo(logLikelihood[row], 8);
    expect(Number(scores[row].mean_government)).toBeCloseTo(mean[3 * row + 2], 8);
  }
  const saved = loadModel((await download(page, '#download-model')).text);
  expect((await predict(saved, data)).mean[0]).toBeCloseTo(mean[0], 8);
  await expectNoSidewaysScroll(page);
  await expectAllNamed(page);
});

it('takes a dropped file, whose text stays text in the page and in the download', async () => {
  const [markup, formula] = ['<img src=x onerror=alert(1)>', '=HYPERLINK(1)'];
  const file = `<i>name</i>,<b>a</b>,b\n${markup},1,0\n${formula},1,3\nplain,1,3\n`;
  const page = await playground.open('score');
  await page.$eval(
    '#drop-zone',
    (zone, text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], '<u>name.csv'));
      zone.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    file,
  );
  await opened(page);
  await press(page, '#all-parts');
  await fitted(page);

  // The mean is a half, so the fit is uniform: density 1 and variance 1/12, against the data's 1/8.
  const figures = await figuresOf(page, '#score-figures');
  expect(Math.abs(figures['Total log-likelihood'])).toBe(0);
  expect(figures['Their spread, against the CC’s']).toBe(`${Math.sqrt(12 / 8).toFixed(1)}×`);
  expect(await textOf(page, '#file-name')).toBe('<u>name.csv');
  expect((await cellsOf(page, '#least-likely')).map(([, label]) => label).sort()).toEqual(
    ['<i>name</i>', markup, formula, 'plain'].sort(),
  );
  expect(await textOf(page, '#share-plots')).toContain('<b>a</b>');
  expect(await page.$$('#score-part :is(img, b, u, th i)')).toEqual([]);
  const scores = parse((await download(page, '#download-scores')).text);
  expect(scores.map((row) => row['<i>name</i>'])).toEqual([markup, `'${formula}`, 'plain']);
});

it('says in words what is wrong, and can leave bad rows out', async () => {
  const page = await playground.open('score');
  await upload(page, 'empty.csv', '');
  expect(await errorOf(page)).toMatch(/^empty\.csv: .*empty/);

  await upload(page, 'soil.csv', 'a;b;c;flat\n0,5;0,5;0;1\n0,1;oops;0,1;1\n0,2;0,1;0,7;1\n0,2;0,6;0,2;1\n');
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

  await tick(page, 'predictors', 'flat');
  await fitted(page);
  expect(await textOf(page, '#score-notes')).toMatch(/1 invalid row/);
  // With no predictor, the fitted shares are the average ones, and the logits are the intercepts.
  const scores = parse((await download(page, '#download-scores')).text);
  expect(scores.map(({ mean_b }) => mean_b && Number(mean_b.replace(',', '.')).toFixed(6))).toEqual([
    '0.400000',
    '',
    '0.400000',
    '0.400000',
  ]);
  const [a, c] = (await cellsOf(page, '#coefficients')).slice(1).map((cells) => Number(cells[2]));
  const [lowest] = evaluateSync({ parts: 3, eta: [a, 0, c], x: [0.2, 0.1, 0.7] }, ['logLikelihood']).logLikelihood;
  expect((await cellsOf(page, '#least-likely'))[1]).toEqual(['4', lowest.toFixed(3), 'c', '70.0%', '30.0%']);
});

it('reads parts as rows, with predictors from a second file', async () => {
  const page = await playground.open('score');
  await upload(page, 'taxa.tsv', 'taxon\ts1\ts2\ts3\ts4\nt1\t1\t3\t5\t9\nt2\t9\t7\t5\t1\n');
  await opened(page);
  await press(page, 'summary');
  await press(page, '#transpose', 'Space');
  await opened(page);
  await upload(page, 'samples.csv', 'sample,site\ns4,2\ns3,2\ns2,1\ns1,1\n', '#metadata');
  await opened(page);
  await press(page, '#all-parts');
  await tick(page, 'predictors', 'site');
  await tick(page, 'categorical', 'site');
  expect(await tickedIn(page, 'parts')).toEqual(['t1', 't2']);
  await fitted(page);
  expect((await cellsOf(page, '#coefficients')).slice(1).map(([, term]) => term)).toEqual(['intercept', 'site=2']);
  const scores = parse((await download(page, '#download-scores')).text);
  expect(scores.map(({ mean_t1 }) => Number(mean_t1).toFixed(6))).toEqual(
    [0.2, 0.2, 0.7, 0.7].map((m) => m.toFixed(6)),
  );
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
    const pieces = [];
    for await (const piece of writeTable(content, format)) pieces.push(piece);
    files[`table.${format}`] = Buffer.concat(pieces);
  }
  for (const [name, bytes] of Object.entries(files)) {
    await upload(page, name, bytes);
    await opened(page);
    expect(await textOf(page, '#file-name')).toBe(name);
    expect((await cellsOf(page, '#preview')).flat()).toEqual(['côte', 'forêt', '1', '9', '3', '7']);
  }
});

it('shows progress on a large file, can be cancelled, and counts rows across blocks', async () => {
  const rows = (count) => '60,30,10\n50,30,20\n'.repeat(count / 2);
  const page = await playground.open('score');
  await upload(page, 'huge.csv.gz', gzipSync(`a,b,c\n${rows(4_000_000)}`, { level: 1 }));
  await opened(page);
  expect(await tickedIn(page, 'parts')).toEqual(['a', 'b', 'c']);
  await press(page, '#fit');
  await page.waitForFunction(() => document.querySelector('#score-progress').position > 0);
  expect(await textOf(page, '#score-step')).toMatch(/^(Reading row|Fitting) [\d,]+/);
  await press(page, '#score-cancel');
  expect(await textOf(page, '#score-status')).toBe('Cancelled.');
  expect(await page.evaluate('document.activeElement.id')).toBe('fit');
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
  expect(await page.$('#score-results[hidden]')).not.toBeNull();

  const padded = (text) => text.replaceAll('\n', `,${'x'.repeat(100)}\n`);
  await upload(page, 'large.csv', padded(`a,b,c\n${rows(29_000)}0,0,100\n${rows(1000)}`));
  await opened(page);
  await fitted(page);
  expect((await figuresOf(page, '#score-figures'))['Rows of 3 parts']).toBe('30,001');
  expect((await cellsOf(page, '#least-likely'))[1][0]).toBe('29,002');
  expect(await textOf(page, '#plots-note')).toMatch(/show 1,\d+ evenly spaced rows/);
});
