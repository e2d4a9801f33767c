// Tables of statistics put a region above its districts, and nothing in its name says that it is their total.

/** A total may have been added up and stored in float32. */
export const FLOAT32_SLACK = 1e-6;

/**
 * Offers each row whose first amount is the sum of those of the next rows to `isTotal`, with the sums of all the columns and then the
 * number of those rows. It goes upwards and passes over the totals, so that a total of totals is found too.
 */
export function offerSumsBelow(columns: Float64Array[], isTotal: (row: number, sums: Float64Array) => boolean): void {
  const [amounts] = columns;
  const below = new Int32Array(amounts.length);
  let count = 0;
  for (let row = amounts.length - 1; row >= 0; row--) {
    const least = amounts[row] * (1 - FLOAT32_SLACK);
    let [next, sum] = [count, 0];
    while (next > 0 && sum < least) sum += Math.abs(amounts[below[--next]]);
    const matches = count - next > 1 && Math.abs(sum - amounts[row]) <= FLOAT32_SLACK * sum;
    const sumOf = (numbers: Float64Array): number =>
      below.subarray(next, count).reduce((all, term) => all + numbers[term], 0);
    if (!matches || !isTotal(row, Float64Array.of(...columns.map(sumOf), count - next))) below[count++] = row;
  }
}
