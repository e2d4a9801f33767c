import type { FloatArrayType } from '../batch/run.js';
import type { Precision } from '../batch/types.js';
import { checkChoice } from '../util/checks.js';

export const ARRAY_TYPES: Record<Precision, FloatArrayType> = { float32: Float32Array, float64: Float64Array };

export function checkPrecision(precision: unknown): Precision {
  return checkChoice('precision', precision, ['float32', 'float64']);
}
