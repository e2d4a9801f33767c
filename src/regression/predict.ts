// A model at new rows.
import type { Engine, FloatArray } from '../index.js';
import { checkChoice, checkFlag, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { BLOCK_VALUES, withContext } from './context.js';
import { columnNamed, DATA_FIELDS, readColumn } from './design/columns.js';
import { Design, type Terms, type Values } from './design/design.js';
import { meanIntervals, type Points } from './inference/sandwich.js';
import { holdLinear, holdPredictors } from './limits.js';
import { etaOf, meansOf, momentsOf } from './links.js';
import { checkedMoment, checkTop, outliersBy } from './outliers/ranking.js';
import { scatterJudge } from './outliers/scatter.js';
import { times } from './rows.js';
import { checkedShares, closedShares } from './shares.js';
import type { Data, ExtrapolateOption, Model, OutlierOptions, Outliers, PassOptions, Prediction } from './types.js';

/** The engine takes logits that are up to 1e30 apart. */
const LARGEST_LINEAR = 5e29;

const OPTIONS = ['close', 'engine', 'signal', 'extrapolate'];

/** `parts`, if given, must be the model's. */
type NewData = Partial<Data>;

type Options<Values extends FloatArray = FloatArray> = PassOptions<Values> & ExtrapolateOption;

interface Block {
  /** Where its values start, with K a row. */
  start: number;
  terms: Terms;
  linear: Float64Array;
}

/** Rows that are given to a model, checked. */
class NewRows {
  readonly length: number;
  readonly design: Design;
  readonly held: Uint8Array;
  private readonly model: Model;
  private readonly values: Values;
  private readonly limits: Model['limits'];

  constructor(model: Model, data: NewData, { extrapolate }: ExtrapolateOption) {
    checkKeys('the data', data, DATA_FIELDS);
    const { parts, predictors } = model;
    if (data.parts && (data.parts.length !== parts.length || parts.some((part, i) => part !== data.parts?.[i])))
      throw new RangeError(`The data's parts must be the model's, in its order: ${parts.map(show).join(', ')}.`);
    const columns = data.predictors ?? {};
    const withoutPredictors = data.x
      ? Math.floor(data.x.length / parts.length)
      : (Object.values(columns)[0]?.length ?? 1);
    this.length = predictors.length > 0 ? columnNamed(columns, predictors[0].name).length : withoutPredictors;
    if (data.x && data.x.length !== this.length * parts.length)
      throw new RangeError(`x must hold ${this.length} rows of ${parts.length} parts; got ${data.x.length} values.`);
    this.model = model;
    this.design = new Design(model);
    this.values = predictors.map((predictor) =>
      readColumn(predictor, columnNamed(columns, predictor.name, this.length)),
    );
    this.held = new Uint8Array(this.length);
    this.limits = checkFlag('extrapolate', extrapolate) ? undefined : model.limits;
    if (this.limits) holdPredictors(this.limits, predictors, this.values, this.held);
  }

  /** There is one even for no rows. */
  *blocks(): Generator<Block> {
    const { design, length, limits } = this;
    const parts = this.model.parts.length;
    const coefficients = design.coefficientsOf(this.model);
    const blockRows = Math.ceil((2 * BLOCK_VALUES) / Math.max(parts, design.layout.width));
    for (let first = 0; first === 0 || first < length; first += blockRows) {
      const end = Math.min(length, first + blockRows);
      const variables = design.variablesOf(
        this.values.map((values) => values.subarray(first, end)),
        (row) => first + row,
      );
      const terms = design.termsOf(variables, end - first);
      const linear = times(terms, coefficients);
      if (limits) holdLinear(this.model.link, limits, linear, this.held.subarray(first, end));
      for (let at = 0; at < linear.length; at++) {
        if (Math.abs(linear[at]) <= LARGEST_LINEAR) continue;
        throw new RangeError(
          `The predictors of row ${first + Math.floor(at / parts)} are too far beyond those of the fit: its logits overflow.`,
        );
      }
      yield { start: first * parts, terms, linear };
    }
  }
}

function needs<Field>(field: Field | undefined, what: string): Field {
  if (field === undefined)
    throw new RangeError(`The model was saved in format version 1, which lacks what ${what} need. Fit it again.`);
  return field;
}

function sharesIn({ parts }: Model, data: NewData, caller: string, close: boolean | undefined): Float64Array {
  if (!data.x) throw new TypeError(`${caller} needs x, and the data have none.`);
  return closedShares(parts.length, data.x, close);
}

function resultArray(engine: Engine<FloatArray>, length: number): FloatArray {
  return engine.precision === 'float32' ? new Float32Array(length) : new Float64Array(length);
}

function evaluateBlock<const Name extends 'mean' | 'variance' | 'logLikelihood'>(
  { link, parts }: Model,
  { linear }: Block,
  outputs: Name[],
  engine: Engine<FloatArray>,
  x?: Float64Array,
): Promise<Record<Name, FloatArray>> {
  return engine.evaluate({ parts: parts.length, eta: etaOf(link, parts.length, linear), x }, outputs, { close: true });
}

/** Each row's expected shares and, if the data have `x`, its log-likelihood. Without an engine it works on the CPU, in float64. */
export async function predict<Values extends FloatArray = Float64Array>(
  model: Model,
  data: NewData,
  options: Options<Values> & { /** Also give each mean's 95% interval. */ interval?: boolean | undefined } = {},
): Promise<Prediction<Values>> {
  checkKeys('the options', options, [...OPTIONS, 'interval']);
  const [rows, parts] = [new NewRows(model, data, options), model.parts.length];
  const x = data.x && checkedShares(parts, data.x, options.close);
  const writeIntervals =
    checkFlag('interval', options.interval) && meanIntervals(needs(model.meanErrors, 'intervals'), rows.design.layout);
  const [lower, upper] = [0, 1].map(() => new Float64Array(writeIntervals ? rows.length * parts : 0));
  const atEdge = writeIntervals && options.extrapolate ? new NewRows(model, data, {}) : undefined;
  const edges = atEdge?.blocks();
  const pointsOf = ({ terms, linear }: Block): Points => ({ terms, moments: momentsOf(model.link, parts, linear) });
  return withContext(options.signal, async (context) => {
    const engine: Engine<FloatArray> = options.engine ?? context.cpu;
    const [mean, logLikelihood] = [resultArray(engine, rows.length * parts), x && resultArray(engine, rows.length)];
    for (const block of rows.blocks()) {
      const { start, linear } = block;
      const shares = x?.subarray(start, start + linear.length);
      const scored = shares && (await evaluateBlock(model, block, ['mean', 'logLikelihood'], engine, shares));
      if (scored) logLikelihood?.set(scored.logLikelihood, start / parts);
      mean.set(
        (scored && model.link === 'canonical' ? scored : await meansOf(model.link, parts, linear, engine)).mean,
        start,
      );
      if (writeIntervals) {
        const points = pointsOf(block);
        const held = edges ? pointsOf(edges.next().value) : points;
        writeIntervals(points, held, lower.subarray(start), upper.subarray(start));
      }
      await context.pause();
    }
    // On the way to a pole a mean is too far from linear in the coefficients for its interval to hold.
    for (let row = 0; row < rows.length && model.link === 'canonical'; row++)
      if (atEdge?.held[row]) for (const ends of [lower, upper]) ends.fill(NaN, row * parts, (row + 1) * parts);
    return { mean, logLikelihood, held: rows.held, ...(writeIntervals && { lower, upper }) } as Prediction<Values>;
  });
}

/** Each row's CC, as a batch for any of the engine's outputs and methods, and which rows were held at the edge of the data. */
export function distributions(
  model: Model,
  data: NewData,
  options: ExtrapolateOption = {},
): { batch: { parts: number; eta: Float64Array }; held: Uint8Array } {
  checkKeys('the options', options, ['extrapolate']);
  const [rows, parts] = [new NewRows(model, data, options), model.parts.length];
  const eta = new Float64Array(rows.length * parts);
  for (const { start, linear } of rows.blocks()) eta.set(etaOf(model.link, parts, linear), start);
  return { batch: { parts, eta }, held: rows.held };
}

/** Each row's logits, K a row in float64. */
export function logits(model: Model, data: NewData, options: ExtrapolateOption = {}): Float64Array {
  return distributions(model, data, options).batch.eta;
}

/** Each share less its mean. Standardised ones are also divided by its standard deviation under the model. */
export async function residuals<Values extends FloatArray = Float64Array>(
  model: Model,
  data: NewData & Pick<Data, 'x'>,
  options: Options<Values> & { type?: 'raw' | 'standardised' | undefined } = {},
): Promise<Values> {
  checkKeys('the options', options, [...OPTIONS, 'type']);
  const type = checkChoice('type', options.type ?? 'raw', ['raw', 'standardised']);
  const [rows, x] = [new NewRows(model, data, options), sharesIn(model, data, 'residuals', options.close)];
  return withContext(options.signal, async (context) => {
    const engine: Engine<FloatArray> = options.engine ?? context.cpu;
    const all = resultArray(engine, x.length);
    for (const block of rows.blocks()) {
      const { mean, variance } = await evaluateBlock(model, block, ['mean', 'variance'], engine);
      await context.pause();
      for (let i = 0, at = block.start; i < mean.length; i++, at++)
        all[at] = (x[at] - mean[i]) / (type === 'raw' ? 1 : Math.sqrt(variance[i]));
    }
    return all as Values;
  });
}

/** How far each row is from its expected composition, by the residuals of the rows that the model was fitted to. */
export async function outliers(
  model: Model,
  data: NewData & Pick<Data, 'x'>,
  options: OutlierOptions & ExtrapolateOption = {},
): Promise<Outliers> {
  checkKeys('the options', options, [...OPTIONS, 'top', 'moments']);
  const [fitted, top, { moments }] = [needs(model.outliers, 'outlier scores'), checkTop(options.top), options];
  const rows = moments ? undefined : new NewRows(model, data, options);
  const x = sharesIn(model, data, 'outliers', options.close);
  return withContext(options.signal, async ({ cpu, pause }) => {
    const mean = moments ? checkedMoment('mean', moments.mean, [x.length]) : new Float64Array(x.length);
    for (const { start, linear } of rows?.blocks() ?? []) {
      mean.set((await meansOf(model.link, model.parts.length, linear, options.engine ?? cpu)).mean, start);
      await pause();
    }
    return outliersBy(scatterJudge(fitted, x, mean), top, pause);
  });
}
