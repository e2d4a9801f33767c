// The results in words and tables, for the page and for the clipboard alike.
import { showCount, showNumber, showRate } from '../ui/format.js';
import { describeAdapter } from '../ui/gpu.js';
import type { BenchmarkResult, Conformance, Contender, Rate } from './types.js';

export interface TextTable {
  header: string[];
  rows: string[][];
}

/** A software adapter is never called a GPU. */
export function deviceName({ adapter }: BenchmarkResult): string {
  return adapter?.software ? 'Software WebGPU' : 'GPU';
}

/** Of those that ran, in the order in which they are shown. */
export function contenderLabels(result: BenchmarkResult): [Contender, string][] {
  const device = deviceName(result);
  const labels: [Contender, string][] = [
    ['kernel', `${device}, kernel alone`],
    ['arrays', `${device}, arrays in and out`],
    ['cpu', 'CPU, float64'],
    ['closedForm', `Closed form, ${device}`],
  ];
  return labels.filter(([name]) => result.rates.some(({ contender }) => contender === name));
}

export function rateOf({ rates }: BenchmarkResult, contender: Contender, parts: number): Rate | undefined {
  return rates.find((rate) => rate.contender === contender && rate.parts === parts);
}

export function timedParts({ rates }: BenchmarkResult): number[] {
  return [...new Set(rates.map(({ parts }) => parts))];
}

export function failuresOf({ gpu, cpu }: Conformance): string[] {
  return [...(gpu?.failed.map((name) => `WebGPU ${name}`) ?? []), ...cpu.failed.map((name) => `CPU ${name}`)];
}

export function showError(error: number): string {
  return error === Infinity ? 'no number' : error.toExponential(1);
}

export function whereItRan({ adapter }: BenchmarkResult): string {
  if (!adapter) return 'WebGPU is not available here, so only the CPU was measured.';
  return `Measured on ${describeAdapter(adapter)}.${adapter.software ? ' These are not a GPU’s figures.' : ''}`;
}

export function rateTable(result: BenchmarkResult): TextTable {
  const labels = contenderLabels(result);
  const show = (rate: Rate | undefined): string =>
    rate ? `${showRate(rate.rowsPerSecond)} ±${Math.round(50 * rate.spread)}%` : '';
  return {
    header: ['K', ...labels.map(([, label]) => label)],
    rows: timedParts(result).map((parts) => [
      showCount(parts),
      ...labels.map(([contender]) => show(rateOf(result, contender, parts))),
    ]),
  };
}

export function conformanceTable(result: BenchmarkResult): TextTable {
  const device = result.adapter ? [`${deviceName(result)}, worst`] : [];
  return {
    header: ['K', 'Rows', 'Bounds', ...device, 'CPU, worst', 'Closed form, median', 'Closed form is wrong on'],
    rows: result.conformance.map((entry) => {
      const { parts, rows, gpu, cpu, closedForm } = entry;
      const failures = failuresOf(entry);
      return [
        showCount(parts),
        showCount(rows),
        failures.length === 0 ? 'met' : `FAILED: ${failures.join(', ')}`,
        ...(gpu ? [showError(gpu.error)] : []),
        showError(cpu.error),
        closedForm ? showError(closedForm.medianError) : '',
        closedForm ? `${closedForm.wrong} of ${closedForm.rows}` : '',
      ];
    }),
  };
}

/** A figure and what it is. */
export function headlines(result: BenchmarkResult): [string, string][] {
  const { conformance, adapter } = result;
  const failed = conformance.filter((entry) => failuresOf(entry).length > 0);
  const rows = conformance.reduce((sum, entry) => sum + entry.rows, 0);
  const worst = Math.max(...conformance.map(({ gpu, cpu }) => (gpu ?? cpu).error));
  const [device, contender] = adapter ? [deviceName(result), 'arrays' as const] : ['CPU', 'cpu' as const];
  const [ours, rival] = [contender, 'closedForm' as const].map((name) => rateOf(result, name, 10)?.rowsPerSecond);
  const lines: [string, string][] = [
    failed.length === 0
      ? ['Passed', `All ${showCount(rows)} fixture rows are within bounds`]
      : ['FAILED', `Out of bounds at K = ${failed.map(({ parts }) => parts).join(', ')}`],
    [showError(worst), `Worst error of log Z (${device})`],
  ];
  if (ours) lines.push([showRate(ours), `Rows a second at K = 10 (${device})`]);
  if (ours && rival) lines.push([`${showNumber(ours / rival, 2)}×`, 'As fast as the closed form at K = 10']);
  return lines;
}

function markdownOf({ header, rows }: TextTable): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function markdownReport(result: BenchmarkResult, browser: string): string {
  return [
    '# continuous-categorical benchmark',
    [whereItRan(result), ...result.notes].join(' '),
    `Browser: ${browser}`,
    headlines(result)
      .map(([figure, meaning]) => `- ${meaning}: ${figure}`)
      .join('\n'),
    '## Rows a second, for log Z and its gradient',
    markdownOf(rateTable(result)),
    '## Conformance, and the error of log Z',
    `${markdownOf(conformanceTable(result))}\n`,
  ].join('\n\n');
}
