// These take one type of array each, as a function that has seen several runs at half the speed.

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function sumOf(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

/** The squared length of one row of a flat matrix. */
export function squaredLength(matrix: Float64Array, row: number, width: number): number {
  let sum = 0;
  for (let at = row * width, end = at + width; at < end; at++) sum += matrix[at] * matrix[at];
  return sum;
}

export function addMultiple(target: Float64Array, factor: number, vector: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * vector[i];
}

/** A view of one row of a flat matrix. */
export function rowOf(matrix: Float64Array, row: number, width: number): Float64Array {
  return matrix.subarray(row * width, (row + 1) * width);
}

export function columnOf(matrix: Float64Array, column: number, width: number): Float64Array {
  const values = new Float64Array(matrix.length / width);
  for (let row = 0; row < values.length; row++) values[row] = matrix[row * width + column];
  return values;
}

/** A flat matrix with these rows. */
export function joined(rows: Float64Array[]): Float64Array {
  const matrix = new Float64Array(rows.length * (rows[0]?.length ?? 0));
  for (const [i, row] of rows.entries()) matrix.set(row, i * row.length);
  return matrix;
}

/** A copy of some rows of a flat matrix. */
export function takeRows(matrix: Float64Array, rows: Int32Array, width = 1): Float64Array {
  const taken = new Float64Array(rows.length * width);
  for (let i = 0, to = 0; i < rows.length; i++)
    for (let at = rows[i] * width, end = at + width; at < end; at++) taken[to++] = matrix[at];
  return taken;
}

export function rangeOf(values: Float64Array): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > greatest) greatest = values[i];
  }
  return [least, greatest];
}

export function indexOfLargest(values: Float64Array, start = 0, length = values.length): number {
  let best = 0;
  let largest = values[start];
  for (let i = 1; i < length; i++) {
    if (!(values[start + i] > largest)) continue;
    largest = values[start + i];
    best = i;
  }
  return best;
}

/** The whole numbers below `length` that pass the test. */
export function indicesWhere(length: number, passes: (index: number) => boolean): Int32Array {
  const indices = new Int32Array(length);
  let count = 0;
  for (let i = 0; i < length; i++) if (passes(i)) indices[count++] = i;
  return count < length ? indices.slice(0, count) : indices;
}
