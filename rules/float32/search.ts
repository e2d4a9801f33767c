// Finds one rule's constants, with no more digits than they need.
import { Random } from '../../harness/random.js';
import type { Float32Rule as Rule } from '../../src/batch/rules-float32.js';
import { fit, type Residuals } from './fit.js';
import { errorsOf, firstGuess, KINDS, layoutOf, type Placed, place } from './model.js';
import { randomRow } from './rows.js';

const FIRST_ROWS = 500;
const EXCHANGES = 4;
const ROWS_AN_EXCHANGE = 8000;
const KEPT_AN_EXCHANGE = 250;
const FRESH_ROWS = 50_000;

/** The decimals of the constants that place the nodes. The weights make up for their rounding. */
const NODE_DECIMALS = 3;

/** Rounding a weight may change an error by so much. */
const WEIGHT_ROUNDING = 4e-8;

export interface Found {
  constants: Float64Array;
  /** How far each constant may be rounded. */
  tolerances: Float64Array;
  /** The largest residual of each kind, on rows that the search has not seen. */
  worst: number[];
}

export function search(rule: Rule): Found {
  const random = new Random(rule.parts);
  const draw = (count: number): Placed[] =>
    Array.from({ length: count }, () => place(rule, randomRow(rule.parts, random)));
  const rows = draw(FIRST_ROWS);
  const residuals: Residuals = (constants, withSlopes) => rows.flatMap((row) => errorsOf(row, constants, withSlopes));
  let constants = fit(residuals, firstGuess(rule), { power: 2, steps: 160, firstDamping: 1e-3 });

  for (let exchange = 0; exchange < EXCHANGES; exchange++) {
    const largest = (row: Placed): number =>
      Math.max(...errorsOf(row, constants, false).map(({ value }) => Math.abs(value)));
    const ranked = draw(ROWS_AN_EXCHANGE).map((row) => ({ row, error: largest(row) }));
    rows.push(
      ...ranked
        .sort((a, b) => b.error - a.error)
        .slice(0, KEPT_AN_EXCHANGE)
        .map(({ row }) => row),
    );
    constants = fit(residuals, constants, { power: 2 + 2 * exchange, steps: 20 });
  }

  const { head, perNode } = layoutOf(rule);
  const placesNodes = (at: number): boolean => at < head || [0, rule.rigid ? 3 : 1].includes((at - head) % perNode);
  constants = constants.map((value, at) => (placesNodes(at) ? Number(value.toFixed(NODE_DECIMALS)) : value));
  for (const power of [2, 4, 8]) constants = fit(residuals, constants, { power, steps: 8, frozen: placesNodes });

  const fitted = residuals(constants, true);
  const tolerances = constants.map(
    (_, at) => WEIGHT_ROUNDING / Math.max(...fitted.map(({ slopes }) => Math.abs(slopes[at]))),
  );
  const worst = KINDS.map(() => 0);
  for (const row of draw(FRESH_ROWS)) {
    for (const { kind, value } of errorsOf(row, constants, false)) worst[kind] = Math.max(worst[kind], Math.abs(value));
  }
  return { constants, tolerances, worst };
}
