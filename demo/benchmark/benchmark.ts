import { Chart, legendOf } from '../ui/chart.js';
import { byId } from '../ui/dom.js';
import { fillFigures } from '../ui/figures.js';
import { describeAdapter, gpuEngine } from '../ui/gpu.js';
import { fillTable } from '../ui/table.js';
import { Task } from '../ui/task.js';
import { errorCurves, errorPlot, rateCurves, ratePlot } from './charts.js';
import { conformanceTable, ERROR_RULES, headlines, markdownReport, rateTable, whereItRan } from './report.js';
import type { BenchmarkRequest, BenchmarkResult } from './types.js';

function showResult(result: BenchmarkResult, rateChart: Chart, errorChart: Chart): void {
  byId('benchmark-results').hidden = false;
  byId('benchmark-where').textContent = [whereItRan(result), ...result.notes].join(' ');
  byId('error-rules').textContent = ERROR_RULES;
  fillFigures(byId('benchmark-figures'), headlines(result));
  byId('rate-legend').replaceChildren(...legendOf(rateCurves(result)));
  byId('error-legend').replaceChildren(...legendOf(errorCurves(result)));
  rateChart.show(() => ratePlot(result));
  errorChart.show(() => errorPlot(result));
  const tables = { 'rate-table': rateTable(result), 'conformance-table': conformanceTable(result) };
  for (const [id, { header, rows }] of Object.entries(tables)) fillTable(byId(id), header, rows);
  byId<HTMLTextAreaElement>('report-text').value = markdownReport(result, navigator.userAgent);
  byId('report-text').hidden = true;
  byId('copy-status').textContent = '';
}

async function copyReport(): Promise<void> {
  const field = byId<HTMLTextAreaElement>('report-text');
  try {
    await navigator.clipboard.writeText(field.value);
    byId('copy-status').textContent = 'Copied, as Markdown.';
  } catch {
    byId('copy-status').textContent = 'The browser refused to copy. The report is selected below.';
    field.hidden = false;
    field.focus();
    field.select();
  }
}

export async function start(): Promise<void> {
  const adapter = (await gpuEngine())?.adapter;
  byId('benchmark-backend').textContent = adapter
    ? `It runs on your CPU, and on ${describeAdapter(adapter)}.`
    : 'WebGPU is not available here, so it runs on the CPU alone.';
  const task = new Task('benchmark');
  const [rateChart, errorChart] = [new Chart(byId('rate-chart')), new Chart(byId('error-chart'))];
  byId('copy-report').addEventListener('click', copyReport);
  byId('run-benchmark').addEventListener('click', async () => {
    const largestParts = Number(byId<HTMLSelectElement>('largest-parts').value);
    byId('benchmark-results').hidden = true;
    const result = await task.run<BenchmarkResult>({ largestParts, useGpu: !!adapter } satisfies BenchmarkRequest);
    if (!result) return;
    showResult(result, rateChart, errorChart);
    task.say('Finished.');
  });
}
