import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { checkConformance } from '../../demo/benchmark/conformance.js';
import { markdownReport } from '../../demo/benchmark/report.js';
import { ORACLE_FILE, readVectors } from '../../harness/vector-files.js';
import { createEngine } from '../../src/index.js';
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

const fixtureParts = readFileSync(ORACLE_FILE, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).parts);

/** K and its number of rows. */
function fixtureCounts(largest) {
  const sizes = [...new Set(fixtureParts)].filter((parts) => parts <= largest).sort((a, b) => a - b);
  return sizes.map((size) => [`${size}`, `${fixtureParts.filter((parts) => parts === size).length}`]);
}

function rateOf(text) {
  const [, digits, unit] = text.match(/^([\d.]+)([KMB]?)/);
  return digits * { '': 1, K: 1e3, M: 1e6, B: 1e9 }[unit];
}

async function run(page, largest) {
  await page.select('#largest-parts', `${largest}`);
  await press(page, '#run-benchmark');
  await resultsOf(page, 'benchmark');
}

const dotsOf = (page, chart) => page.$$eval(`${chart} circle`, (dots) => dots.length);

it('checks and times the adapter, and copies the report', async () => {
  const page = await playground.open('benchmark');
  await run(page, 10);
  const { vendor, isFallbackAdapter } = await page.evaluate(async () => {
    const { info } = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
    return { vendor: info.vendor, isFallbackAdapter: info.isFallbackAdapter };
  });
  const device = isFallbackAdapter ? 'Software WebGPU' : 'GPU';
  const where = await textOf(page, '#benchmark-where');
  expect(where).toContain(vendor);
  expect(where.includes('not a GPU’s figures')).toBe(isFallbackAdapter);

  const [, ...checked] = await cellsOf(page, '#conformance-table');
  expect(checked.map((cells) => cells.slice(0, 3))).toEqual(fixtureCounts(10).map((cells) => [...cells, 'met']));
  for (const [, , , gpu, cpu] of checked) {
    // An error this large shows that float32 did the work.
    expect(Number(gpu)).toBeGreaterThan(1e-9);
    expect(Number(gpu)).toBeLessThanOrEqual(2e-6);
    expect(Number(cpu)).toBeLessThanOrEqual(1e-13);
  }
  // The closed form is sound at K = 2 and has lost digits by K = 10.
  expect(Number(checked[0][5])).toBeLessThan(1e-6);
  expect(Number(checked.at(-1)[5])).toBeGreaterThan(10 * checked[0][5]);

  const [header, ...rates] = await cellsOf(page, '#rate-table');
  const names = [`${device}, kernel alone`, `${device}, arrays in and out`, 'CPU, float64', `Closed form, ${device}`];
  expect(header).toEqual(['K', ...names]);
  expect(rates.map(([parts]) => parts)).toEqual(['3', '10']);
  for (const cell of rates.flatMap((cells) => cells.slice(1))) expect(rateOf(cell)).toBeGreaterThan(0);
  const [, , arrays, , closedForm] = rates[1].map(rateOf);
  const figures = await figuresOf(page, '#benchmark-figures');
  expect(figures[`All ${fixtureParts.filter((parts) => parts <= 10).length} fixture rows are within bounds`]).toBe(
    'Passed',
  );
  expect(Number(figures[`Worst error of log Z (${device})`])).toBe(Math.max(...checked.map((cells) => cells[3])));
  expect(rateOf(figures[`Rows a second at K = 10 (${device})`])).toBe(arrays);
  expect(rateOf(figures['As fast as the closed form at K = 10']) / (arrays / closedForm)).toBeCloseTo(1, 0.8);
  expect([await dotsOf(page, '#rate-chart'), await dotsOf(page, '#error-chart')]).toEqual([8, 3 * checked.length]);

  const permissions = ['clipboard-read', 'clipboard-sanitized-write'];
  await page.browserContext().overridePermissions(new URL(playground.url).origin, permissions);
  await press(page, '#copy-report');
  await page.waitForSelector('#copy-status:not(:empty)');
  const report = await page.evaluate('navigator.clipboard.readText()');
  expect(report).toContain(where);
  for (const cells of [header, ...rates, ...checked]) expect(report).toContain(`| ${cells.join(' | ')} |`);
});

it('can be cancelled, runs on the CPU without WebGPU, and fits a phone', async () => {
  const page = await playground.open('benchmark', {
    webgpu: false,
    width: 360,
    before: 'delete Navigator.prototype.clipboard',
  });
  expect(await textOf(page, '#benchmark-backend')).toMatch(/^WebGPU is not available/);
  await page.select('#largest-parts', '65536');
  await press(page, '#run-benchmark');
  await page.waitForSelector('#benchmark-progress[value]');
  await press(page, '#benchmark-cancel');
  expect(await textOf(page, '#benchmark-status')).toBe('Cancelled.');
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
  expect(await page.$('#benchmark-results[hidden]')).not.toBeNull();

  await run(page, 100);
  expect(await textOf(page, '#benchmark-where')).toMatch(/only the CPU was measured/);
  expect((await cellsOf(page, '#rate-table'))[0]).toEqual(['K', 'CPU, float64']);
  const [, ...checked] = await cellsOf(page, '#conformance-table');
  expect(checked.map((cells) => cells.slice(0, 3))).toEqual(fixtureCounts(100).map((cells) => [...cells, 'met']));
  expect(checked.at(-1).at(-1)).toBe('101 of 101');

  await press(page, '#copy-report');
  await page.waitForSelector('#report-text:not([hidden])');
  expect(await page.$eval('#report-text', (field) => field.value)).toContain('only the CPU was measured');
  await expectNoSidewaysScroll(page);
  await expectAllNamed(page);
});

it('reports a device whose answers are out of bounds', async () => {
  const cpu = await createEngine({ backend: 'cpu' });
  const faulty = {
    async evaluate(batch, outputs) {
      const results = await cpu.evaluate(batch, outputs);
      if (results.mean) results.mean[4] *= 1.0001;
      return results;
    },
  };
  const batches = readVectors(ORACLE_FILE).filter(({ parts }) => parts === 5);
  const conformance = [await checkConformance(batches, faulty, cpu)];
  const report = markdownReport({ adapter: { name: 'acme', software: false }, conformance, rates: [], notes: [] }, '');
  expect(report).toContain('Measured on your GPU, acme.');
  expect(report).toContain('- Out of bounds at K = 5: FAILED');
  expect(report).toContain('| 5 | 16 | FAILED: WebGPU mean |');
});
