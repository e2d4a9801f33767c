import { dot, lineY, ruleY } from '@observablehq/plot';
import { Chart, legendOf, type Series } from '../ui/chart.js';
import { byId } from '../ui/dom.js';
import { showNumber, showTick } from '../ui/format.js';
import { fillTable } from '../ui/table.js';
import { towardsCorner } from '../ui/triangle.js';
import { FAMILIES, type Family, logDensities, PART_NAMES, type Scene } from './scene.js';

const SERIES: Record<Family, Series> = {
  cc: { label: 'Continuous categorical', colour: 'var(--teal)' },
  dirichlet: { label: 'Dirichlet', colour: 'var(--orange)' },
};

/** Closest together near the edge, where the Dirichlet changes fastest. */
const SHARES = Array.from({ length: 160 }, (_, i) => Math.max(1e-9, (i / 160) ** 2));
/** Nearer to the edge than this, the Dirichlet may run off the top of the chart. */
const FITTED_FROM = 0.02;

function densitiesAlong(scene: Scene, family: Family, part: number, shares: number[]): number[] {
  const x = shares.flatMap((share) => towardsCorner(part, share));
  return Array.from(logDensities(scene, family, x), Math.exp);
}

function showTable(scene: Scene): void {
  const rows = PART_NAMES.map((name, part) => [
    `No ${name}`,
    ...FAMILIES.map((family) => showNumber(densitiesAlong(scene, family, part, [0])[0])),
  ]);
  fillTable(byId('edge-table'), ['Middle of the edge', 'CC', 'Dirichlet'], rows);
}

function showProfile(chart: Chart, scene: Scene): void {
  const [cc, dirichlet] = FAMILIES.map((family) => densitiesAlong(scene, family, 0, SHARES));
  const fitted = dirichlet.filter((_, i) => SHARES[i] >= FITTED_FROM && SHARES[i] <= 1 - 5 * FITTED_FROM);
  const top = 1.15 * Math.max(...cc, ...fitted);
  const curve = (densities: number[], { colour }: Series) =>
    lineY(densities, { x: SHARES, y: (y) => Math.min(y, 2 * top), stroke: colour, strokeWidth: 2.5, clip: true });
  chart.show(() => ({
    height: 230,
    marginTop: 28,
    marginBottom: 40,
    marginLeft: 48,
    x: { domain: [0, 1], ticks: 5, tickFormat: '%', label: 'Share of sand, with equal silt and clay' },
    y: { domain: [0, top], ticks: 4, tickFormat: showTick, grid: true, label: 'Density' },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      curve(dirichlet, SERIES.dirichlet),
      curve(cc, SERIES.cc),
      dot([[0, cc[0]]], { fill: SERIES.cc.colour, r: 4.5 }),
    ],
  }));
}

/** Returns a function that shows what both densities do at the triangle's edges. */
export function openEdges(): (scene: Scene) => void {
  const chart = new Chart(byId('edge-chart'));
  byId('edge-legend').replaceChildren(...legendOf(Object.values(SERIES)));
  return (scene) => {
    showTable(scene);
    showProfile(chart, scene);
  };
}
