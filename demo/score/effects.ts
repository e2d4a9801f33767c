// The fit's effects, as the page words them.
import type { Effect, Fit } from 'continuous-categorical/regression';

const DAYS_A_YEAR = 365.25;

function perYear(effect: Effect): Effect {
  const { estimate, lower, upper } = effect;
  const scaled = (end: number | null): number | null => end && end * DAYS_A_YEAR;
  return { ...effect, estimate: estimate * DAYS_A_YEAR, lower: scaled(lower), upper: scaled(upper) };
}

/** A fit counts dates in days. Their effects are easier to read for a year, unless a share would then change by more than 1. */
export function withUnitsOfTime({ effects, predictors }: Pick<Fit, 'effects' | 'predictors'>): Effect[] {
  return predictors
    .filter(({ date }) => date)
    .reduce((all, { name }) => {
      const hasDate = ({ term }: Effect): boolean => `:${term}:`.includes(`:${name}:`);
      const isSlow = all.filter(hasDate).every(({ estimate }) => Math.abs(estimate) * DAYS_A_YEAR < 1);
      return all.map((effect) => {
        if (!hasDate(effect)) return effect;
        const term = `:${effect.term}:`.replace(`:${name}:`, () => `:${name} (per ${isSlow ? 'year' : 'day'}):`);
        return { ...(isSlow ? perYear(effect) : effect), term: term.slice(1, -1) };
      });
    }, effects);
}

/** Says which level the others of each categorical predictor are compared with. */
export function describeBaselines({ predictors }: Pick<Fit, 'predictors'>): string {
  return predictors.flatMap(({ name, levels }) => (levels ? `The baseline of ${name} is ${levels[0]}.` : [])).join(' ');
}
