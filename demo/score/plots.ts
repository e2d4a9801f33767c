import { dot, line, type PlotOptions } from '@observablehq/plot';
import { Chart, legendOf } from '../ui/chart.js';
import { byId, element } from '../ui/dom.js';
import { shortened, showCount } from '../ui/format.js';
import type { Triple } from '../ui/triangle.js';
import { floorsOf, ternaryPlot } from './ternary.js';
import type { PlottedRows, Scores } from './types.js';

const OBSERVED = { label: 'Observed', colour: 'var(--teal)' };
const FITTED = { label: 'Fitted', colour: 'var(--orange)' };

let charts: Chart[] = [];

function draw(container: HTMLElement, optionsFor: (width: number) => PlotOptions): void {
  const chart = new Chart(container);
  chart.show(optionsFor);
  charts.push(chart);
}

function sharePlot({ observed, fitted }: PlottedRows, part: number, width: number): PlotOptions {
  const points = observed.map((shares, row) => [fitted[row][part], shares[part]]);
  const [low, high] = [Math.min(...points.flat()), Math.max(...points.flat())];
  const axis = { domain: [low, high], inset: 6, ticks: 4, tickFormat: '~%', grid: true };
  return {
    height: Math.min(0.85 * width, 320),
    marginTop: 26,
    marginBottom: 38,
    marginLeft: 48,
    x: { ...axis, label: FITTED.label },
    y: { ...axis, label: OBSERVED.label },
    marks: [
      line([low, high], { x: Number, y: Number, strokeWidth: 1, strokeDasharray: '4 4' }),
      dot(points, { fill: OBSERVED.colour, fillOpacity: 0.6, r: 2.6 }),
    ],
  };
}

function showShares({ plotted, parts, rows }: Scores): void {
  const [partsShown, rowsShown] = [plotted.parts.length, plotted.observed.length];
  byId('plots-note').textContent = [
    'Each dot is a row’s share of that part. A perfect fit would lie on the dashed line.',
    partsShown < parts ? `These are the ${partsShown} largest parts.` : '',
    rowsShown < rows ? `The plots show ${showCount(rowsShown)} evenly spaced rows.` : '',
  ].join(' ');
  const panels = plotted.parts.map((name) =>
    element('div', { className: 'chart', role: 'img', ariaLabel: `Observed against fitted shares of ${name}` }),
  );
  byId('share-plots').replaceChildren(
    ...panels.map((panel, part) =>
      element('figure', {}, element('figcaption', {}, shortened(plotted.parts[part])), panel),
    ),
  );
  for (const [part, panel] of panels.entries()) draw(panel, (width) => sharePlot(plotted, part, width));
}

function showTernary({ plotted, parts }: Scores): void {
  const withRest = ([first, second]: number[]): Triple => [first, second, Math.max(0, 1 - first - second)];
  const [observed, fitted] = [plotted.observed, plotted.fitted].map((rows) => rows.map(withRest));
  const floors = floorsOf([...observed, ...fitted]);
  const names = parts === 3 ? plotted.parts : [...plotted.parts.slice(0, 2), 'all the others'];
  const clouds = [
    { ...OBSERVED, points: observed },
    { ...FITTED, points: fitted },
  ];
  byId('ternary-note').textContent = [
    parts > 3 ? 'The two largest parts against the rest.' : '',
    floors.some(Boolean) ? 'Zoomed in on the data.' : '',
    'Each corner gives its part’s share there.',
  ].join(' ');
  byId('ternary-legend').replaceChildren(...legendOf(clouds));
  draw(byId('ternary-plot'), (width) => ternaryPlot(names, clouds, floors, width));
}

export function showPlots(scores: Scores): void {
  for (const chart of charts) chart.dispose();
  charts = [];
  showShares(scores);
  byId('ternary-card').hidden = scores.parts < 3;
  if (scores.parts >= 3) showTernary(scores);
}
