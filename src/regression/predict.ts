import { floatsOf } from '../batch/chunk.js';
import { createEngine, type Engine, evaluateLinear, type FloatArray, type LinearOutput } from '../index.js';
import { checkChoice, checkKeys } from '../util/checks.js';
import { linearMap } from '../util/linear-map.js';
import { show } from '../util/show.js';
import { TimeSlicer } from '../util/time-slicer.js';
import { columnOf, DATA_FIELDS, Design } from './design.js';
import { checkShares } from './shares.js';
import type { Data, Model, PassOptions, Prediction } from './types.js';

/** A row's terms may add up to so many times its distance from the top, which is about 1 / mean, before float32 is not enough. */
const MAX_CANCELLATION = 100;

const BLOCK_VALUES = 2 ** 18;

type Outputs = Partial<Record<LinearOutput, FloatArray>> & { mean: FloatArray };

/** `parts`, if given, must be the model's. */
type NewData = Partial<Data>;

function rowsOf({ parts, predictors }: Model, data: NewData): number {
  if (data.parts && (data.parts.length !== parts.length || parts.some((part, i) => part !== data.parts?.[i]))) {
    throw new RangeError(`The data's parts must be the model's, in its order: ${parts.map(show).join(', ')}.`);
  }
  const columns = data.predictors ?? {};
  const rows =
    predictors.length > 0
      ? columnOf(columns, predictors[0].name).length
      : data.x
        ? Math.floor(data.x.length / parts.length)
        : (Object.values(columns)[0]?.length ?? 1);
  if (data.x && data.x.length !== rows * parts.length) {
    throw new RangeError(`x must hold ${rows} rows of ${parts.length} parts; got ${data.x.length} values.`);
  }
  return rows;
}

/** Forms in float64 the logits of the rows whose terms cancel, and evaluates those again. */
async function redoCancellingRows(
  engine: Engine<FloatArray>,
  batch: { parts: number; coefficients: Float64Array; predictors: Float64Array; x: FloatArray | undefined },
  results: Outputs,
): Promise<void> {
  const { parts, coefficients, predictors, x } = batch;
  const terms = coefficients.length / parts;
  const [sizes, magnitudes, bounds] = [coefficients.map(Math.abs), predictors.map(Math.abs), new Float64Array(parts)];
  const redone: number[] = [];
  for (let row = 0; row * terms < predictors.length; row++) {
    linearMap(magnitudes, row * terms, sizes, parts, bounds, 0);
    let worst = 0;
    for (let i = 0; i < parts; i++) worst = Math.max(worst, bounds[i] * results.mean[row * parts + i]);
    if (worst > MAX_CANCELLATION) redone.push(row);
  }
  const eta = new Float64Array(redone.length * parts);
  for (const [i, row] of redone.entries()) linearMap(predictors, row * terms, coefficients, parts, eta, i * parts);
  const shares = x && eta.map((_, at) => x[redone[Math.floor(at / parts)] * parts + (at % parts)]);
  const outputs = Object.keys(results) as LinearOutput[];
  const exact = await engine.evaluate({ parts, eta, x: shares }, outputs, { close: true });
  for (const name of outputs) {
    const width = exact[name].length / redone.length;
    for (const [i, row] of redone.entries())
      results[name]?.set(exact[name].subarray(i * width, (i + 1) * width), row * width);
  }
}

async function evaluateModel(
  model: Model,
  data: NewData,
  outputs: LinearOutput[],
  options: PassOptions,
): Promise<Outputs> {
  checkKeys('the data', data, DATA_FIELDS);
  const { close, signal, engine = await createEngine({ backend: 'cpu' }) } = options;
  const parts = model.parts.length;
  const rows = rowsOf(model, data);
  const design = new Design(model.predictors, data.predictors ?? {}, rows);
  const coefficients = Float64Array.from(model.standardisedCoefficients.flat());
  const [blockRows, slicer] = [Math.ceil(BLOCK_VALUES / Math.max(parts, design.terms)), new TimeSlicer()];
  const all: Partial<Outputs> = {};
  for (let first = 0; first === 0 || first < rows; first += blockRows) {
    const count = Math.min(blockRows, rows - first);
    const predictors = new Float64Array(count * design.terms);
    for (let row = 0; row < count; row++) design.write(first + row, predictors, row * design.terms);
    const batch = {
      parts,
      coefficients,
      predictors,
      x: data.x && floatsOf(data.x, first * parts, (first + count) * parts),
    };
    const results: Outputs = await evaluateLinear(engine, batch, outputs, { close, signal }).catch((error) => {
      // The same fault in the whole of x has the row's true number.
      if (error.field === 'x' && data.x) checkShares(parts, data.x, close);
      throw error.field === 'predictors'
        ? new RangeError(
            `The predictors of row ${first + error.row} are too far beyond those of the fit: its logits overflow.`,
          )
        : error;
    });
    if (engine.backend === 'webgpu') await redoCancellingRows(engine, batch, results);
    for (const name of outputs) {
      const values = results[name] as FloatArray;
      const width = name === 'logLikelihood' ? 1 : parts;
      all[name] ??= new (values.constructor as Float64ArrayConstructor)(rows * width);
      all[name].set(values, first * width);
    }
    await slicer.pauseIfDue();
  }
  return all as Outputs;
}

/** Each row's expected shares and, if the data have `x`, its log-likelihood. Without an engine it works on the CPU, in float64. */
export async function predict<Values extends FloatArray = Float64Array>(
  model: Model,
  data: NewData,
  options: PassOptions<Values> = {},
): Promise<Prediction<Values>> {
  checkKeys('the options', options, ['close', 'engine', 'signal']);
  const { mean, logLikelihood } = await evaluateModel(
    model,
    data,
    data?.x ? ['mean', 'logLikelihood'] : ['mean'],
    options,
  );
  return { mean, logLikelihood } as Prediction<Values>;
}

/** Each row's logits, K a row in float64, for any of the engine's outputs and methods. */
export function logits(model: Model, data: NewData): Float64Array {
  checkKeys('the data', data, DATA_FIELDS);
  const [parts, rows] = [model.parts.length, rowsOf(model, data)];
  const design = new Design(model.predictors, data.predictors ?? {}, rows);
  const coefficients = Float64Array.from(model.standardisedCoefficients.flat());
  const [terms, eta] = [new Float64Array(design.terms), new Float64Array(rows * parts)];
  for (let row = 0; row < rows; row++) {
    design.write(row, terms, 0);
    linearMap(terms, 0, coefficients, parts, eta, row * parts);
  }
  return eta;
}

/** Each share less its mean. Standardised ones are also divided by its standard deviation under the model. */
export async function residuals<Values extends FloatArray = Float64Array>(
  model: Model,
  data: NewData & Pick<Data, 'x'>,
  options: PassOptions<Values> & { type?: 'raw' | 'standardised' | undefined } = {},
): Promise<Values> {
  checkKeys('the options', options, ['close', 'engine', 'signal', 'type']);
  const type = checkChoice('type', options.type ?? 'raw', ['raw', 'standardised']);
  if (!data?.x) throw new TypeError('residuals needs x, and the data have none.');
  const { mean, variance } = await evaluateModel(
    model,
    data,
    type === 'raw' ? ['mean'] : ['mean', 'variance'],
    options,
  );
  const [{ x }, parts] = [data, model.parts.length];
  for (let start = 0; start < mean.length; start += parts) {
    let sum = 0;
    for (let at = start; at < start + parts; at++) sum += x[at];
    for (let at = start; at < start + parts; at++) mean[at] = (x[at] / sum - mean[at]) / Math.sqrt(variance?.[at] ?? 1);
  }
  return mean as Values;
}
