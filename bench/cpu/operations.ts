// Every operation on the CPU, beside the baseline if there is one.
import { Random } from '../../harness/random.js';
import type { FloatArray, OutputName } from '../../src/index.js';
import { atLeast, type Check, type Findings, type Settings } from '../findings.js';
import { type Contender, type Race, race } from '../race.js';
import { rowsFor, VALUE_AND_GRADIENT } from '../rig.js';
import { hostTimer } from '../timing.js';
import { BASELINE, type Entrant, FLOAT32, FLOAT64, openEntrants } from './contenders.js';

const PARTS = [10, 1000];
const TERMS = 10;

/** The least multiples of the baseline's rate, if that is version 0.2.0. */
const TARGETS = { [FLOAT32]: 6, [FLOAT64]: 3 };

type Data = { parts: number } & Record<
  'eta' | 'other' | 'near' | 'lambda' | 'x' | 'predictors' | 'coefficients',
  FloatArray
>;
type Call = (entrant: Entrant, data: Data) => Promise<unknown>;

const evaluating =
  (...outputs: OutputName[]): Call =>
  ({ engine }, { parts, eta }) =>
    engine.evaluate({ parts, eta }, outputs);

const CALLS: Record<string, Call> = {
  'value plus gradient from lambda': ({ engine }, { parts, lambda }) =>
    engine.evaluate({ parts, lambda }, VALUE_AND_GRADIENT),
  'log-likelihood plus gradient': ({ engine }, { parts, eta, x }) =>
    engine.evaluate({ parts, eta, x }, ['logLikelihood', 'logLikelihoodGradient']),
  'their totals': ({ engine }, { parts, eta, x }) =>
    engine.evaluate({ parts, eta, x }, ['totalLogLikelihood', 'totalLogLikelihoodGradient']),
  entropy: evaluating('entropy'),
  variance: evaluating('variance'),
  covarianceProduct: ({ engine }, { parts, eta, other }) =>
    engine.evaluate({ parts, eta, vector: other }, ['covarianceProduct']),
  covariance: evaluating('covariance'),
  'klDivergence, far rows': ({ engine }, { parts, eta, other }) =>
    engine.klDivergence({ parts, eta }, { parts, eta: other }),
  'klDivergence, near rows': ({ engine }, { parts, eta, near }) =>
    engine.klDivergence({ parts, eta }, { parts, eta: near }),
  logMgf: ({ engine }, { parts, eta, other }) => engine.logMgf({ parts, eta }, other),
  sample: ({ engine }, { parts, eta }) => engine.sample({ parts, eta }, { seed: 1 }),
  etaFromMean: ({ engine }, { parts, x }) => engine.etaFromMean({ parts, mean: x }),
  [`evaluateLinear, ${TERMS} terms`]: ({ library, engine }, { parts, predictors, coefficients, x }) =>
    library.evaluateLinear(engine, { parts, predictors, coefficients, x }, ['logLikelihood', 'mean']),
};

function dataFor(rows: number, parts: number, { Values }: Entrant): Data {
  const random = new Random(parts);
  const floats = (length: number, size: number): FloatArray => new Values(random.floats(length, -size, size));
  const eta = floats(rows * parts, 6);
  return {
    parts,
    eta,
    other: floats(rows * parts, 6),
    near: eta.map((logit) => 1.0001 * logit),
    lambda: eta.map(Math.exp),
    x: new Values(random.compositions(rows, parts)),
    predictors: floats(rows * TERMS, 1),
    coefficients: floats(TERMS * parts, 1),
  };
}

function checksOf(
  { rateOf }: Race,
  column: number | string,
  rowNames: string[],
  targets: Record<string, number>,
): Check[] {
  return rowNames.flatMap((row) =>
    Object.entries(targets).map(([name, least]) =>
      atLeast(`${row}, ${name} ÷ baseline`, rateOf(row, name) / rateOf(row, BASELINE), least, Number(column)),
    ),
  );
}

export async function measureOperations({ values, rounds, sampleMs }: Settings): Promise<Findings> {
  const entrants = await openEntrants();
  const findings: Findings = { figures: [], checks: [] };
  for (const parts of PARTS) {
    const contenders: Contender[] = entrants.flatMap((entrant) => {
      // The slow one gets less to do.
      const share = values / (entrant.name === BASELINE ? 32 : 4);
      const [usual, few] = [share, (4 * share) / parts].map((count) => dataFor(rowsFor(count, parts), parts, entrant));
      return Object.entries(CALLS).map(([name, call]) => {
        const data = name === 'covariance' ? few : usual;
        const time = hostTimer(() => call(entrant, data), sampleMs);
        return { name, column: entrant.name, rows: data.eta.length / parts, time };
      });
    });
    // Those that are compared run one after another.
    const names = Object.keys(CALLS);
    contenders.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
    const rates = await race(`K = ${parts}, rows a second`, contenders, rounds);
    findings.figures.push(...rates.figures);
    if (entrants.some(({ name }) => name === BASELINE)) findings.checks.push(...checksOf(rates, parts, names, TARGETS));
  }
  return findings;
}

export async function measureSynchronous({ parts: allParts, values, rounds, sampleMs }: Settings): Promise<Findings> {
  const entrants = (await openEntrants()).filter(({ name }) => name !== FLOAT32);
  const findings: Findings = { figures: [], checks: [] };
  for (const parts of [...allParts, 1000, 50_000]) {
    const sizes = { 'evaluateSync, a large batch': rowsFor(values / 16, parts), 'evaluateSync, one row': 1 };
    const contenders = Object.entries(sizes).flatMap(([name, rows]) => {
      const batch = { parts, eta: Float64Array.from(new Random(parts).floats(rows * parts, -6, 6)) };
      return entrants.map(({ name: column, library }) => {
        // A call for one short row is quicker than the clock, and than a promise.
        const calls = rows * parts < 1000 ? 100 : 1;
        const repeat = (): void => {
          for (let call = 0; call < calls; call++) library.evaluateSync(batch, VALUE_AND_GRADIENT);
        };
        return { name, column, rows: rows * calls, time: hostTimer(repeat, sampleMs) };
      });
    });
    const rates = await race('evaluateSync, rows a second', contenders, rounds);
    findings.figures.push(
      ...rates.figures.map((cell) => ({ ...cell, row: `${cell.row}, ${cell.column}`, column: parts })),
    );
    if (entrants.length < 2) continue;
    const [large, single] = Object.keys(sizes);
    findings.checks.push(
      ...checksOf(rates, parts, [large], { [FLOAT64]: 2 }),
      ...checksOf(rates, parts, [single], { [FLOAT64]: 1 }),
    );
  }
  return findings;
}
