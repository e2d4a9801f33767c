import { readFileSync } from 'node:fs';
import type { Distributions } from '../index.js';
import type { Model } from '../regression/index.js';
import type { Rows } from '../table/index.js';
import type { Expected } from './input.js';
import { aboutFile, isFilePath } from './paths.js';

export interface LoadedModel extends Model {
  distributionsOf(rows: Pick<Rows, 'length' | 'predictors'>): Distributions;
}

/** Loaded on demand, as the other commands start faster without it. */
export function regression(): Promise<typeof import('../regression/index.js')> {
  return import('../regression/index.js');
}

export async function readModel(path: string): Promise<LoadedModel> {
  const { loadModel, logits } = await regression();
  let model: Model;
  try {
    const bytes = readFileSync(isFilePath(path) ? path : 0);
    const isGzip = bytes[0] === 0x1f;
    model = loadModel(new TextDecoder().decode(isGzip ? (await import('node:zlib')).gunzipSync(bytes) : bytes));
  } catch (error) {
    throw 'syscall' in (error as Error) ? aboutFile(path, error) : new Error(`${path}: ${(error as Error).message}`);
  }
  return {
    ...model,
    distributionsOf: ({ length, predictors }) => ({
      parts: model.parts.length,
      // A model without predictors still needs to know how many rows there are.
      eta: logits(model, { predictors: { '': new Uint8Array(length), ...predictors } }),
    }),
  };
}

/** `others` are further names that the header should hold. */
export function expectedBy({ predictors, reading }: Model, others: string[] = []): Expected {
  return { expect: [...others, ...predictors.map(({ name }) => name)], reading };
}
