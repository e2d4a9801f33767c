// Observed against fitted shares.
import { dot, line, type PlotOptions } from '@observablehq/plot';
import type { Data } from '../regression/index.js';
import { rowsToPlot } from './points.js';

const MOST_HEIGHT = 320;

/** The shares that the plots show. It is plain data, so a worker can post it. */
export interface PlottedShares {
  /** The names of the largest parts, largest first. */
  parts: string[];
  /** For each row that is shown, its shares of those parts. */
  observed: number[][];
  fitted: number[][];
  /** How many there are in the data. */
  allParts: number;
  allRows: number;
}

export interface SharePlotOptions {
  /** In pixels. */
  width?: number | undefined;
  /** Any CSS colours. */
  observed?: string | undefined;
  fitted?: string | undefined;
}

export const SHARE_COLOURS = { observed: '#0072b2', fitted: '#d55e00' };

/** Picks up to so many of the largest parts, and of the rows whose weight is not 0, and has `predict` give their means. */
export async function plottedShares(
  { parts: names, x, predictors = {}, weights }: Data,
  predict: (some: Pick<Data, 'x' | 'predictors'>) => Promise<{ mean: ArrayLike<number> }>,
  { parts = 12, rows = 2000 }: { parts?: number | undefined; rows?: number | undefined } = {},
): Promise<PlottedShares> {
  const weighted = [...new Array(x.length / names.length).keys()].filter((row) => weights?.[row] !== 0);
  const shownRows = rowsToPlot(weighted.length, rows).map((i) => weighted[i]);
  const observed = shownRows.map((row) => {
    const amounts = names.map((_, part) => x[row * names.length + part]);
    const sum = amounts.reduce((a, b) => a + b);
    return amounts.map((amount) => amount / sum);
  });
  const columns = Object.entries(predictors).map(([name, column]) => [name, shownRows.map((row) => column[row])]);
  const { mean } = await predict({ x: observed.flat(), predictors: Object.fromEntries(columns) });
  const totals = names.map((_, part) => observed.reduce((sum, shares) => sum + shares[part], 0));
  const largest = [...names.keys()].sort((a, b) => totals[b] - totals[a]).slice(0, parts);
  return {
    parts: largest.map((part) => names[part]),
    observed: observed.map((shares) => largest.map((part) => shares[part])),
    fitted: observed.map((_, row) => largest.map((part) => mean[row * names.length + part])),
    allParts: names.length,
    allRows: weighted.length,
  };
}

/** Many dots are drawn smaller and fainter. */
export function dotStyle({ observed }: PlottedShares, fill: string): { fill: string; r: number; fillOpacity: number } {
  return observed.length > 200 ? { fill, r: 1.8, fillOpacity: 0.45 } : { fill, r: 2.8, fillOpacity: 0.65 };
}

/** One part's observed against its fitted shares, as the options that Observable Plot's `plot` takes. */
export function sharePlot(shares: PlottedShares, part: number, options: SharePlotOptions = {}): PlotOptions {
  const { width = 280, observed = SHARE_COLOURS.observed } = options;
  const points = shares.observed.map((row, i) => [shares.fitted[i][part], row[part]]);
  const ends = [Math.min, Math.max].map((pick) => points.flat().reduce((a, b) => pick(a, b)));
  const axis = { domain: ends, inset: 6, ticks: 4, tickFormat: '~%', grid: true, labelArrow: 'none' } as const;
  return {
    width,
    height: Math.min(0.85 * width, MOST_HEIGHT),
    marginTop: 24,
    marginBottom: 38,
    marginLeft: 52,
    x: { ...axis, label: 'Fitted' },
    y: { ...axis, label: 'Observed', labelAnchor: 'top' },
    marks: [
      line(ends, { x: Number, y: Number, strokeWidth: 1, strokeDasharray: '4 4' }),
      dot(points, dotStyle(shares, observed)),
    ],
  };
}
