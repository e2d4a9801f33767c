import { dot, line, link, type PlotOptions, text } from '@observablehq/plot';
import { shortened, showPercent } from '../ui/format.js';
import { HEIGHT_OVER_WIDTH, pointOf, type Triple, towardsCorner, tripleOf } from '../ui/triangle.js';

const GRID_LEVELS = [0.2, 0.4, 0.6, 0.8];
const MARGINS = { marginTop: 28, marginBottom: 44, marginLeft: 8, marginRight: 8 };
const CHARACTER_WIDTH = 7.5;

export interface Cloud {
  points: Triple[];
  colour: string;
}

/** The least share of each part that is shown, so that the data fill the triangle. */
export function floorsOf(points: Triple[]): Triple {
  const least = tripleOf((part) => Math.min(...points.map((shares) => shares[part])));
  const side = 1 - least[0] - least[1] - least[2];
  const margin = Math.max(side / 20, 1e-4);
  return side > 0.5 ? [0, 0, 0] : tripleOf((part) => Math.max(0, least[part] - margin));
}

function placeOf(shares: Triple): [number, number] {
  const { across, down } = pointOf(shares);
  return [across, 1 - down];
}

export function ternaryPlot(names: string[], clouds: Cloud[], floors: Triple, room: number): PlotOptions {
  const side = 1 - floors[0] - floors[1] - floors[2];
  const zoomed = (shares: Triple): Triple => tripleOf((part) => (shares[part] - floors[part]) / side);
  const corners = names.map((_, part) => placeOf(towardsCorner(part, 1)));
  const grid = [0, 1, 2].flatMap((part) =>
    GRID_LEVELS.map((level) =>
      [1, 2].flatMap((turn) =>
        placeOf(tripleOf((i) => (i === part ? level : i === (part + turn) % 3 ? 1 - level : 0))),
      ),
    ),
  );
  const labels = names.map((name, part) => {
    const longest = Math.floor(room / CHARACTER_WIDTH / (part === 0 ? 1.25 : 2));
    const short = shortened(name, longest);
    return text([corners[part]], {
      text: () => `${short}${part === 0 ? ' ' : '\n'}${showPercent(floors[part] + side).replace('100.0', '100')}`,
      textAnchor: (['middle', 'start', 'end'] as const)[part],
      dy: part === 0 ? -14 : 24,
      lineHeight: 1.2,
      fill: 'var(--ink)',
    });
  });
  const { marginTop, marginBottom, marginLeft, marginRight } = MARGINS;
  return {
    ...MARGINS,
    height: (room - marginLeft - marginRight) * HEIGHT_OVER_WIDTH + marginTop + marginBottom,
    x: { domain: [0, 1], axis: null },
    y: { domain: [0, 1], axis: null },
    marks: [
      link(grid, { x1: '0', y1: '1', x2: '2', y2: '3', strokeOpacity: 0.15 }),
      line([...corners, corners[0]], { strokeWidth: 1 }),
      ...clouds.map(({ points, colour }) =>
        dot(points.map(zoomed).map(placeOf), { fill: colour, fillOpacity: 0.65, r: 2.6 }),
      ),
      ...labels,
    ],
  };
}
