import { describe, expect, it } from 'vitest';
import { createEngine, evaluateSync, maximumLikelihood } from '../../dist/index.js';
import { compare, confidenceIntervals, fit, predict, residuals } from '../../dist/regression/index.js';
import { digamma } from '../../examples/learning/digamma.js';
import { simulate } from '../../harness/simulation.js';
import { expectClose, expectRelative } from '../support/expect.js';
import { ALL_TESTS } from '../support/sizes.js';
import { cpu, fieldOf, randomWeights, SLOPES, sample, zeroed } from './support.js';

const data = await sample(300);
const full = await fit(data);
const only = (...names) => ({
  ...data,
  predictors: Object.fromEntries(names.map((name) => [name, data.predictors[name]])),
});

it("is the maximum, with the covariances that the engine's own second moments give", async () => {
  const { z0, z1, site } = data.predictors;
  const z = site.map((level, row) => [1, z0[row], z1[row], Number(level === 'north'), Number(level === 'south')]);
  const estimates = fieldOf(full, 'estimate');
  const eta = z.flatMap((terms) =>
    [0, 1, 2].map((part) => terms.reduce((sum, value, term) => sum + value * (estimates[5 * part + term] ?? 0), 0)),
  );
  const exact = evaluateSync({ parts: 3, eta, x: data.x }, [
    'totalLogLikelihood',
    'logLikelihoodGradient',
    'covariance',
  ]);
  const ten = [...estimates.keys()];
  const sum = (termAt) => z.reduce((total, terms, row) => total + termAt(terms, row), 0);
  const score = (i, terms, row) => terms[i % 5] * exact.logLikelihoodGradient[3 * row + Math.floor(i / 5)];
  const matrix = (entryAt) => ten.flatMap((i) => ten.map((k) => entryAt(i, k)));
  const times = (a, b) => matrix((i, k) => ten.reduce((total, j) => total + a[10 * i + j] * b[10 * j + k], 0));
  const information = matrix((i, k) =>
    sum(
      (terms, row) =>
        terms[i % 5] * terms[k % 5] * exact.covariance[9 * row + 3 * Math.floor(i / 5) + Math.floor(k / 5)],
    ),
  );
  const meat = matrix((i, k) => sum((terms, row) => score(i, terms, row) * score(k, terms, row)));

  expect(full.terms).toEqual(['intercept', 'z0', 'z1', 'site=north', 'site=south']);
  expectClose(
    ten.map((i) => sum((terms, row) => score(i, terms, row))),
    new Array(10).fill(0),
    1e-10,
  );
  expectClose(
    times(information, full.modelCovariance),
    matrix((i, k) => Number(i === k)),
    1e-7,
  );
  expectClose(full.covariance, times(full.modelCovariance, times(meat, full.modelCovariance)), 1e-8);
  expectClose([full.logLikelihood], exact.totalLogLikelihood, 1e-9);
});

it.runIf(ALL_TESTS)(
  'recovers simulated coefficients, with 95% intervals that cover 93% to 97% of the time',
  async () => {
    const truth = [0, 1].flatMap((part) => SLOPES.map((row) => row[part]));
    const [repeats, covered, sums] = [1000, truth.map(() => 0), truth.map(() => 0)];
    for (let seed = 1; seed <= repeats; seed++) {
      const result = await fit(await simulate(cpu, SLOPES, 250, seed));
      for (const [i, { lower, upper }] of confidenceIntervals(result).entries()) {
        covered[i] += Number(lower < truth[i] && truth[i] < upper) / repeats;
        sums[i] += result.coefficients[i].estimate / repeats;
      }
    }
    expectClose(
      covered,
      truth.map(() => 0.95),
      0.02,
    );
    expectClose(sums, truth, 0.06);
  },
);

it("has a fitted mean that is unbiased where the Dirichlet's is not", async () => {
  /** The Dirichlet's maximum-likelihood mean, by Minka's fixed point with the digamma function inverted by bisection. */
  const dirichletMean = (x) => {
    const logs = [0, 1, 2].map(
      (part) => x.reduce((sum, share, at) => sum + (at % 3 === part ? Math.log(share) : 0), 0) / (x.length / 3),
    );
    let alpha = [1, 1, 1];
    for (let step = 0; step < 100; step++) {
      const ofSum = digamma(alpha[0] + alpha[1] + alpha[2]);
      alpha = logs.map((log) => {
        let value = 1;
        for (let stride = 8; stride > 1e-6; stride /= 2)
          value *= Math.exp(digamma(value) < ofSum + log ? stride : -stride);
        return value;
      });
    }
    return alpha.map((value) => value / (alpha[0] + alpha[1] + alpha[2]));
  };
  // Of neither family: half the rows come from each of two distributions.
  const eta = [0, -30, -2, -8, 0, -60];
  const { mean } = evaluateSync({ parts: 3, eta }, ['mean']);
  const biases = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let seed = 0; seed < 300; seed++) {
    const x = await cpu.sample({ parts: 3, eta }, { count: 10, seed });
    const means = [(await predict(await fit({ parts: ['a', 'b', 'c'], x }), {})).mean, dirichletMean(x)];
    for (const [family, fitted] of means.entries())
      for (const i of [0, 1, 2]) biases[family][i] += (fitted[i] - (mean[i] + mean[3 + i]) / 2) / 300;
  }
  const [ofCc, ofDirichlet] = biases.map((bias) => Math.max(...bias.map(Math.abs)));
  expect(ofCc).toBeLessThan(0.005);
  expect(ofDirichlet).toBeGreaterThan(0.025);
});

it('agrees with maximumLikelihood when there are no predictors', async () => {
  const { eta } = await maximumLikelihood(cpu, { parts: 3, x: data.x });
  expectClose(fieldOf(await fit(only()), 'estimate'), [eta[0] - eta[2], eta[1] - eta[2]], 1e-8);
});

it('changes only the table under another reference, baseline or unit', async () => {
  const z0 = data.predictors.z0.map((value) => 1e9 + 1e6 * value);
  const moved = { ...data, predictors: { ...data.predictors, z0 } };
  const other = await fit(moved, { reference: 'part0', baselines: { site: 'south' } });
  expectClose((await predict(other, moved)).mean, (await predict(full, data)).mean, 1e-10);
  expect(other.coefficients[6]).toMatchObject({ part: 'part2', term: 'z0' });
  expectRelative(
    [other.coefficients[6].estimate, other.coefficients[6].se],
    [-full.coefficients[1].estimate / 1e6, full.coefficients[1].se / 1e6],
    1e-7,
  );
  expect(other.terms.slice(3)).toEqual(['site=east', 'site=north']);
});

it('takes weights as repeated rows, with a sandwich that only counts them so if asked', async () => {
  const weights = randomWeights(300);
  const copies = [...weights].flatMap((count, row) => new Array(count).fill(row));
  const repeated = await fit({
    parts: data.parts,
    x: copies.flatMap((row) => [...data.x.subarray(3 * row, 3 * row + 3)]),
    predictors: Object.fromEntries(
      Object.entries(data.predictors).map(([name, column]) => [name, copies.map((row) => column[row])]),
    ),
  });
  const counted = await fit({ ...data, weights }, { frequencyWeights: true });
  for (const field of ['estimate', 'se', 'modelSe'])
    expectRelative(fieldOf(counted, field), fieldOf(repeated, field), 1e-7);
  expectRelative([counted.logLikelihood], [repeated.logLikelihood], 1e-12);
  const figuresOf = ({ effects, tests }) => [
    ...effects.flatMap(({ lower, upper, p }) => [lower, upper, p]),
    ...tests.map(({ p }) => p),
  ];
  expectRelative(figuresOf(counted), figuresOf(repeated), 1e-3);
  expectRelative(fieldOf(await fit({ ...data, weights: weights.map(() => 1e6) }), 'se'), fieldOf(full, 'se'), 1e-7);
});

it('shrinks the slopes with a ridge, to where the gradient balances it', async () => {
  const [ridge, single] = [5, only('z0')];
  const result = await fit(single, { ridge });
  const { centres, scales } = result.coding;
  const misses = await residuals(result, single);
  const slopes = result.standardisedCoefficients[1];
  const gradient = [0, 1, 2].map((part) =>
    single.predictors.z0.reduce(
      (sum, value, row) => sum + ((value - centres[0]) / scales[0]) * misses[3 * row + part],
      0,
    ),
  );
  expectClose(
    gradient,
    slopes.map((slope) => ridge * (slope - (slopes[0] + slopes[1] + slopes[2]) / 3)),
    1e-9,
  );
  expect(Math.abs(result.degreesOfFreedom - 3)).toBeLessThan(0.9);
});

it('gives standardised residuals of variance 1, and p-values that match the intervals', async () => {
  const standardised = await residuals(full, data, { type: 'standardised' });
  expectClose([standardised.reduce((sum, value) => sum + value ** 2, 0) / 900], [1], 0.15);
  const { estimate, p } = full.coefficients[2];
  const { lower, upper } = confidenceIntervals(full, 1 - p)[2];
  expectClose([estimate > 0 ? lower : upper], [0], 1e-9);
});

describe('compare', () => {
  it('finds the predictor that matters, and not the others', async () => {
    const [without, enough] = [await fit(only('z1', 'site')), await fit(only('z0'))];
    const [needed, spare] = [compare(without, full), compare(full, enough)];
    expect([needed.terms, needed.degreesOfFreedom, spare.degreesOfFreedom]).toEqual([['z0'], 2, 6]);
    expect([needed.wald.p < 1e-4, needed.score.p < 1e-6, spare.score.p > 0.01]).toEqual([true, true, true]);
    expectRelative([needed.score.p], [full.tests[0].p], 0.01);

    const [a, b, [aa, ab, bb]] = [
      full.coefficients[1].estimate,
      full.coefficients[6].estimate,
      [11, 16, 66].map((at) => full.covariance[at]),
    ];
    expectRelative([needed.wald.statistic], [(a * a * bb - 2 * a * b * ab + b * b * aa) / (aa * bb - ab * ab)], 1e-9);
  });

  it('depends on neither the reference, however rare, nor the order of the rows', async () => {
    const rare = { ...data, x: data.x.map((share, at) => (at % 3 === 1 ? 1e-8 * share : share)) };
    const reversed = {
      parts: data.parts,
      x: rare.x.map((_, at) => rare.x[3 * (299 - Math.floor(at / 3)) + (at % 3)]),
      predictors: { z1: data.predictors.z1.toReversed() },
    };
    const smaller = await fit(reversed, { close: true });
    const statisticAgainst = async (reference) =>
      compare(smaller, await fit(rare, { close: true, reference })).score.statistic;
    expect(await statisticAgainst('part1')).toBe(await statisticAgainst('part2'));
  });

  it('refuses fits that are not nested, or not of the same rows', async () => {
    const [first, second, other] = [await fit(only('z0')), await fit(only('site')), await fit(await sample(300, 2))];
    expect(() => compare(first, second)).toThrow(/not nested.*"z0"/);
    expect(() => compare(first, other)).toThrow('same rows');
  });
});

describe('a mistake gets a message that names it', () => {
  const { z0, z1, site } = data.predictors;
  const changed = (predictors) => ({ ...data, predictors: { ...data.predictors, ...predictors } });

  it.each([
    [changed({ both: z0.map((value, row) => 2 * value - z1[row] + 7) }), /"both" is collinear with "z0" and "z1"/],
    [changed({ inland: site.map((level) => level === 'north') }), /"inland" is collinear with "site"/],
    [changed({ z1: z1.map(() => 0.1) }), /"z1" is constant, at 0.1/],
    [changed({ site: site.map(() => 'one') }), /"site" is constant, at "one"/],
    [changed({ z1: z1.with(7, NaN) }), /"z1", at row 7, has a missing value/],
    [changed({ z1: [...z1].with(0, null) }), /"z1", at row 0, has a missing value/],
    [changed({ z1: [...z1].with(3, '4') }), /"z1", at row 3, is "4"; expected a finite number/],
    [changed({ site: site.with(9, '') }), /"site", at row 9, has a missing value/],
    [changed({ z1: [1, 2] }), /"z1" has 2 values; expected 300/],
    [changed({ intercept: z0.map(Math.abs) }), /"intercept" has the name of another term/],
    [{ ...data, weights: z0.map(() => 1).with(5, -1) }, /"weights", at row 5, is -1/],
    [{ ...data, x: data.x.with(4, -1) }, /^Row 1 of x, part 1, is -1.*Correct it\.$/],
    [{ ...data, parts: 3 }, /parts must be an array of at least two names/],
    [{ parts: ['a', 'b'], x: [] }, /at least one row/],
    [
      {
        parts: Array.from({ length: 1002 }, (_, i) => `${i}`),
        x: new Float64Array(1_002_000).fill(1 / 1002),
        predictors: { id: Array.from({ length: 1000 }, (_, i) => `${i}`) },
      },
      /"id" has 1000 levels.*limit is 1000000/,
    ],
  ])('case %#', async (mistaken, message) => {
    await expect(fit(mistaken)).rejects.toThrow(message);
  });

  it('in the data to predict', async () => {
    await expect(predict(full, changed({ site: site.with(4, 'west') }))).rejects.toThrow(
      /"site", at row 4, has the level "west", which the fit did not see/,
    );
    await expect(predict(full, only('z0', 'site'))).rejects.toThrow(/"z1" is missing/);
    await expect(predict(full, { ...data, parts: data.parts.toReversed() })).rejects.toThrow("must be the model's");
    await expect(predict(full, changed({ z0: z0.with(2, 1e300) }), { extrapolate: true })).rejects.toThrow(
      'row 2 are too far',
    );
  });

  it('a fit that does not converge, or is aborted, gives no result', async () => {
    await expect(fit(data, { maxSteps: 1 })).rejects.toMatchObject({
      name: 'ConvergenceError',
      message: expect.stringContaining('did not converge in 1 steps'),
    });
    await expect(fit(data, { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
  });
});

it("ends at the float64 fit on the CPU's float32 engine, also with separation", async () => {
  const table = zeroed(data, 1, (row) => data.predictors.site[row] === 'east');
  const engine = await createEngine({ backend: 'cpu', precision: 'float32' });
  const [fast, exact] = [await fit(table, { close: true, engine }), await fit(table, { close: true })];
  engine.destroy();
  expectRelative(fieldOf(fast, 'estimate'), fieldOf(exact, 'estimate'), 1e-7);
  expectRelative([fast.logLikelihood], [exact.logLikelihood], 1e-12);
});

it.each(['canonical', 'logit'])('fits factors alone as it fits their indicators, under the %s link', async (link) => {
  const { site, z0 } = data.predictors;
  const [high, weights] = [Array.from(z0, (value) => value > 0), randomWeights(300)];
  const table = { ...zeroed(data, 1, (row) => site[row] === 'north'), weights };
  const [north, south] = ['north', 'south'].map((level) => site.map((own) => Number(own === level)));
  const [byLevels, byNumbers] = await Promise.all(
    [
      { site, high },
      { north, south, high: high.map(Number) },
    ].map((predictors) => fit({ ...table, predictors }, { close: true, link })),
  );
  expectRelative(fieldOf(byLevels, 'estimate'), fieldOf(byNumbers, 'estimate'), 1e-7);
  expectRelative([byLevels.logLikelihood], [byNumbers.logLikelihood], 1e-9);
  expect(byLevels.separation).toEqual([{ part: 'part1', terms: ['site=north'] }]);
});
