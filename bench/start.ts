// npm start
import { openModule } from '../harness/browser.js';
import type * as FirstRun from './first-run.js';
import { adapterLine, showError, table, threeDigits } from './report.js';

const ROWS = 2_000_000;
const PARTS = 10;

const { remote, close } = await openModule<typeof FirstRun>('bench/first-run.ts');
try {
  console.log(`Scoring ${threeDigits(ROWS)} λ vectors of ${PARTS} parts in headless Chrome.`);
  const { adapter, gpu, cpu, referenceSeconds } = await remote.compareBackends(ROWS, PARTS);
  console.log(`${adapterLine(adapter)}\n`);
  const rate = (seconds: number): string => threeDigits(ROWS / seconds);
  const rows = [
    ['GPU, float32', rate(gpu.seconds), showError(gpu.largestDifference)],
    ['CPU, float32, all cores', rate(cpu.seconds), showError(cpu.largestDifference)],
    ['Reference: CPU, float64, one thread', rate(referenceSeconds), ''],
  ];
  console.log(table(['Log-likelihood', 'Rows a second', 'Largest relative difference'], rows));
} finally {
  await close();
}
