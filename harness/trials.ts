// Seeded trials of whether tests, intervals and outlier scores hold their levels. The tests run few, and bench/calibration.ts many.
import type * as Regression from '../src/regression/index.js';
import type { Column, Data, FitOptions } from '../src/regression/index.js';
import { Random } from './random.js';
import { rowsOf } from './tables.js';

/** The source or the build. */
type Library = typeof Regression;

/** The share of the figures that were given, and not withheld, that pass some check. */
export class Rate {
  asked = 0;
  given = 0;
  private passed = 0;

  add(passes: boolean | null): void {
    this.asked++;
    this.given += Number(passes !== null);
    this.passed += Number(passes);
  }

  get value(): number {
    return this.passed / this.given;
  }
}

export function shuffled<Item>(items: ArrayLike<Item>, random: Random): Item[] {
  const copy = Array.from(items);
  for (let i = copy.length - 1; i > 0; i--) {
    const other = Math.floor(random.uniform(0, i + 1));
    [copy[i], copy[other]] = [copy[other], copy[i]];
  }
  return copy;
}

/** Marsaglia and Tsang's method. */
function gammaDraw(shape: number, random: Random): number {
  if (shape < 1) return gammaDraw(shape + 1, random) * random.uniform() ** (1 / shape);
  for (const base = shape - 1 / 3; ;) {
    const normal = random.normal();
    const cube = (1 + normal / Math.sqrt(9 * base)) ** 3;
    if (cube > 0 && Math.log(random.uniform()) < normal ** 2 / 2 + base * (1 - cube + Math.log(cube)))
      return base * cube;
  }
}

/** A Dirichlet draw about each row's mean, to be closed. */
export function dirichletRows(
  means: ArrayLike<number>,
  precisionAt: (at: number) => number,
  random: Random,
): Float64Array {
  return Float64Array.from(means, (mean, at) => gammaDraw(mean * precisionAt(at), random));
}

/** One draw for each cluster, in each of its rows. */
export function byCluster<Value>(clusters: Column, draw: () => Value): Value[] {
  const values = new Map([...new Set(Array.from(clusters as ArrayLike<unknown>))].map((cluster) => [cluster, draw()]));
  return Array.from(clusters as ArrayLike<unknown>, (cluster) => values.get(cluster) as Value);
}

/** How often the predictor `noise`, which changes no mean, is found at the 5% level. */
export async function falseAlarms(
  { fit, compare }: Library,
  dataFrom: (random: Random) => Data,
  trials: number,
  options: FitOptions = {},
): Promise<Record<'effects' | 'intervals' | 'predictor' | 'coefficients' | 'wald', Rate>> {
  const [effects, intervals, predictor, coefficients, wald] = [0, 1, 2, 3, 4].map(() => new Rate());
  const isFound = (p: number | null | undefined): boolean | null => (typeof p === 'number' ? p < 0.05 : null);
  const isOfNoise = ({ term }: { term: string }): boolean => term.startsWith('noise');
  for (let seed = 1; seed <= trials; seed++) {
    const data = dataFrom(new Random(7919 * seed));
    const result = await fit(data, { close: true, ...options });
    for (const { p, lower, upper } of result.effects.filter(isOfNoise)) {
      effects.add(isFound(p));
      intervals.add(lower === null || upper === null ? null : lower > 0 || upper < 0);
    }
    predictor.add(isFound(result.tests.find((test) => test.predictor === 'noise')?.p));
    const own = result.coefficients.filter(isOfNoise);
    for (const { p } of own) coefficients.add(isFound(p));
    const { noise, ...others } = data.predictors ?? {};
    const mayHold = own.every(({ p }) => p !== null);
    const smaller = mayHold && (await fit({ ...data, predictors: others }, { close: true, ...options }));
    wald.add(smaller ? isFound(compare(smaller, result).wald?.p) : null);
  }
  return { effects, intervals, predictor, coefficients, wald };
}

export interface Simulation {
  link: Regression.Link;
  /** For the intercept, `number` and `group=b`, one coefficient for each part. */
  slopes: number[][];
  rows: number;
  precision: number;
  isSkewed?: boolean;
}

/** How often 95% intervals hold the truth, on Dirichlet rows whose means follow the model. A forecast is half the range beyond them. */
export async function coverage(
  { fit, predict, confidenceIntervals }: Library,
  { link, slopes, rows, precision, isSkewed }: Simulation,
  trials: number,
): Promise<Record<'effects' | 'means' | 'forecasts' | 'coefficients', Rate> & { byEffect: Rate[] }> {
  const parts = slopes[0].map((_, i) => `part${i}`);
  const truth: Regression.Model = {
    parts,
    link,
    predictors: [{ name: 'number' }, { name: 'group', levels: ['a', 'b'] }],
    coding: {
      variables: [{ name: 'number' }, { name: 'group' }],
      products: [[0], [1]],
      centres: [0, 0],
      scales: [1, 1],
    },
    standardisedCoefficients: slopes,
  };
  const [effects, means, forecasts, coefficients] = [0, 1, 2, 3].map(() => new Rate());
  const byEffect = [...parts, ...parts].map(() => new Rate());
  const holds = (value: number, lower: number | null, upper: number | null): boolean | null =>
    lower === null || upper === null || Number.isNaN(lower) ? null : lower <= value && value <= upper;
  for (let seed = 1; seed <= trials; seed++) {
    const random = new Random(7919 * seed);
    const number = Array.from({ length: rows }, () => (isSkewed ? Math.exp(random.normal()) / 2 : random.normal()));
    const group = number.map((_, row) => (row % 3 === 0 ? 'b' : 'a'));
    const meanAt = async (changed: Record<string, Column>): Promise<Float64Array> =>
      (await predict(truth, { predictors: { number, group, ...changed } })).mean;
    const mean = await meanAt({});
    const data = { parts, x: dirichletRows(mean, () => precision, random), predictors: { number, group } };
    const result = await fit(data, { close: true, link });
    const ends = [
      [await meanAt({ number: number.map((value) => value + 1e-6) }), mean],
      [await meanAt({ group: group.map(() => 'b') }), await meanAt({ group: group.map(() => 'a') })],
    ];
    for (const { part, term, lower, upper } of result.effects) {
      const [which, own] = [Number(term !== 'number'), parts.indexOf(part)];
      const change = ends[which][0].reduce(
        (sum, value, at) => sum + (at % parts.length === own ? value - ends[which][1][at] : 0),
        0,
      );
      for (const rate of [effects, byEffect[which * parts.length + own]])
        rate.add(holds(change / rows / (which ? 1 : 1e-6), lower, upper));
    }
    const { lower = [], upper = [] } = await predict(result, { predictors: data.predictors }, { interval: true });
    for (const [at, value] of mean.entries()) means.add(holds(value, lower[at], upper[at]));
    const [least, greatest] = [Math.min(...number), Math.max(...number)];
    const beyond = { predictors: { number: [greatest + (greatest - least) / 2], group: ['a'] } };
    const forecast = await predict(result, beyond, { interval: true, extrapolate: true });
    for (const [at, value] of (await predict(truth, beyond)).mean.entries())
      forecasts.add(holds(value, forecast.lower?.[at] ?? null, forecast.upper?.[at] ?? null));
    for (const [i, interval] of confidenceIntervals(result).entries()) {
      const own = slopes[i % 3];
      coefficients.add(holds(own[Math.floor(i / 3)] - own[parts.length - 1], interval.lower, interval.upper));
    }
  }
  return { effects, means, forecasts, coefficients, byEffect };
}

function areaUnderCurve(ordinary: Float64Array, spoilt: Float64Array): number {
  let wins = 0;
  for (const high of spoilt) for (const low of ordinary) wins += high > low ? 1 : high === low ? 0.5 : 0;
  return wins / (ordinary.length * spoilt.length);
}

/**
 * Fits half of the rows, and scores the others as they are and spoilt in four ways: two parts swapped, one part × 10, the
 * row's largest part × 0.01, and the table's largest part × 10. It gives the four AUCs, and the ordinary rows at p < 0.05.
 */
export async function outlierTrial(
  { fit, outliers }: Library,
  data: Data,
  seed: number,
): Promise<{ aucs: number[]; alarms: number }> {
  const [random, parts] = [new Random(seed), data.parts.length];
  const order = shuffled([...new Array(data.x.length / parts).keys()], random);
  const [training, held] = [0, 1].map((half) =>
    rowsOf(
      data,
      order.filter((_, i) => i % 2 === half),
    ),
  );
  const model = await fit(training, { close: true });
  const largestOf = (values: number[]): number => values.indexOf(Math.max(...values));
  const anyPart = (): number => Math.floor(random.uniform(0, parts));
  const scaled = (row: number[], part: number, factor: number): number[] => row.with(part, row[part] * factor);
  const spoilers: ((row: number[]) => number[])[] = [
    (row) => {
      const [one, other] = shuffled([...row.keys()], random);
      return row.with(one, row[other]).with(other, row[one]);
    },
    (row) => scaled(row, anyPart(), 10),
    (row) => scaled(row, largestOf(row), 0.01),
    (row) => scaled(row, largestOf(model.totals), 10),
  ];
  const rows = Array.from({ length: held.x.length / parts }, (_, row) =>
    (held.x as number[]).slice(row * parts, (row + 1) * parts),
  );
  const ordinary = await outliers(model, held, { close: true });
  const aucs: number[] = [];
  for (const spoil of spoilers)
    aucs.push(
      areaUnderCurve(
        ordinary.score,
        (await outliers(model, { ...held, x: rows.flatMap(spoil) }, { close: true })).score,
      ),
    );
  return { aucs, alarms: ordinary.p.filter((p) => p < 0.05).length / rows.length };
}
