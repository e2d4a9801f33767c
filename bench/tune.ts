// Checks each candidate setting against the oracle, times it, and names the best at each K.
import type { Remote } from '../harness/browser.js';
import type { RowOutputName } from '../harness/errors.js';
import { pastBounds, worstErrors } from '../harness/errors.js';
import { parseVectors, type VectorBatch } from '../harness/vectors.js';
import { tilingFor } from '../src/gpu/tiling.js';
import { CANDIDATES } from './candidates.js';
import { type Options, openReport, settingsFor } from './command.js';
import { bytesPerRow } from './copy-kernel.js';
import type { Figure } from './findings.js';
import { figureTables, table, threeDigits } from './report.js';
import type * as Cases from './tune-cases.js';

type Host = Remote<typeof Cases>;
type Failure = Cases.TrialTimes['failures'][number];

/** As many as one shader takes. */
const FIRST_ORDER: RowOutputName[] = [
  'logNormalizer',
  'logLikelihood',
  'entropy',
  'logNormalizerGradient',
  'logLikelihoodGradient',
];

/** The first candidate that divides a row of so many parts as this one does, and so has the same kernels. */
function twinOf(candidate: string, parts: number): string {
  const tilingOf = (name: string): string => JSON.stringify(tilingFor(parts, CANDIDATES[name], 1));
  return Object.keys(CANDIDATES).find((other) => tilingOf(other) === tilingOf(candidate)) as string;
}

function distinctCandidates(parts: number): string[] {
  return Object.keys(CANDIDATES).filter((candidate) => twinOf(candidate, parts) === candidate);
}

/** For each K and each parameter, the vectors with the nearest number of parts. */
function nearestVectors(batches: VectorBatch[], allParts: number[]): VectorBatch[] {
  const nearest = allParts.flatMap((parts) =>
    ['eta', 'lambda'].flatMap((parameter) => {
      const distance = (batch: VectorBatch): number => Math.abs(Math.log(batch.parts / parts));
      const own = batches.filter((batch) => batch.parameter === parameter);
      return own.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
    }),
  );
  return [...new Set(nearest)];
}

async function checkConformance(host: Host, vectors: VectorBatch[]): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const { parts, parameter, batch, truth } of vectors) {
    console.error(`Checking ${parameter} at K = ${parts}`);
    for (const candidate of distinctCandidates(parts)) {
      const problem = await host.evaluate(candidate, batch, FIRST_ORDER).then(
        (results) =>
          Object.entries(pastBounds(worstErrors(batch, results, truth, 'float32'), parts, 'float32')).join('; '),
        (error: Error) => error.message,
      );
      if (problem) failures.push({ candidate, parts, message: `On the vectors of ${parameter}: ${problem}` });
    }
  }
  return failures;
}

function tuningTable({ rates, copyRates }: Cases.TrialTimes, failed: string[]): string {
  const candidates = Object.keys(CANDIDATES);
  const rows = copyRates.map(({ column, value: copyRate }) => {
    const parts = Number(column);
    const rateOf = (candidate: string): number | undefined =>
      rates.find((rate: Figure) => rate.column === parts && rate.row === twinOf(candidate, parts))?.value;
    const shares = candidates.map((candidate) => {
      const rate = rateOf(candidate);
      return rate === undefined ? 'failed' : `${threeDigits((100 * rate) / copyRate)}%`;
    });
    const sound = candidates.filter((candidate) => !failed.includes(candidate) && rateOf(candidate));
    const best = Math.max(...sound.map((candidate) => rateOf(candidate) as number));
    const winner = sound.find((candidate) => rateOf(candidate) === best);
    const bandwidth = threeDigits((copyRate * bytesPerRow('Copy', parts)) / 1e9);
    return [parts.toLocaleString('en-US'), bandwidth, ...shares, winner ?? 'none', winner ? threeDigits(best) : ''];
  });
  return table(['K', 'Copy, GB a second', ...candidates, 'Winner', 'Its rows a second'], rows);
}

/** Returns whether every candidate conforms, on the vectors of each of these texts. */
export async function tune(host: Host, options: Options, vectorTexts: string[]): Promise<boolean> {
  const device = await host.describeDevice();
  const save = openReport(options, device);
  const settings = settingsFor(options, device);
  const vectors = vectorTexts.flatMap((text) => nearestVectors(parseVectors(text), settings.parts));
  const failures = await checkConformance(host, vectors);
  console.error('Timing');
  const trials = settings.parts.map((parts) => ({ parts, candidates: distinctCandidates(parts) }));
  const times = await host.timeTrials(settings, trials);
  failures.push(...times.failures);

  const failed = Object.keys(CANDIDATES).filter((name) =>
    failures.some(({ candidate, parts }) => twinOf(name, parts) === candidate),
  );
  console.log(
    `${figureTables(times.copyVariants)}\n\nValue plus gradient, as a share of the copy kernel's bandwidth:\n`,
  );
  console.log(`${tuningTable(times, failed)}\n`);
  for (const { candidate, parts, message } of failures) console.log(`FAILED: ${candidate}, K = ${parts}. ${message}`);
  const rows = vectors.reduce((sum, { rows }) => sum + rows, 0);
  if (failures.length === 0)
    console.log(`Every candidate is within the bounds on ${rows} rows of vectors, and on the timed batches.`);
  save({ candidates: CANDIDATES, ...times, failures });
  return failures.length === 0;
}
