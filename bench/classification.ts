// Classifying rows against prototypes in one call, beside every pair's log-likelihood with the reduction on the host.
import { Random } from '../harness/random.js';
import type { Engine, FloatArray } from '../src/index.js';
import { atLeast, type Findings, type Settings } from './findings.js';
import { race } from './race.js';
import { hostTimer } from './timing.js';

const FUSED = 'logMixture and bestComponent';
const ON_HOST = 'allPairs, reduced on the host';

const PARTS = 10;
const PROTOTYPES = 64;
const MAX_ROWS = 1_000_000;
const LEAST_GAIN = 4;

interface Classes {
  logMixture: FloatArray;
  bestComponent: Uint32Array;
}

function reduceOnHost(logLikelihood: FloatArray, rows: number): Classes {
  const [logMixture, bestComponent] = [new Float64Array(rows), new Uint32Array(rows)];
  for (let row = 0, start = 0; row < rows; row++, start += PROTOTYPES) {
    let best = start;
    for (let at = start + 1; at < start + PROTOTYPES; at++) if (logLikelihood[at] > logLikelihood[best]) best = at;
    let sum = 0;
    for (let at = start; at < start + PROTOTYPES; at++) sum += Math.exp(logLikelihood[at] - logLikelihood[best]);
    logMixture[row] = logLikelihood[best] + Math.log(sum);
    bestComponent[row] = best - start;
  }
  return { logMixture, bestComponent };
}

/** Rounding may decide between two prototypes that all but tie. */
function checkAgreement(got: Classes, expected: Classes): void {
  const rows = expected.bestComponent.length;
  const differing = expected.bestComponent.filter((best, row) => best !== got.bestComponent[row]).length;
  const isNear = (value: number, row: number): boolean => Math.abs(value - got.logMixture[row]) <= 1e-4;
  if (differing > rows / 1000 || !expected.logMixture.every(isNear)) {
    throw new Error('The two ways to classify disagree.');
  }
}

/** Arrays in to arrays out, on an engine of either back end, which `column` names. */
export async function measureClassification(
  engine: Engine<FloatArray>,
  column: string,
  { values, rounds, sampleMs }: Pick<Settings, 'values' | 'rounds' | 'sampleMs'>,
): Promise<Findings> {
  const rows = Math.min(MAX_ROWS, Math.floor(values / 4));
  const random = new Random(PROTOTYPES);
  const batch = { parts: PARTS, eta: random.floats(PROTOTYPES * PARTS, -6, 6), x: random.compositions(rows, PARTS) };
  const fused = (): Promise<Classes> => engine.evaluate(batch, ['logMixture', 'bestComponent'], { allPairs: true });
  const onHost = async (): Promise<Classes> =>
    reduceOnHost((await engine.evaluate(batch, ['logLikelihood'], { allPairs: true })).logLikelihood, rows);
  checkAgreement(await fused(), await onHost());

  const contenders = [
    { name: FUSED, column, rows, time: hostTimer(fused, sampleMs) },
    { name: ON_HOST, column, rows, time: hostTimer(onHost, sampleMs) },
  ];
  const table = `${rows.toLocaleString('en-US')} rows, K = ${PARTS}, ${PROTOTYPES} prototypes: rows a second`;
  const { figures, rateOf } = await race(table, contenders, rounds);
  const gain = rateOf(FUSED, column) / rateOf(ON_HOST, column);
  return { figures, checks: [atLeast(`${column}: classifying in one call ÷ allPairs`, gain, LEAST_GAIN)] };
}
