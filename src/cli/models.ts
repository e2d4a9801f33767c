import { readFileSync } from 'node:fs';
import type { Distributions } from '../index.js';
import type { Data, Model, OutlierOptions, Outliers, Prediction } from '../regression/index.js';
import { counted } from '../util/wording.js';
import type { Expected } from './input.js';
import { aboutFile, isFilePath } from './paths.js';
import type { Values } from './results.js';

type Library = typeof import('../regression/index.js');

/** Loaded on demand, as the other commands start faster without it. */
export function regression(): Promise<Library> {
  return import('../regression/index.js');
}

function dataOf({ length, predictors }: Values): Partial<Data> {
  // A model without predictors still needs to know how many rows there are.
  return { predictors: { '': new Uint8Array(length), ...predictors } };
}

/** A model at the rows of a table. It counts those that were beyond the fitted data. */
export class AppliedModel {
  readonly model: Model;
  readonly extrapolate: boolean;
  held = 0;
  private readonly library: Library;
  private counted: Values | undefined;

  constructor(library: Library, model: Model, extrapolate = false) {
    this.library = library;
    this.model = model;
    this.extrapolate = extrapolate;
  }

  distributionsOf(rows: Values): Distributions {
    const { batch, held } = this.library.distributions(this.model, dataOf(rows), { extrapolate: this.extrapolate });
    this.count(rows, held);
    return batch;
  }

  async predict(rows: Values, interval: boolean): Promise<Prediction<Float64Array>> {
    const prediction = await this.library.predict(this.model, dataOf(rows), {
      interval,
      extrapolate: this.extrapolate,
    });
    this.count(rows, prediction.held);
    return prediction;
  }

  outliersOf(rows: Values, options: OutlierOptions): Promise<Outliers> {
    return this.library.outliers(
      this.model,
      { ...dataOf(rows), x: rows.x },
      { ...options, extrapolate: this.extrapolate },
    );
  }

  /** The terms are centred, so the intercept alone is the model at the fit's average predictors. */
  atAverage(): Distributions {
    const { parts, link, standardisedCoefficients } = this.model;
    const coding = { variables: [], products: [], centres: [], scales: [] };
    const intercept = {
      parts,
      link,
      predictors: [],
      coding,
      standardisedCoefficients: standardisedCoefficients.slice(0, 1),
    };
    return this.library.distributions(intercept, {}).batch;
  }

  /** Says what became of rows beyond the fitted data. */
  tell(): void {
    const { limits, predictors } = this.model;
    if (this.held > 0)
      console.error(
        `${counted(this.held, 'row')} lay beyond the fitted data, and ${this.held === 1 ? 'was' : 'were'} predicted as at their edge. --extrapolate follows the model instead.`,
      );
    if (!limits && predictors.length > 0 && !this.extrapolate)
      console.error(
        'The model has format version 1, so rows beyond the fitted data are extrapolated. Fit it again to guard them.',
      );
  }

  private count(rows: Values, held: Uint8Array): void {
    for (let row = 0; row < held.length && rows !== this.counted; row++) this.held += held[row];
    this.counted = rows;
  }
}

export async function readModel(path: string, extrapolate: boolean | undefined): Promise<AppliedModel> {
  const library = await regression();
  try {
    const bytes = readFileSync(isFilePath(path) ? path : 0);
    const isGzip = bytes[0] === 0x1f;
    const text = new TextDecoder().decode(isGzip ? (await import('node:zlib')).gunzipSync(bytes) : bytes);
    return new AppliedModel(library, library.loadModel(text), extrapolate);
  } catch (error) {
    throw 'syscall' in (error as Error) ? aboutFile(path, error) : new Error(`${path}: ${(error as Error).message}`);
  }
}

/** `others` are further names that the header should hold. */
export function expectedBy({ predictors, reading }: Model, others: string[] = []): Expected {
  return { expect: [...others, ...predictors.map(({ name }) => name)], reading };
}
