// npm run accuracy: the worst errors by K over the vector files, beside how often the closed form fails on the same rows.
import { openModule, type Remote } from '../harness/browser.js';
import type * as Engines from '../harness/engines.js';
import * as local from '../harness/engines.js';
import { type Errors, type Precision, SECOND_MOMENTS, worstErrors } from '../harness/errors.js';
import { pairErrors, readPairs } from '../harness/pairs.js';
import { isWrong, publishedLogAboveTop } from '../harness/published-sum.js';
import { readVectors, vectorFiles } from '../harness/vector-files.js';
import type { VectorBatch } from '../harness/vectors.js';
import type { FloatArray } from '../src/index.js';
import { showError, table } from './report.js';

const SCALARS = ['logNormalizer', 'logLikelihood', 'entropy'] as const;
const VECTORS = ['mean', 'logNormalizerGradient', 'logLikelihoodGradient'] as const;
const BANDS = [2, 3, 5, 10, 32, 64, 256, 1024, 65_536];
const CLOSED_FORM_PARTS = 1024;

/** The share of rows on which the closed form is wrong. Rows with ties, where it is 0 / 0, are left out. */
function failureRate(batches: VectorBatch[], round: (value: number) => number): string {
  const failed = batches.flatMap(({ parts, batch, truth }) =>
    Array.from(truth.logAboveTop).flatMap((exact, row) => {
      if (!batch.eta) return [];
      const eta = Array.from((batch.eta as Float32Array).subarray(row * parts, (row + 1) * parts));
      if (new Set(eta).size < parts || eta.includes(-Infinity)) return [];
      return [isWrong(publishedLogAboveTop(eta, round), exact)];
    }),
  );
  return `${Math.round((100 * failed.filter(Boolean).length) / failed.length)}%`;
}

type Host = Pick<Remote<typeof Engines>, 'evaluate' | 'call'>;

function precisionOf(name: Engines.EngineName): Precision {
  return name === 'cpu' ? 'float64' : 'float32';
}

/** The worst error of each kind of output, over these rows and engines. */
async function worstOf(host: Host, names: Engines.EngineName[], band: VectorBatch[]): Promise<string[]> {
  const all: Errors[] = [];
  for (const { batch, truth, vector, momentOutputs } of band) {
    for (const name of names) {
      const given = { ...batch, vector };
      const first = await host.evaluate(name, batch, [...SCALARS, ...VECTORS]);
      const second = momentOutputs.length > 0 ? await host.evaluate(name, given, momentOutputs) : {};
      all.push(worstErrors(given, { ...first, ...second }, truth, precisionOf(name)));
    }
  }
  return [SCALARS, VECTORS, SECOND_MOMENTS].map((outputs) =>
    showError(Math.max(...all.flatMap((errors) => outputs.map((output) => errors[output] ?? 0)))),
  );
}

async function worstOfPairs(host: Host, names: Engines.EngineName[]): Promise<string[]> {
  const all: ReturnType<typeof pairErrors>[] = [];
  for (const pairs of readPairs()) {
    for (const name of names) {
      const divergences = (await host.call(name, 'klDivergence', pairs.p, pairs.q)) as FloatArray;
      all.push(pairErrors(pairs, divergences, (await host.call(name, 'logMgf', pairs.p, pairs.t)) as FloatArray));
    }
  }
  const worst = (kind: keyof (typeof all)[number]): string => showError(Math.max(...all.map((errors) => errors[kind])));
  return [worst('divergence'), worst('near'), worst('mgf')];
}

const batches = vectorFiles().flatMap(readVectors);
const bands = BANDS.map((most, i) => {
  const least = (BANDS[i - 1] ?? 1) + 1;
  return {
    label: least === most ? `${most}` : `${least}–${most}`,
    band: batches.filter(({ parts }) => parts >= least && parts <= most),
  };
});
const { remote, close } = await openModule<typeof Engines>('harness/engines.ts');
const BACK_ENDS: [string, Host, Engines.EngineName[]][] = [
  ['GPU', remote, ['hardware', 'software']],
  ['CPU, float32', local, ['float32 cpu']],
  ['CPU, float64', local, ['cpu']],
];
try {
  const rows: string[][] = [];
  for (const { label, band } of bands) {
    const cells = [label, `${band.reduce((sum, { rows }) => sum + rows, 0)}`];
    for (const [, host, names] of BACK_ENDS) cells.push(...(await worstOf(host, names, band)));
    rows.push(cells);
  }
  const kinds = BACK_ENDS.flatMap(([name]) => [`${name}: scalars`, 'vectors', 'second']);
  console.log(`${table(['K', 'Rows', ...kinds], rows)}\n`);

  const pairs: string[][] = [];
  for (const [name, host, names] of BACK_ENDS) pairs.push([name, ...(await worstOfPairs(host, names))]);
  console.log(`${table(['Back end', 'KL', 'KL of near rows', 'logMgf'], pairs)}\n`);

  const tried = bands.slice(0, BANDS.indexOf(CLOSED_FORM_PARTS) + 1);
  const failures = Object.entries({ float32: Math.fround, float64: Number }).map(([name, round]) => [
    name,
    ...tried.map(({ band }) => failureRate(band, round)),
  ]);
  console.log(table(['Closed form fails, by K', ...tried.map(({ label }) => label)], failures));
} finally {
  await close();
}
