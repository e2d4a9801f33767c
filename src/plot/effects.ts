// A fit's effects as forest plots.
import { dot, type PlotOptions, ruleX, ruleY } from '@observablehq/plot';
import type { Effect, Fit } from '../regression/index.js';
import { labelOf } from './points.js';

const ROW_HEIGHT = 20;
const LETTER_WIDTH = 7;
const TICK_SPACING = 70;
const MARGINS = { marginTop: 6, marginBottom: 40, marginRight: 20 };

/** An effect is marked as clear below this q. */
const CLEAR = 0.05;

export interface EffectPlotOptions {
  /** In pixels. The default is 480. */
  width?: number | undefined;
  /** How many terms get a plot, and how many parts each shows. The clearest come first, and both default to 12. */
  terms?: number | undefined;
  parts?: number | undefined;
  /** Any CSS colours, for the effects with q below 0.05 and for the others. */
  clear?: string | undefined;
  unclear?: string | undefined;
}

function plotOf(
  effects: Effect[],
  { width = 480, clear = '#0072b2', unclear = '#888' }: EffectPlotOptions,
): PlotOptions {
  const labels = effects.map(({ part }) => labelOf(part, Math.floor(width / 2 / LETTER_WIDTH)));
  const marginLeft = 10 + LETTER_WIDTH * Math.max(...labels.map(({ length }) => length));
  const rows = effects.map((effect, place) => ({ ...effect, place }));
  const isClear = ({ q }: Effect): boolean => q !== null && q < CLEAR;
  const marksOf = (some: Effect[], colour: string, fill: string): NonNullable<PlotOptions['marks']> => [
    ruleY(
      some.filter(({ lower }) => lower !== null),
      { y: 'place', x1: 'lower', x2: 'upper', stroke: colour, strokeWidth: 1.5 },
    ),
    dot(some, { y: 'place', x: 'estimate', r: 3.5, stroke: colour, fill }),
  ];
  return {
    width,
    height: MARGINS.marginTop + MARGINS.marginBottom + ROW_HEIGHT * effects.length,
    ...MARGINS,
    marginLeft,
    x: {
      label: 'Change in percentage points',
      labelAnchor: 'right',
      labelArrow: 'none',
      ticks: Math.max(2, (width - marginLeft) / TICK_SPACING),
      grid: true,
      inset: 8,
      tickFormat: (value: number) => `${Number((100 * value).toPrecision(3))}`,
    },
    // By place, as two names may have one label.
    y: {
      type: 'point',
      domain: [...labels.keys()],
      tickFormat: (place: number) => labels[place],
      tickSize: 0,
      label: null,
    },
    marks: [
      ruleX([0]),
      ...marksOf(
        rows.filter((row) => !isClear(row)),
        unclear,
        'none',
      ),
      ...marksOf(rows.filter(isClear), clear, clear),
    ],
  };
}

/**
 * A plot for each term, as the options that Observable Plot's `plot` takes: its effect on each part, with the 95% interval.
 * Each term has its own axis, as their units differ.
 */
export function effectPlots(
  { effects }: Pick<Fit, 'effects'>,
  options: EffectPlotOptions = {},
): { term: string; effects: Effect[]; plot: PlotOptions }[] {
  const { terms = 12, parts = 12 } = options;
  const byTerm = new Map<string, Effect[]>();
  for (const effect of effects) {
    if (!byTerm.has(effect.term) && byTerm.size < terms) byTerm.set(effect.term, []);
    const shown = byTerm.get(effect.term);
    if (shown && shown.length < parts) shown.push(effect);
  }
  return Array.from(byTerm, ([term, shown]) => ({
    term,
    effects: shown,
    plot: plotOf(
      shown.toSorted((a, b) => b.estimate - a.estimate),
      options,
    ),
  }));
}
