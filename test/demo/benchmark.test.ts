import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { expect, it } from 'vitest';
import { checkConformance } from '../../demo/benchmark/conformance.js';
import { headlines, markdownReport } from '../../demo/benchmark/report.js';
import { ORACLE_FILE, readVectors } from '../../harness/vector-files.js';
import { createEngine } from '../../src/index.js';
import { ALL_TESTS } from '../support/sizes.js';
import {
  COUNT_WORKERS,
  cellsOf,
  expectAllNamed,
  expectNoSidewaysScroll,
  figuresOf,
  goToSlowPart,
  onlyInChrome,
  press,
  resultsOf,
  textOf,
  usePlayground,
  workersEnded,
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

const ON_CPU = ['CPU, float32', 'CPU, float64', 'Closed form, CPU'];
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
  expect(where).not.toMatch(/was not timed|only one thread/);
  expect(where.includes('not a GPU’s figures')).toBe(isFallbackAdapter);

  const [, ...checked] = await cellsOf(page, '#conformance-table');
  expect(checked.map((cells) => cells.slice(0, 3))).toEqual(fixtureCounts(10).map((cells) => [...cells, 'met']));
  const inFloat32 = checked.flatMap((cells) => cells.slice(3, 5)).map(Number);
  // An error this large shows that float32 did the work.
  expect(Math.min(...inFloat32)).toBeGreaterThan(1e-9);
  expect(Math.max(...inFloat32)).toBeLessThanOrEqual(2e-6);
  expect(Math.max(...checked.map((cells) => cells[5]))).toBeLessThanOrEqual(1e-13);
  // The closed form is sound at K = 2 and has lost digits by K = 10.
  expect(Number(checked[0][6])).toBeLessThan(1e-6);
  expect(Number(checked.at(-1)[6])).toBeGreaterThan(10 * checked[0][6]);
  expect(checked.at(-1).at(-1)).toBe('33 of 101');
  expect(await textOf(page, '#error-rules')).toContain('undivided, is off by more than 0.001');

  const [header, ...rates] = await cellsOf(page, '#rate-table');
  const names = [`${device}, kernel alone`, `${device}, arrays in and out`, `Closed form, ${device}`, ...ON_CPU];
  expect(header).toEqual(['K', ...names]);
  expect(rates.map(([parts]) => parts)).toEqual(['3', '10']);
  for (const cell of rates.flatMap((cells) => cells.slice(1))) expect(rateOf(cell)).toBeGreaterThan(0);
  const [, , arrays, closedForm, cpuFloat32] = rates[1].map(rateOf);
  const figures = await figuresOf(page, '#benchmark-figures');
  expect(figures[`All ${fixtureParts.filter((parts) => parts <= 10).length} fixture rows are within bounds`]).toBe(
    'Passed',
  );
  expect(Number(figures['Worst error of log Z in float32'])).toBe(Math.max(...inFloat32));
  expect(rateOf(figures['Rows of 10 parts a second (CPU)'])).toBe(cpuFloat32);
  expect(rateOf(figures[`Rows of 10 parts a second (${device})`])).toBe(arrays);
  const form = rates[1][3].split(', ')[1];
  const ratio = rateOf(figures[`As fast as the closed form at its fastest (${device}, ${form})`]);
  expect(ratio / (arrays / closedForm)).toBeCloseTo(1, 0.8);
  expect([await dotsOf(page, '#rate-chart'), await dotsOf(page, '#error-chart')]).toEqual([
    2 * names.length,
    4 * checked.length,
  ]);

  await page.evaluate('navigator.clipboard.writeText = async (text) => { window.copied = text; }');
  await press(page, '#copy-report');
  await page.waitForSelector('#copy-status:not(:empty)');
  const report = await page.evaluate('copied');
  expect(report).toContain(where);
  for (const cells of [header, ...rates, ...checked]) expect(report).toContain(`| ${cells.join(' | ')} |`);
});

it.runIf(ALL_TESTS)('can be cancelled, runs on the CPU without WebGPU, and fits a phone', async () => {
  const page = await playground.open('benchmark', {
    webgpu: false,
    width: 360,
    before: `${COUNT_WORKERS} delete Navigator.prototype.clipboard;`,
  });
  expect(await textOf(page, '#benchmark-backend')).toMatch(/^WebGPU is not available/);
  await page.select('#largest-parts', '65536');
  await press(page, '#run-benchmark');
  await page.waitForSelector('#benchmark-progress[value]');
  await press(page, '#benchmark-cancel');
  expect(await textOf(page, '#benchmark-status')).toBe('Cancelled.');
  await workersEnded(page);
  expect(await page.$('#benchmark-results[hidden]')).not.toBeNull();

  await run(page, 100);
  expect(await textOf(page, '#benchmark-where')).toMatch(/only the CPU was measured/);
  expect((await cellsOf(page, '#rate-table'))[0]).toEqual(['K', ...ON_CPU]);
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
  const conformance = [await checkConformance(batches, { gpu: faulty, cpuFloat32: cpu, cpuFloat64: cpu })];
  const report = markdownReport({ adapter: { name: 'acme', software: false }, conformance, rates: [], notes: [] }, '');
  expect(report).toContain('Measured on your GPU, acme.');
  expect(report).toContain('- Out of bounds at K = 5: FAILED');
  expect(report).toContain('| 5 | 16 | FAILED: WebGPU mean |');
});

it('compares with the fastest form of the closed form, and names it', () => {
  const rate = (contender, form, rowsPerSecond) => ({ contender, form, parts: 10, rowsPerSecond });
  const rates = [
    rate('arrays', undefined, 1700),
    rate('closedFormGpu', 'automatic gradient', 100),
    rate('closedFormGpu', 'unrolled', 212),
  ];
  expect(headlines({ adapter: { name: 'acme', software: false }, conformance: [], rates }).at(-1)).toEqual([
    '8.0×',
    'As fast as the closed form at its fastest (GPU, unrolled)',
  ]);
});

it('starts on a click that came before its script had loaded', async () => {
  const page = await playground.open('score', { webgpu: false });
  const release = await goToSlowPart(page, 'benchmark');
  await page.click('#run-benchmark');
  await release();
  await page.waitForSelector('#benchmark-part[aria-busy=false]');
  expect(await page.$eval('#benchmark-running', ({ hidden }) => hidden)).toBe(false);
});

it('lets the CPU engine run WebAssembly in workers of its own', async (context) => {
  onlyInChrome(context, 'run code in a worker');
  if (availableParallelism() < 2) context.skip('With one core, the engine starts no worker.');
  const page = await playground.open('benchmark', { webgpu: false });
  const enginesWorker = new Promise((resolve) => {
    page.on('workercreated', async (worker) => {
      if ((await worker.evaluate('name').catch(String)) === 'continuous-categorical') resolve(worker);
    });
  });
  await press(page, '#run-benchmark');
  const emptyModule = 'Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)';
  const compiled = await (await enginesWorker).evaluate(`WebAssembly.compile(${emptyModule}).then(() => 'compiled')`);
  expect(compiled).toBe('compiled');
});
