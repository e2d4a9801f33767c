// Effects on the scale of shares, with their intervals and tests, and one test for each predictor.
import type { Rows } from '../rows.js';
import type { Effect, PredictorTest } from '../types.js';
import { rowOf } from '../vectors.js';
import { type Family, familiesOf, type Hypothesis, hypothesisOf } from './contrasts.js';
import { EffectTest, type ScoreTest, type Split, splitPart } from './effect-test.js';
import type { Fitted } from './fitted.js';
import { type Marginal, Marginals } from './marginal.js';
import { type NullResiduals, nullMeans, nullResidualsOf } from './null-residuals.js';
import { testTerms } from './predictor-test.js';
import { Projection, type Support } from './projection.js';
import { type Uncertainty, uncertaintyOf } from './sandwich.js';
import { adjustedForMany, normalZ, reach95, studentP } from './tails.js';
import { isConstantInUnits, type Units, unitsOf } from './units.js';

/** With so many degrees of freedom, by the design and by the residuals, the sandwich error gives p too. */
const LARGE_SAMPLE = 200;

const LEVEL = 0.05;

/** One effect on every part, as it is worked out. */
interface Working extends Marginal {
  support: Support;
  uncertainties: (Uncertainty | undefined)[];
}

/** Finds the rows that bear on a contrast, by its group. */
function supportsIn(
  rows: Rows,
  units: Units,
  leading: Float64Array | undefined,
): (group: number | undefined) => Support {
  const byLevel = Array.from({ length: rows.layout.groups + 1 }, (): number[] => []);
  for (let row = 0; leading && row < rows.length; row++) byLevel[leading[rows.places[row]]].push(row);
  return (group) => ({
    group,
    units: group === undefined ? units : unitsOf(rows, Int32Array.from(byLevel[0].concat(byLevel[group + 1]))),
  });
}

/**
 * The interval is the sandwich's. That is too short where a part is rare, which the score test knows, so the end towards 0 is
 * moved if need be, to where an interval of the test's own p would have it. It then holds 0 just when p is at least 0.05.
 */
function conclude(
  estimate: number,
  error: Uncertainty | undefined,
  test: ScoreTest | undefined,
): Pick<Effect, 'lower' | 'upper' | 'p'> {
  const se = error ? Math.sqrt(error.variance) : test?.se;
  if (!se) return { lower: null, upper: null, p: test?.p ?? null };
  const degrees = error?.degreesOfFreedom ?? 1;
  const [reach, ownP] = [se * reach95(degrees), studentP(estimate / se, degrees)];
  // The score speaks of a linear trend, and for a curve that may point the other way.
  const p = !test ? ownP : test.score * estimate < 0 && test.p < LEVEL ? Math.max(test.p, ownP) : test.p;
  const size = Math.abs(estimate);
  const byTest = p < 1 ? (size * normalZ(LEVEL)) / normalZ(p) : Infinity;
  const near = size - (p < LEVEL === reach < size ? reach : Math.min(byTest, size + reach));
  const [lower, upper] = estimate < 0 ? [estimate - reach, -near] : [near, estimate + reach];
  return { lower, upper, p };
}

function hasShare({ x, parts }: Rows, { members }: Units, part: number): boolean {
  return members.some((row) => x[row * parts + part] > 0);
}

export class Effects {
  private readonly fitted: Fitted;
  private readonly families: { family: Family; workings: Working[] }[];

  private constructor(fitted: Fitted, families: Effects['families']) {
    this.fitted = fitted;
    this.families = families;
  }

  /** The estimates. `addErrors` for each part, and then `test`, complete them. */
  static async estimate(fitted: Fitted): Promise<Effects> {
    const { design, residual, variables } = fitted;
    const marginals = new Marginals(fitted);
    const supportOf = supportsIn(residual.rows, residual.units, variables[design.leading]);
    const families: Effects['families'] = [];
    for (const family of familiesOf(design)) {
      const workings = (await marginals.of(family)).map((marginal) => ({
        ...marginal,
        support: supportOf(marginal.group),
        uncertainties: [],
      }));
      families.push({ family, workings });
    }
    return new Effects(fitted, families);
  }

  addErrors(part: number, projection: Projection, residuals: Float64Array): void {
    for (const { gradients, linearContrast, support, uncertainties, samplingVariances } of this.families.flatMap(
      ({ workings }) => workings,
    )) {
      const influence = projection.influenceOn(rowOf(gradients, part, linearContrast.length), support);
      const error = uncertaintyOf(influence, support.units, residuals);
      uncertainties[part] = error && { ...error, variance: error.variance + samplingVariances[part] };
    }
  }

  async test(parts: readonly string[]): Promise<{ effects: Effect[]; tests: PredictorTest[] }> {
    const { design, tested } = this.fitted;
    const units = unitsOf(tested.rows);
    const leastSquares = new Projection(tested.rows, units, tested.rows.weights);
    const supportOf = supportsIn(tested.rows, units, this.fitted.variables[design.leading]);
    const [effects, tests]: [Omit<Effect, 'q'>[], PredictorTest[]] = [[], []];
    for (const { family, workings } of this.families) {
      const hypothesis = hypothesisOf(design, family.foci, 'every');
      const permutes = canPermute(this.fitted, units, hypothesis.variables);
      const nulls = await this.nullsUnder(hypothesis);
      const test = nulls && testTerms(tested.rows, units, hypothesis.excluded, nulls, permutes);
      tests.push({ predictor: hypothesis.name, p: test?.p ?? null });
      // On the scale of shares there is an interaction even without its terms, so the effect's test leaves out all of its predictors.
      const effectNulls =
        family.foci.length > 1 ? await this.nullsUnder(hypothesisOf(design, family.foci, 'some')) : nulls;
      const effectTests = workings.map(
        ({ linearContrast, group }) => new EffectTest(leastSquares, linearContrast, supportOf(group), permutes),
      );
      for (const [part, name] of parts.entries()) {
        const split = lazy(() => effectNulls && splitPart(leastSquares, effectNulls, part));
        for (const [i, working] of workings.entries())
          effects.push({
            part: name,
            term: working.name,
            estimate: working.estimates[part],
            ...this.verdict(working, part, effectTests[i], split),
          });
        await this.fitted.problem.context.pause();
      }
    }
    const qs = adjustedForMany(effects.map(({ p }) => p));
    const clarityOf = ({ estimate, lower, upper }: Omit<Effect, 'q'>): number =>
      Math.abs(estimate) / ((upper ?? 1) - (lower ?? 0)) || 0;
    const sorted = effects
      .map((effect, i) => ({ ...effect, q: qs[i] }))
      .sort((a, b) => (a.p ?? 2) - (b.p ?? 2) || clarityOf(b) - clarityOf(a));
    return { effects: sorted, tests };
  }

  private async nullsUnder({ excluded }: Hypothesis): Promise<NullResiduals | undefined> {
    const { problem, basis, tested, isCollinear } = this.fitted;
    const means = isCollinear ? undefined : await nullMeans(problem, basis, tested.rows, excluded);
    return means && nullResidualsOf(tested, means);
  }

  private verdict(
    { estimates, uncertainties, support }: Working,
    part: number,
    effectTest: EffectTest,
    splitOf: () => Split | undefined,
  ): Pick<Effect, 'lower' | 'upper' | 'p'> {
    const { problem, residual } = this.fitted;
    const [estimate, error, withheld] = [estimates[part], uncertainties[part], { lower: null, upper: null, p: null }];
    if (!effectTest.holds) return withheld;
    if (!hasShare(residual.rows, support.units, part))
      return { lower: -Math.abs(estimate), upper: Math.abs(estimate), p: 1 };
    // A small group can be all zeros by chance, and its residuals then show no error at all.
    const degrees = Math.min(
      error?.degreesOfFreedom ?? 0,
      effectTest.influence.effectiveUnits * this.fitted.carrying[part],
    );
    if (degrees >= LARGE_SAMPLE && problem.ridge === 0) return conclude(estimate, error, undefined);
    const split = splitOf();
    const test = split && effectTest.test(split);
    // A ridge draws the estimate towards 0, so no interval about it would hold.
    return !test ? withheld : problem.ridge > 0 ? { ...withheld, p: test.p } : conclude(estimate, error, test);
  }
}

/** Whether these variables are constant within each cluster. */
export function canPermute(
  { variables, tested }: Pick<Fitted, 'variables' | 'tested'>,
  units: Units,
  which: number[],
): boolean {
  return !tested.rows.clusters || which.every((variable) => isConstantInUnits(units, variables[variable]));
}

function lazy<Value>(make: () => Value): () => Value {
  let made: [Value] | undefined;
  return () => {
    made ??= [make()];
    return made[0];
  };
}
