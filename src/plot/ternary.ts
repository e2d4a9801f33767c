// Compositions on a triangle.
import { dot, line, type PlotOptions, text } from '@observablehq/plot';
import { barycentric } from 'd3-ternary';
import { labelOf } from './points.js';
import { dotStyle, type PlottedShares, SHARE_COLOURS, type SharePlotOptions } from './shares.js';

const CORNERS = [0, 1, 2];
const GRID_LEVELS = [0.2, 0.4, 0.6, 0.8];
const MARGINS = { marginTop: 28, marginBottom: 44, marginLeft: 8, marginRight: 8 };
const LETTER_WIDTH = 7;

/** The first part's corner is on top, the second's on the left and the third's on the right. */
const project = barycentric<number[]>();

/** The point at which one part has this share, and the next or the one after it has the rest. */
function onEdge(part: number, share: number, turn: 1 | 2): [number, number] {
  return project(CORNERS.map((i) => (i === part ? share : i === (part + turn) % 3 ? 1 - share : 0)));
}

/** The least share of each part that is shown, so that data which lie close together still fill the triangle. */
function floorsOf(points: number[][]): number[] {
  const least = CORNERS.map((part) => points.reduce((low, shares) => Math.min(low, shares[part]), 1));
  const side = 1 - least[0] - least[1] - least[2];
  const margin = Math.max(side / 20, 1e-4);
  return least.map((share) => (side > 0.5 ? 0 : Math.max(0, share - margin)));
}

/**
 * The observed and the fitted compositions on a triangle, as the options that Observable Plot's `plot` takes. Of more than
 * three parts it shows the two largest against the rest. Each corner is labelled with its part's share there.
 */
export function ternaryPlot(shares: PlottedShares, options: SharePlotOptions = {}): PlotOptions {
  const { width = 480, observed = SHARE_COLOURS.observed, fitted = SHARE_COLOURS.fitted } = options;
  const names = shares.allParts === 3 ? shares.parts : [...shares.parts.slice(0, 2), 'all the others'];
  const clouds = [shares.observed, shares.fitted].map((rows) =>
    rows.map(([first, second]) => [first, second, Math.max(0, 1 - first - second)]),
  );
  const floors = floorsOf(clouds.flat());
  const side = 1 - floors[0] - floors[1] - floors[2];
  const placeOf = (point: number[]): [number, number] => project(point.map((share, part) => share - floors[part]));
  const [top, left, right] = CORNERS.map((part) => onEdge(part, 1, 1));
  const labels = [top, left, right].map((corner, part) => {
    const name = labelOf(names[part], Math.floor(width / LETTER_WIDTH / (part === 0 ? 1.25 : 2)));
    return text([corner], {
      text: () => `${name}${part === 0 ? ' ' : '\n'}${Number((100 * (floors[part] + side)).toFixed(1))}%`,
      textAnchor: (['middle', 'start', 'end'] as const)[part],
      dy: part === 0 ? -14 : 24,
      lineHeight: 1.2,
      fontSize: 12,
    });
  });
  const { marginTop, marginBottom, marginLeft, marginRight } = MARGINS;
  return {
    ...MARGINS,
    width,
    height: (width - marginLeft - marginRight) * Math.sin(Math.PI / 3) + marginTop + marginBottom,
    x: { domain: [left[0], right[0]], axis: null },
    y: { domain: [left[1], top[1]], axis: null },
    marks: [
      ...CORNERS.flatMap((part) =>
        [0, ...GRID_LEVELS].map((level) =>
          line([onEdge(part, level, 1), onEdge(part, level, 2)], { strokeWidth: 1, strokeOpacity: level ? 0.15 : 1 }),
        ),
      ),
      ...[observed, fitted].map((colour, i) => dot(clouds[i].map(placeOf), dotStyle(shares, colour))),
      ...labels,
    ],
  };
}
