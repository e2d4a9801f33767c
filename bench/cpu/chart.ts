import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Figure } from '../findings.js';

const LEFT_OUT = /one thread|given arrays|Baseline/;
const COLOURS = ['#1649b0', '#0b8a8f', '#c75b00', '#6b6b6b'];
const LINE_HEIGHT = 18;

/** The rates of each contender against K, as SVG. */
export function rateChart(figures: Figure[]): string {
  const shown = figures
    .filter(({ row }) => !LEFT_OUT.test(row))
    .map((figure) => ({ ...figure, row: figure.row.replace(/^float/, 'This library, float') }));
  const names = [...new Set(shown.map(({ row }) => row))];
  // In the empty corner, as the peers' lines end too close together to be labelled there.
  const legend = names.map((name, i) =>
    Plot.text([name], { frameAnchor: 'bottom-left', fill: COLOURS[i], dx: 12, dy: (i - names.length) * LINE_HEIGHT }),
  );
  const chart = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 640,
    height: 380,
    marginLeft: 50,
    marginTop: 36,
    marginBottom: 42,
    insetBottom: 10,
    style: { background: 'white', color: '#222', fontSize: '13px' },
    x: { type: 'log', label: 'Parts, K' },
    y: { type: 'log', label: 'Million rows a second', grid: true, ticks: [0.01, 0.1, 1, 10, 100], tickFormat: String },
    color: { domain: names, range: COLOURS },
    marks: [
      Plot.axisX([...new Set(shown.map(({ column }) => column))], { text: String }),
      Plot.line(shown, { x: 'column', y: 'value', stroke: 'row', marker: 'circle' }),
      ...legend,
    ],
  });
  // Plot's style sheet only fits the chart into a page, and the file needs a title.
  chart.querySelector('style')?.remove();
  chart.insertAdjacentHTML('afterbegin', '<title>Rows a second against the number of parts</title>');
  chart.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return `${chart.outerHTML}\n`;
}
