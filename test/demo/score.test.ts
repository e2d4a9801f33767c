// What Score shows and hands over after a fit.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { SAMPLE } from '../../demo/score/files.js';
import { fit, loadModel, outliers, predict } from '../../src/regression/index.js';
import { drop, errorOf, filesOf, fill, fitted, opened, parse, rowsOf, tick } from './score-support.js';
import { expectAllNamed, expectNoSidewaysScroll, figuresOf, press, textOf, usePlayground } from './support.js';

const playground = usePlayground();
const { upload, download } = filesOf(playground);

const sum = (values) => values.reduce((a, b) => a + b);
const closed = (amounts) => amounts.map((amount) => amount / sum(amounts));
const linesOf = (count, line) => Array.from({ length: count }, (_, row) => `${line(row)}\n`).join('');

/** A figure in the page has three digits. */
function expectShown(text, value) {
  expect(Math.abs(Number.parseFloat(text) / value - 1)).toBeLessThan(0.0051);
}

/** The words that lie on more than one line, and the cells that are not wholly on the screen. */
const faultsOfLayout = (page) =>
  page.$eval('#score-results', (results) => {
    const texts = document.createTreeWalker(results, NodeFilter.SHOW_TEXT);
    const broken = [];
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/\p{L}+/gu)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        if (new Set(Array.from(range.getClientRects(), ({ top }) => top)).size > 1) broken.push(word);
      }
    }
    const outside = [...results.querySelectorAll('td')].filter(
      (cell) => cell.getBoundingClientRect().right > innerWidth,
    );
    return [...broken, ...outside.map(({ textContent }) => textContent)];
  });

it('fits the sample on a phone without WebGPU, as the library does', async () => {
  const page = await playground.open('score', { webgpu: false, width: 360 });
  expect(await textOf(page, '#drop-zone')).toMatch(/Bureau of Labor\s+Statistics/);
  await press(page, '#use-sample');
  await opened(page);
  expect(await textOf(page, '#reading-notes')).toBe(SAMPLE.note);
  await fitted(page);

  const months = parse(readFileSync('node_modules/vega-datasets/data/us-employment.csv', 'utf8'));
  const { parts } = SAMPLE;
  const shares = months.map((month) => closed(parts.map((part) => Number(month[part]))));
  const data = { parts, x: shares.flat(), predictors: { month: months.map(({ month }) => month) } };
  const largest = parts.indexOf('trade_transportation_utilties');
  const model = await fit(data, { reference: parts[largest] });
  const { mean, logLikelihood } = await predict(model, data);
  const { score, part } = await outliers(model, data);

  expect(await page.$$eval('#score-results h2', (all) => all.slice(0, 3).map((h2) => h2.textContent))).toEqual([
    'The fit',
    'Effects',
    'The most unusual rows',
  ]);
  expect(await textOf(page, '#fit-summary')).toBe('us-employment.csv: 120 rows, with 11 parts, fitted on month.');
  expect(await figuresOf(page, '#tests')).toEqual({ 'Does month change the shares at all?': 'p < 0.001' });
  const effects = await rowsOf(page, 'effects');
  expect(effects.map((cells) => cells.slice(0, 2))).toEqual(model.effects.map((e) => [e.part, 'month (per year)']));
  for (const [i, { estimate, lower, upper }] of model.effects.entries()) {
    const shown = [effects[i][2], ...effects[i][3].split(' to ')];
    for (const [k, value] of [estimate, lower, upper].entries()) expectShown(shown[k], 100 * 365.25 * value);
  }
  const coefficients = await rowsOf(page, 'coefficients');
  for (const [i, { part, term, estimate, adjustedSe }] of model.coefficients.entries()) {
    expect(coefficients[i].slice(0, 2)).toEqual([part, term]);
    expectShown(coefficients[i][2], estimate);
    expectShown(coefficients[i][3], adjustedSe);
  }
  const mostUnusual = [...months.keys()].sort((a, b) => score[b] - score[a]).slice(0, 10);
  expect((await rowsOf(page, 'unusual')).map((cells) => [cells[0], cells[1], cells[3]])).toEqual(
    mostUnusual.map((row) => [`line ${row + 2}, "${months[row].month}"`, score[row].toPrecision(3), parts[part[row]]]),
  );

  // The largest part has the first panel, where across and up are linear in its fitted and observed shares.
  const dots = await page.$$eval('#share-plots figure:first-child circle', (circles) =>
    circles.map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]),
  );
  const rescaled = (values) =>
    values.map((v) => (v - Math.min(...values)) / (Math.max(...values) - Math.min(...values)));
  const near = (values) => rescaled(values).map((value) => expect.closeTo(value, 3));
  expect(rescaled(dots.map(([across]) => across))).toEqual(near(months.map((_, row) => mean[11 * row + largest])));
  expect(rescaled(dots.map(([, down]) => -down))).toEqual(near(shares.map((row) => row[largest])));
  expect(await page.$$eval('#ternary-plot circle', (circles) => circles.length)).toBe(240);
  expect(await page.$$eval('#effects-plot circle', (circles) => circles.length)).toBe(11);

  const scores = parse(await download(page, 'us-employment-scores.csv'));
  expect(scores).toMatchObject(months);
  for (const row of months.keys()) {
    expect(Number(scores[row].log_likelihood)).toBeCloseTo(logLikelihood[row], 7);
    expect(Number(scores[row].outlier_score)).toBeCloseTo(score[row], 5);
    expect(Number(scores[row].mean_government)).toBeCloseTo(mean[11 * row + 10], 8);
  }
  const savedEffects = parse(await download(page, 'us-employment-effects.csv'));
  expectShown(savedEffects[0].estimate, model.effects[0].estimate);
  const saved = loadModel(await download(page, 'us-employment-model.json'));
  expect((await predict(saved, data)).mean[0]).toBeCloseTo(mean[0], 8);

  await press(page, '#coefficients-card summary');
  expect(await faultsOfLayout(page)).toEqual([]);
  await expectNoSidewaysScroll(page);
  await expectAllNamed(page);
});

it('fits with clusters, the logit link, a formula and the largest parts, and states them', async () => {
  const rows = Array.from({ length: 36 }, (_, row) => ({
    site: `s${row % 9}`,
    group: row % 9 < 4 ? 'old' : 'young',
    depth: 1 + ((row * 7) % 11),
    amounts: [60 + 3 * (row % 9) + (row % 5), 30 + ((row * 5) % 7), 1 + (row % 3), 2],
  }));
  const page = await playground.open('score');
  const text = linesOf(36, (row) => Object.values(rows[row]).join());
  await upload(page, 'soil.csv', `site,group,depth,a,b,c,d\n${text}`);
  await opened(page);
  await press(page, '#all-parts');
  await tick(page, 'parts', 'depth');
  await page.select('#cluster', '0');
  await page.select('#link', 'logit');
  await fill(page, '#top', '2');
  await fill(page, '#formula', 'group + log(depth - 1)');
  await press(page, '#fit');
  expect(await errorOf(page)).toMatch(/^soil\.csv: line 2: the column "depth" is 1, for which/);
  await fill(page, '#formula', 'Group + log(depth)');
  await fitted(page);

  const columnOf = (name) => rows.map((row) => row[name]);
  const model = await fit(
    {
      parts: ['a', 'b', 'other'],
      x: rows.flatMap(({ amounts: [a, b, c, d] }) => [a, b, c + d]),
      predictors: { Group: columnOf('group'), depth: columnOf('depth') },
      clusters: columnOf('site'),
    },
    { close: true, link: 'logit', formula: 'Group + log(depth)', reference: 'a' },
  );
  const coefficients = parse(await download(page, 'soil-coefficients.csv'));
  expect(coefficients.map(({ part, term, estimate, se }) => [part, term, Number(estimate), Number(se)])).toEqual(
    model.coefficients.map((c) => [c.part, c.term, expect.closeTo(c.estimate, 8), expect.closeTo(c.se, 8)]),
  );
  expect(await textOf(page, '#fit-summary')).toBe(
    'soil.csv: 36 rows in 9 clusters, with 3 parts, fitted on Group and depth. Clusters: site. Link: Logit. Largest parts: 2. Formula: Group + log(depth).',
  );
  expect(await textOf(page, '#baselines')).toBe('The baseline of Group is old.');
});

it('keeps the text of a file as text, in the page and in the download', async () => {
  const [markup, formula] = ['<img src=x onerror=alert(1)>', '=HYPERLINK(1)'];
  const page = await playground.open('score');
  await drop(page, { 'name.csv': `<i>name</i>,<b>a</b>,b\n${markup},1,0\n${formula},1,3\nplain,1,2\nlast,2,3\n` });
  await opened(page);
  await press(page, '#all-parts');
  await fitted(page);
  expect((await rowsOf(page, 'unusual')).map(([name]) => name)).toContain(`line 2, "${markup}"`);
  expect(await textOf(page, '#share-plots')).toContain('<b>a</b>');
  expect(await page.$$('#score-part :is(img, b, u, th i)')).toEqual([]);
  const scores = parse(await download(page, 'name-scores.csv'));
  expect(scores.map((row) => row['<i>name</i>'])).toEqual([markup, `'${formula}`, 'plain', 'last']);

  await drop(page, { '<u>name.csv': 'a,b\n1,2\n' });
  await opened(page);
  expect(await textOf(page, '#file-name')).toBe('<u>name.csv');
});

it('plots both of two groups that alternate, and names rows by the lines of the file', async () => {
  const rowOf = (row) =>
    row === 2000 ? 'x,1,1,98' : `${row % 2 ? 'y,20' : 'x,70'},${20 + (row % 7)},${9 + (row % 5)}`;
  const page = await playground.open('score');
  // A stride of 2 would fit so many rows into the plots. The padding spreads them over several blocks.
  const text = linesOf(4000, (row) => `${rowOf(row)},${'n'.repeat(600)}`);
  await upload(page, 'groups.csv', `A title\n\ngroup,a,b,c,remark\n${text}`);
  await opened(page);
  await tick(page, 'predictors', 'group');
  await fitted(page);
  const across = await page.$$eval('#share-plots figure:first-child circle', (all) =>
    all.map((dot) => dot.getAttribute('cx')),
  );
  const counts = Object.values(Object.groupBy(across, (place) => place)).map(({ length }) => length);
  expect([counts.length, sum(counts)]).toEqual([2, 2000]);
  expect(Math.min(...counts)).toBeGreaterThan(900);
  expect(await textOf(page, '#plots-note')).toContain('2,000 rows from all over the table');
  expect((await rowsOf(page, 'unusual'))[0][0]).toMatch(/^line 2004\b/);
});

it.each([
  ['its parts', 'a;b;depth\n0,5;0,5;1\n0,1;0,9;2\n0,2;0,8;3\n0,7;0,3;4\n'],
  ['a predictor', 'a;b;depth\n5;5;1,5\n1;9;2,5\n2;8;3\n7;3;4\n'],
])('writes decimal commas and semicolons for a file that has them in %s', async (_, text) => {
  const page = await playground.open('score');
  await upload(page, 'commas.csv', text);
  await opened(page);
  await press(page, '#all-parts');
  await tick(page, 'predictors', 'depth');
  await fitted(page);
  for (const name of ['scores', 'effects', 'coefficients']) {
    const saved = await download(page, `commas-${name}.csv`);
    expect(saved).toMatch(/;-?\d+,\d{6}/);
    expect(saved).not.toContain('.');
  }
});

it('reaches every bad row and every coefficient', async () => {
  const parts = Array.from({ length: 52 }, (_, part) => `p${part}`);
  const good = linesOf(40, (row) => `g${row % 10},${parts.map((_, part) => 1 + ((row * part + row) % 13))}`);
  const bad = linesOf(12, () => `g0,${parts.map((_, part) => (part === 1 ? -1 : 1))}`);
  const page = await playground.open('score');
  await upload(page, 'wide.csv', `group,${parts}\n${good}${bad}`);
  await opened(page);
  await press(page, '#all-parts');
  await tick(page, 'predictors', 'group');
  await press(page, '#skip-invalid', 'Space');
  await fitted(page);

  expect(await textOf(page, '#score-notes')).toContain('Bad rows left out: 12.');
  const firstPage = await rowsOf(page, 'bad-rows');
  await press(page, '#bad-rows [name=next]');
  const lines = [...firstPage, ...(await rowsOf(page, 'bad-rows'))].map(
    ([text]) => text.match(/line (\d+), column "p1"/)[1],
  );
  expect(lines).toEqual(Array.from({ length: 12 }, (_, i) => `${42 + i}`));
  const scores = parse(await download(page, 'wide-scores.csv'));
  expect(scores.map(({ mean_p0 }) => mean_p0 !== '')).toEqual(Array.from({ length: 52 }, (_, row) => row < 40));

  const all = parse(await download(page, 'wide-coefficients.csv')).map(({ part, term }) => [part, term]);
  await press(page, '#coefficients-card summary');
  for (let turn = 0; turn < 20; turn++) await press(page, '#coefficients [name=next]');
  expect(await textOf(page, '#coefficients [role=status]')).toBe('501 to 510 of 510');
  expect((await rowsOf(page, 'coefficients')).map((cells) => cells.slice(0, 2))).toEqual(all.slice(500));
  await page.type('#coefficients input', 'g9 P50');
  expect((await rowsOf(page, 'coefficients')).map((cells) => cells.slice(0, 2))).toEqual([['p50', 'group=g9']]);
});
