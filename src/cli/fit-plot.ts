// A fit's effects, and observed against fitted shares, as SVG.
import * as Plot from '@observablehq/plot';
import { barycentric } from 'd3-ternary';
import { parseHTML } from 'linkedom';
import { effectPlots, labelOf, rowsToPlot } from '../plot/index.js';
import type { Data, Fit, Prediction } from '../regression/index.js';

const MOST_ROWS = 2000;
const MOST_PANELS = 12;
const PANEL = 280;
const PANELS_ACROSS = 4;
const TERNARY_HEIGHT = 520;
const CAPTION_HEIGHT = 34;
const EFFECT_WIDTH = 1.5 * PANEL;
const TITLE_HEIGHT = 22;
const [OBSERVED, FITTED, GUIDE] = ['#0072b2', '#d55e00', '#bbb'];

/** One row's shares. */
interface Point {
  observed: number[];
  fitted: number[];
}

type Predict = (data: Partial<Data>) => Promise<Prediction<Float64Array>>;

const { document } = parseHTML('<html></html>');

async function pointsOf({ parts, x, predictors = {}, weights }: Data, predict: Predict): Promise<Point[]> {
  const fitted = [...new Array(x.length / parts.length).keys()].filter((row) => weights?.[row] !== 0);
  const rows = rowsToPlot(fitted.length, MOST_ROWS).map((i) => fitted[i]);
  const observed = rows.map((row) => {
    const amounts = parts.map((_, i) => x[row * parts.length + i]);
    const sum = amounts.reduce((a, b) => a + b);
    return amounts.map((amount) => amount / sum);
  });
  const some = Object.entries(predictors).map(([name, column]) => [name, rows.map((row) => column[row])]);
  const { mean } = await predict({ x: observed.flat(), predictors: Object.fromEntries(some) });
  return observed.map((shares, row) => ({
    observed: shares,
    fitted: parts.map((_, i) => mean[row * parts.length + i]),
  }));
}

function dotStyle(points: Point[]): Plot.DotOptions {
  return points.length > 200 ? { r: 1.8, fillOpacity: 0.4 } : { r: 3, fillOpacity: 0.7 };
}

function panelOf(points: Point[], part: number, name: string): Element {
  const most = Math.max(...points.flatMap(({ observed, fitted }) => [observed[part], fitted[part]])) || 1;
  const axis = {
    domain: [0, most],
    ticks: 4,
    inset: 5,
    grid: true,
    labelAnchor: 'center',
    labelArrow: 'none',
  } as const;
  return Plot.plot({
    document,
    ...{ width: PANEL, height: PANEL, marginTop: 28, marginRight: 14, marginBottom: 42, marginLeft: 56 },
    x: { ...axis, label: 'Fitted share' },
    y: { ...axis, label: 'Observed share' },
    marks: [
      Plot.line(
        [0, most].map((share) => [share, share]),
        { stroke: GUIDE },
      ),
      Plot.dot(
        points.map(({ observed, fitted }) => [fitted[part], observed[part]]),
        { fill: OBSERVED, ...dotStyle(points) },
      ),
      Plot.text([labelOf(name)], { frameAnchor: 'top', dy: -18, fontWeight: 'bold' }),
    ],
  });
}

function ternaryOf(points: Point[], names: readonly string[], width: number): Element {
  const project = barycentric<number[]>();
  const at = (first: number, shares: number[]): [number, number] =>
    project(shares.map((_, i) => shares[(i + 3 - first) % 3]));
  const edge = (part: number, share: number): [number, number][] => [
    at(part, [share, 1 - share, 0]),
    at(part, [share, 0, 1 - share]),
  ];
  const [corners, levels] = [
    [0, 1, 2],
    [0.2, 0.4, 0.6, 0.8],
  ];
  const outward = ([x, y]: [number, number], by: number): [number, number] => [x * by, y * by];
  const [observed, fitted] = (['observed', 'fitted'] as const).map((key) => points.map((point) => project(point[key])));
  const halfWidth = (0.9 * width) / TERNARY_HEIGHT;
  return Plot.plot({
    document,
    ...{ width, height: TERNARY_HEIGHT, margin: 0 },
    x: { domain: [-halfWidth, halfWidth], axis: null },
    y: { domain: [0.68, -1.12], axis: null },
    marks: [
      ...corners.flatMap((part) => [
        ...levels.map((share) => Plot.line(edge(part, share), { stroke: GUIDE, strokeWidth: 0.5 })),
        Plot.line(edge(part, 0), { strokeWidth: 1 }),
        Plot.text(
          levels.map((share) => at(part, [share + 0.02, 1 - share + 0.02, -0.04])),
          { text: levels.map(String), fill: '#666' },
        ),
        Plot.text([outward(at(part, [1, 0, 0]), part === 0 ? 1.06 : 1.14)], {
          text: [labelOf(names[part])],
          fontWeight: 'bold',
          fontSize: 13,
        }),
      ]),
      Plot.dot(observed, { fill: OBSERVED, ...dotStyle(points) }),
      Plot.dot(fitted, { fill: FITTED, ...dotStyle(points) }),
      Plot.text(['● observed'], {
        frameAnchor: 'top-right',
        dx: -150,
        dy: 60,
        fill: OBSERVED,
        fontSize: 13,
        textAnchor: 'start',
      }),
      Plot.text(['● fitted'], {
        frameAnchor: 'top-right',
        dx: -150,
        dy: 78,
        fill: FITTED,
        fontSize: 13,
        textAnchor: 'start',
      }),
    ],
  });
}

function placed(plot: Element, x: number, y: number): string {
  // Its style sheet would size it for a web page.
  plot.querySelector('style')?.remove();
  return `<g transform="translate(${x},${y})">${plot.outerHTML}</g>`;
}

/** Some elements, from the top left. */
interface Section {
  elements: string[];
  width: number;
  height: number;
}

/** The document escapes the words. */
function textAt(words: string, x: number, y: number, style: string): string {
  const element = document.createElement('span');
  element.textContent = words;
  return `<text x="${x}" y="${y}" font-family="system-ui, sans-serif" ${style}>${element.innerHTML}</text>`;
}

function effectsSection(fit: Fit): Section {
  const plots = effectPlots(fit, { width: EFFECT_WIDTH });
  if (plots.length === 0) return { elements: [], width: 0, height: 0 };
  const across = Math.min(plots.length, 2);
  const rowHeight = TITLE_HEIGHT + (plots[0].plot.height as number) + 10;
  const shown = plots.reduce((sum, { effects }) => sum + effects.length, 0);
  const caption = `Effects, with 95% intervals; filled where q < 0.05${shown < fit.effects.length ? `; the clearest ${shown} of ${fit.effects.length}` : ''}`;
  const elements = plots.flatMap(({ term, plot }, i) => {
    const [x, y] = [(i % across) * EFFECT_WIDTH, CAPTION_HEIGHT + Math.floor(i / across) * rowHeight];
    return [
      textAt(labelOf(term, 55), x + 14, y + 14, 'font-size="12" font-weight="bold"'),
      placed(Plot.plot({ ...plot, document }), x, y + TITLE_HEIGHT),
    ];
  });
  return {
    elements: [textAt(caption, 14, 22, 'font-size="14"'), ...elements],
    width: Math.max(2 * PANEL, across * EFFECT_WIDTH),
    height: CAPTION_HEIGHT + Math.ceil(plots.length / across) * rowHeight,
  };
}

/** A panel for each of the commonest parts and, for three parts, a ternary plot. */
async function sharesSection(data: Data, predict: Predict): Promise<Section> {
  const { parts } = data;
  const points = await pointsOf(data, predict);
  const totals = parts.map((_, part) => points.reduce((sum, { observed }) => sum + observed[part], 0));
  const shown = [...parts.keys()]
    .sort((a, b) => totals[b] - totals[a])
    .slice(0, MOST_PANELS)
    .sort((a, b) => a - b);
  const down = Math.ceil(shown.length / PANELS_ACROSS);
  const across = Math.ceil(shown.length / down);
  const [width, bottom] = [across * PANEL, CAPTION_HEIGHT + down * PANEL];
  const plots = shown.map((part, i) =>
    placed(panelOf(points, part, parts[part]), (i % across) * PANEL, CAPTION_HEIGHT + Math.floor(i / across) * PANEL),
  );
  if (parts.length === 3) plots.push(placed(ternaryOf(points, parts, width), 0, bottom));
  const rows = data.x.length / parts.length;
  const caption = [
    'Observed against fitted shares',
    points.length < rows ? `${points.length} of ${rows} rows` : `${rows} rows`,
    ...(shown.length < parts.length ? [`the ${shown.length} commonest of ${parts.length} parts`] : []),
  ].join(', ');
  const height = bottom + (parts.length === 3 ? TERNARY_HEIGHT : 0);
  return { elements: [textAt(caption, 14, 22, 'font-size="14"'), ...plots], width, height };
}

export async function plotOf(fit: Fit, data: Data, predict: Predict): Promise<string> {
  const [effects, shares] = [effectsSection(fit), await sharesSection(data, predict)];
  const [width, height] = [Math.max(effects.width, shares.width), effects.height + shares.height];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" color="#222">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...effects.elements,
    `<g transform="translate(0,${effects.height})">`,
    ...shares.elements,
    '</g>',
    '</svg>\n',
  ].join('\n');
}
