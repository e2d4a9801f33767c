// The results in words and tables, for the page and for the clipboard alike.
import { WRONG_BY } from '../../harness/published-sum.js';
import { showCount, showNumber, showRate } from '../ui/format.js';
import { describeAdapter } from '../ui/gpu.js';
import type { BenchmarkResult, Conformance, Contender, Rate } from './types.js';

const HEADLINE_PARTS = 10;

export const ERROR_RULES = [
  'The errors shown are those of log Z, divided by the largest of 1, |log Z| and the size of the top logit.',
  `The closed form counts as wrong on a row where its log Z, undivided, is off by more than ${WRONG_BY} or is no number.`,
].join(' ');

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
    ['closedFormGpu', `Closed form, ${device}`],
    ['cpuFloat32', 'CPU, float32'],
    ['cpuFloat64', 'CPU, float64'],
    ['closedFormCpu', 'Closed form, CPU'],
  ];
  return labels.filter(([name]) => result.rates.some(({ contender }) => contender === name));
}

/** Where a contender was timed in several forms, this is the fastest. */
export function rateOf({ rates }: BenchmarkResult, contender: Contender, parts: number): Rate | undefined {
  const forms = rates.filter((rate) => rate.contender === contender && rate.parts === parts);
  return forms.sort((a, b) => b.rowsPerSecond - a.rowsPerSecond)[0];
}

export function timedParts({ rates }: BenchmarkResult): number[] {
  return [...new Set(rates.map(({ parts }) => parts))];
}

export function failuresOf({ gpu, cpuFloat32, cpuFloat64 }: Conformance): string[] {
  const verdicts = { WebGPU: gpu, 'CPU float32': cpuFloat32, 'CPU float64': cpuFloat64 };
  return Object.entries(verdicts).flatMap(
    ([where, verdict]) => verdict?.failed.map((name) => `${where} ${name}`) ?? [],
  );
}

export function showError(error: number): string {
  return error === Infinity ? 'no number' : error.toExponential(1);
}

export function whereItRan({ adapter, cores }: BenchmarkResult): string {
  const cpu = `The CPU has ${cores} ${cores === 1 ? 'core' : 'cores'}.`;
  const byDefault = 'Without a hardware GPU, the library’s default is the CPU in float32.';
  if (!adapter) return `WebGPU is not available here, so only the CPU was measured. ${cpu} ${byDefault}`;
  const measured = `Measured on ${describeAdapter(adapter)}.`;
  return adapter.software ? `${measured} These are not a GPU’s figures. ${cpu} ${byDefault}` : `${measured} ${cpu}`;
}

export function rateTable(result: BenchmarkResult): TextTable {
  const labels = contenderLabels(result);
  const show = (rate: Rate | undefined): string =>
    rate ? `${showRate(rate.rowsPerSecond)} ±${Math.round(50 * rate.spread)}%${rate.form ? `, ${rate.form}` : ''}` : '';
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
    header: [
      'K',
      'Rows',
      'Bounds',
      ...device,
      'CPU float32, worst',
      'CPU float64, worst',
      'Closed form, median',
      'Closed form is wrong on',
    ],
    rows: result.conformance.map((entry) => {
      const { parts, rows, gpu, cpuFloat32, cpuFloat64, closedForm } = entry;
      const failures = failuresOf(entry);
      return [
        showCount(parts),
        showCount(rows),
        failures.length === 0 ? 'met' : `FAILED: ${failures.join(', ')}`,
        ...(gpu ? [showError(gpu.error)] : []),
        showError(cpuFloat32.error),
        showError(cpuFloat64.error),
        closedForm ? showError(closedForm.medianError) : '',
        closedForm ? `${closedForm.wrong} of ${closedForm.rows}` : '',
      ];
    }),
  };
}

function speedHeadlines(result: BenchmarkResult, where: string, own: Contender, rival: Contender): [string, string][] {
  const [ours, theirs] = [own, rival].map((contender) => rateOf(result, contender, HEADLINE_PARTS));
  if (!ours) return [];
  const rate: [string, string] = [showRate(ours.rowsPerSecond), `Rows of ${HEADLINE_PARTS} parts a second (${where})`];
  if (!theirs) return [rate];
  const ratio = showNumber(ours.rowsPerSecond / theirs.rowsPerSecond, 2);
  return [rate, [`${ratio}×`, `As fast as the closed form at its fastest (${where}, ${theirs.form})`]];
}

/** A figure and what it is. */
export function headlines(result: BenchmarkResult): [string, string][] {
  const { conformance, adapter } = result;
  const failed = conformance.filter((entry) => failuresOf(entry).length > 0);
  const rows = conformance.reduce((sum, entry) => sum + entry.rows, 0);
  const worst = Math.max(...conformance.flatMap(({ gpu, cpuFloat32 }) => [gpu?.error ?? 0, cpuFloat32.error]));
  const onDevice = speedHeadlines(result, deviceName(result), 'arrays', 'closedFormGpu');
  const onCpu = speedHeadlines(result, 'CPU', 'cpuFloat32', 'closedFormCpu');
  return [
    failed.length === 0
      ? ['Passed', `All ${showCount(rows)} fixture rows are within bounds`]
      : ['FAILED', `Out of bounds at K = ${failed.map(({ parts }) => parts).join(', ')}`],
    [showError(worst), 'Worst error of log Z in float32'],
    // What a user gets by default comes first.
    ...(adapter?.software ? [...onCpu, ...onDevice] : [...onDevice, ...onCpu]),
  ];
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
    ERROR_RULES,
    `${markdownOf(conformanceTable(result))}\n`,
  ].join('\n\n');
}
