import { createEngine, type Engine, type FloatArray } from '../index.js';
import { checkChoice, checkFlag, checkInteger, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { ConvergenceError } from './errors.js';
import { Newton, type Optimum } from './newton.js';
import { prepare } from './prepare.js';
import { Ridge } from './ridge.js';
import type { Rows } from './rows.js';
import { findSeparatedCells } from './separation.js';
import { floorsAt, standInsFor } from './stand-ins.js';
import { startingCoefficients } from './start.js';
import { summarise } from './summary.js';
import type { Data, Fit, FitOptions } from './types.js';

/** Shares in the data from which it pays to open a GPU and compile for it. */
const GPU_VALUES = 2 ** 20;

/**
 * A part that is nearly 0 throughout a group has a maximum that float64 cannot reach. Each further attempt looks for
 * separation with shares up to this much of their part's largest taken as 0.
 */
const NEARLY_ZERO = [0, 1e-4, 1e-2];

const OPTIONS = ['close', 'engine', 'signal', 'reference', 'baselines', 'ridge', 'frequencyWeights', 'maxSteps'];

async function maximise(
  rows: Rows,
  ridge: Ridge,
  { engine, maxSteps = 100 }: FitOptions,
  cpu: Engine<FloatArray>,
): Promise<Optimum> {
  const newton = new Newton(rows, ridge, await startingCoefficients(rows, ridge.strength), maxSteps);
  const own = !engine && rows.length * rows.parts >= GPU_VALUES ? await createEngine() : undefined;
  try {
    const gpu = engine ?? own;
    if (gpu?.backend === 'webgpu') await newton.approach(gpu);
  } finally {
    own?.destroy();
  }
  if (rows.thinned()) await newton.approach(cpu);
  return newton.finish(cpu);
}

/** Fits eta = intercept + predictors × slopes by maximum likelihood. It rejects if it does not converge. */
export async function fit(data: Data, options: FitOptions = {}): Promise<Fit> {
  checkKeys('the options', options, OPTIONS);
  const { ridge = 0, maxSteps } = options;
  if (typeof ridge !== 'number' || !(ridge >= 0 && ridge < Infinity))
    throw new RangeError(`ridge must be a finite number, 0 or more; got ${show(ridge)}.`);
  if (maxSteps !== undefined) checkInteger('maxSteps', maxSteps);
  const frequencyWeights = checkFlag('frequencyWeights', options.frequencyWeights);
  const cpu = await createEngine({ backend: 'cpu' });
  const prepared = await prepare(data, options);
  const reference = checkChoice('reference', options.reference ?? data.parts.at(-1), data.parts);

  const { rows } = prepared;
  const penalty = new Ridge(ridge / prepared.weightScale, rows);
  for (let attempt = 0; ; attempt++) {
    const separated = await findSeparatedCells(rows, await floorsAt(rows, NEARLY_ZERO[attempt]));
    const fitted = separated ? rows.withStandIns(await standInsFor(rows, separated, ridge > 0)) : rows;
    const optimum = await maximise(fitted, penalty, options, cpu).catch((error) => {
      if (!(error instanceof ConvergenceError && error.rounding && attempt + 1 < NEARLY_ZERO.length)) throw error;
    });
    if (!optimum) continue;
    const settings = { parts: [...data.parts], reference, penalty, frequencyWeights };
    const result = await summarise(cpu, {
      ...prepared,
      ...optimum,
      ...settings,
      separated,
      fitted,
      nearlyZero: NEARLY_ZERO[attempt],
    });
    return data.reading === undefined ? result : { ...result, reading: data.reading };
  }
}
