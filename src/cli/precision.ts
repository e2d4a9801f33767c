import type { FloatArray } from '../index.js';

export const FLOAT32_DIGITS = 7;

/** Without the digits that only come from widening a float32. */
export function widened(values: FloatArray): Float64Array {
  return values instanceof Float64Array
    ? values
    : Float64Array.from(values, (value) => Number(value.toPrecision(FLOAT32_DIGITS)));
}
