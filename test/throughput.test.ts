// Short runs of the benchmark. They assert on results, never on time.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { COPY_VARIANTS } from '../bench/copy-kernel.js';
import { adapterLine, figureTables } from '../bench/report.js';
import { tune } from '../bench/tune.js';
import { boundOf } from '../harness/errors.js';
import { ORACLE_FILE } from '../harness/vector-files.js';
import { onGpuHost } from './support/hosts.js';
import { ALL_TESTS } from './support/sizes.js';

const page = onGpuHost('test/page/bench.ts');
const folder = mkdtempSync(join(tmpdir(), 'cc-bench-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('a short run gives right results, and prints its rates', async () => {
  const settings = { parts: [5], values: 2 ** 18, comparedValues: 2 ** 18, rounds: 1, sampleMs: 1 };
  const { figures, checks } = await page.measure('throughput', settings);
  const adapter = await page.describeDevice();
  process.stdout.write(`\n${adapterLine(adapter)}\n${figureTables(figures)[0]}\n\n`);
  const errorOf = (name) => figures.find(({ row }) => row === name).value;
  expect(errorOf('GPU: log Z')).toBeLessThanOrEqual(boundOf('logNormalizer', 5, 'float32'));
  expect(errorOf('GPU: gradient')).toBeLessThanOrEqual(boundOf('logNormalizerGradient', 5, 'float32'));
  expect(checks.map(({ name }) => name)).toEqual(adapter.software ? [] : ['Kernel ÷ copy kernel']);
});

it.runIf(ALL_TESTS).each(['layouts', 'classification'])(
  'the contenders of the section %s agree, and are compared',
  async (section) => {
    const settings = { parts: [3], values: 2 ** 12, comparedValues: 2 ** 12, rounds: 1, sampleMs: 1 };
    const { checks } = await page.measure(section, settings);
    expect(checks.map(({ value }) => value > 0)).toEqual([true]);
  },
);

it('every variant of the copy kernel moves all the bytes', async () => {
  expect(await page.copyByEachVariant()).toEqual(COPY_VARIANTS.map(() => true));
});

it.runIf(ALL_TESTS).each([
  ['passes on right vectors', 0, true],
  ['fails on a vector that is off by 1e-4', 1e-4, false],
])('tuning %s', async (_, shift, passes) => {
  const line = JSON.parse(readFileSync(ORACLE_FILE, 'utf8').split('\n')[0]);
  const text = JSON.stringify({ ...line, logAboveTop: line.logAboveTop + shift });
  const options = { parts: [2], values: 2 ** 15, rounds: 1, json: join(folder, 'tuning.json') };
  expect(await tune(page, options, [text])).toBe(passes);
});
