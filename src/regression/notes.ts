// What a fit says in words about the figures that it withholds.
import type { Fit } from './types.js';

const NAMED = 5;

type Result = Omit<Fit, 'notes'>;

function listOf(items: string[]): string {
  return `${items.slice(0, NAMED).join(', ')}${items.length > NAMED ? ` and ${items.length - NAMED} more` : ''}`;
}

function separationNote({ separation }: Result, nearlyZero: number): string {
  const named = separation.map(({ part, terms }) => `${JSON.stringify(part)} (${listOf(terms)})`);
  const cause =
    nearlyZero > 0
      ? `has no maximum that float64 can reach, as some parts are below ${nearlyZero} of their largest share`
      : 'has no maximum, as some parts are 0';
  return `The likelihood ${cause} throughout a group of rows: ${listOf(named)}. Predictions are nearly 0 there, and they and the effects hold. The coefficients concerned are arbitrary, and have no errors.`;
}

export function notesOn(result: Result, nearlyZero: number, isCollinear: boolean): string[] {
  const { separation, effects, tests, ridge, clusters } = result;
  const untested = new Set([
    ...effects.flatMap(({ term, p }) => (p === null ? term : [])),
    ...tests.flatMap(({ predictor, p }) => (p === null ? predictor : [])),
  ]);
  return [
    separation.length > 0 && separationNote(result, nearlyZero),
    isCollinear &&
      'Some predictors are collinear. Only the ridge determines their coefficients and effects, so nothing is tested.',
    ridge > 0 && 'The ridge draws the estimates towards 0, so they have no intervals, and the coefficients have no p.',
    !isCollinear &&
      untested.size > 0 &&
      `Too few ${clusters === null ? 'rows' : 'clusters'} bear on ${listOf([...untested].map((name) => JSON.stringify(name)))} for a test or an interval.`,
  ].filter((note) => note !== false);
}
