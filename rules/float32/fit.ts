// Levenberg and Marquardt's method on a power of the residuals. A high power comes near the least largest residual.
import { Cholesky, dot } from '../../src/regression/cholesky.js';

export interface Residual {
  kind: number;
  value: number;
  slopes: number[];
}

export type Residuals = (constants: Float64Array, withSlopes: boolean) => Residual[];

/** Keeps high powers of the residuals in range. */
const TYPICAL = 1e-6;
const MAX_ATTEMPTS = 12;
const CORRECTIONS = 2;

export interface FitOptions {
  power: number;
  steps: number;
  /** The default suits a start that is near the end. */
  firstDamping?: number;
  /** Whether a constant must keep its value. */
  frozen?(at: number): boolean;
}

export function fit(residualsOf: Residuals, start: Float64Array, options: FitOptions): Float64Array {
  const { power, steps, frozen, firstDamping = 1e-11 } = options;
  const costOf = (residuals: Residual[]): number =>
    residuals.reduce((sum, { value }) => sum + Math.abs(value / TYPICAL) ** power, 0);
  let constants = start;
  let damping = firstDamping;
  for (let step = 0; step < steps; step++) {
    const here = residualsOf(constants, true);
    const weights = here.map(({ value }) => Math.abs(value / TYPICAL) ** (power - 2));
    const normal = Array.from(constants, (_, i) => new Float64Array(i + 1));
    for (const [k, { slopes }] of here.entries()) {
      for (let i = 0; i < normal.length; i++) {
        const row = normal[i];
        const scale = weights[k] * slopes[i];
        for (let j = 0; j <= i; j++) row[j] += scale * slopes[j];
      }
    }
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++, damping = Math.min(1e3, 5 * damping)) {
      const damped = normal.map((row, i) => row.map((value, j) => (i === j ? value * (1 + damping) : value)));
      const factor = Cholesky.of(damped, (_, at) => (frozen?.(at) ? Infinity : 0));
      const moveAgainst = (misses: number[]): Float64Array => {
        const pull = new Float64Array(constants.length);
        for (const [k, { slopes }] of here.entries()) {
          for (let i = 0; i < pull.length; i++) pull[i] -= weights[k] * misses[k] * slopes[i];
        }
        return factor.solve(pull);
      };
      const move = moveAgainst(here.map(({ value }) => value / (power - 1)));
      let next = constants.map((value, i) => value + move[i]);
      let there = residualsOf(next, false);
      // The valleys are narrow and curved, so a step is brought back to what its linear model promised.
      for (let i = 0; i < CORRECTIONS; i++) {
        const back = moveAgainst(there.map(({ value }, k) => value - here[k].value - dot(here[k].slopes, move)));
        const corrected = next.map((value, at) => value + back[at]);
        const residuals = residualsOf(corrected, false);
        if (!(costOf(residuals) < costOf(there))) break;
        [next, there] = [corrected, residuals];
      }
      if (costOf(there) < costOf(here)) {
        constants = next;
        damping = Math.max(1e-15, damping / 4);
        break;
      }
    }
  }
  return constants;
}
