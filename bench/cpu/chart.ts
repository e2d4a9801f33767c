import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Figure } from '../findings.js';

const LEFT_OUT = /one thread|given arrays|Baseline/;

/** The rates of each contender against K, as SVG. */
export function rateChart(figures: Figure[]): string {
  const shown = figures
    .filter(({ row }) => !LEFT_OUT.test(row))
    .map((figure) => ({ ...figure, row: figure.row.replace(/^float/, 'This library, float') }));
  const line = { x: 'column', y: 'value', z: 'row' };
  const chart = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 720,
    height: 380,
    marginLeft: 50,
    marginRight: 220,
    marginTop: 36,
    marginBottom: 42,
    style: { background: 'white', color: '#222', fontSize: '12px' },
    x: { type: 'log', label: 'Parts, K', ticks: [...new Set(shown.map(({ column }) => column))], tickFormat: String },
    y: { type: 'log', label: 'Million rows a second', grid: true, ticks: [0.01, 0.1, 1, 10, 100], tickFormat: String },
    marks: [
      Plot.line(shown, { ...line, stroke: 'row', marker: 'circle' }),
      Plot.text(shown, Plot.selectLast({ ...line, fill: 'row', text: 'row', textAnchor: 'start', dx: 8 })),
    ],
  });
  chart.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return `${chart.outerHTML}\n`;
}
