// Weighted totals of a block's results, in float64 at either precision.
import { loadFloat64, loadReal, REAL_BYTES, storeFloat64 } from './lanes.js';
import { addressOf, has, rowBytesOf } from './lib/job.js';
import { Port } from './ports.js';

/** An invalid weight or term makes the total NaN. A weight of 0 leaves out even an infinite term. */
function weightedSum(term: i32, termBytes: i32, weight: i32, weightBytes: i32, rows: i32): f64 {
  let sum: f64 = 0;
  for (let row = 0; row < rows; row++, term += termBytes, weight += weightBytes) {
    const factor = loadFloat64(weight);
    const value = loadReal(term);
    const product = factor * value;
    // A positive product that underflows stays above 0, as a total of 0 would mark its part absent.
    if (factor > 0 && factor < Infinity) sum += product === 0 && value > 0 ? Number.MIN_VALUE : product;
    else if (factor !== 0 || Number.isNaN(value)) return NaN;
  }
  return sum;
}

function plainSum(term: i32, termBytes: i32, rows: i32): f64 {
  let sum: f64 = 0;
  for (let row = 0; row < rows; row++, term += termBytes) sum += loadReal(term);
  return sum;
}

/** Adds the rows of a port, each so wide, to the totals of the block's slots. */
export function addUp(port: Port, width: i32, rows: i32, firstSlot: i32, slots: i32, totals: i32): void {
  for (let slot = 0; slot < slots; slot++) {
    for (let i = 0; i < width; i++) {
      const term = addressOf(port, 0, slot) + i * REAL_BYTES;
      const sum = has(Port.weights)
        ? weightedSum(
            term,
            rowBytesOf(port),
            addressOf(Port.weights, 0, firstSlot + slot),
            rowBytesOf(Port.weights),
            rows,
          )
        : plainSum(term, rowBytesOf(port), rows);
      const total = totals + ((firstSlot + slot) * width + i) * 8;
      storeFloat64(total, loadFloat64(total) + sum);
    }
  }
}
