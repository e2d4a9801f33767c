// Finds a column that is the sum of others, in the values of a table's first rows.

/** Runs of columns are tried among at most so many. */
export const SEARCHED_COLUMNS = 200;

/** Where at most so many columns are small enough to be a sum's terms, in so many rows, every set of them is tried. */
const [COMBINED_COLUMNS, COMPARED_ROWS] = [12, 50];

/** A sum that is rough, or whose terms stand apart, has to be less likely than 2 to the minus this. */
const CONVINCING_BITS = 30;

/** No more of a sum is put down to rounding, as small counts are all within a few units of each other. */
const MOST_ROUNDING = 0.05;

/** Of the last digit: a half each for two terms and their sum. */
export const ROUNDED_UNITS = 1.5;

/** How far a sum of rounded numbers may be from the rounded sum. Counts are exact. */
export function roundingOf(rows: Float64Array[]): number {
  const fits = (scale: number): boolean =>
    rows.every((row) => row.every((value) => Math.abs(value * scale - Math.round(value * scale)) < 1e-6));
  const scale = [1, 10, 100, 1e3, 1e4, 1e5].find(fits) ?? 1e6;
  return scale === 1 ? 0 : ROUNDED_UNITS / scale;
}

const sumOf = (row: Float64Array, terms: number[]): number => terms.reduce((total, term) => total + row[term], 0);

/** The sets of columns that add up in one row, which narrows the search. `slack` is for so many terms. */
function* termsIn(
  row: Float64Array,
  sum: number,
  small: number[],
  slack: (terms: number) => number,
): Generator<number[]> {
  const isNear = (total: number, terms: number): boolean => terms > 1 && Math.abs(total - row[sum]) <= slack(terms);
  if (small.length <= COMBINED_COLUMNS) {
    const totals = new Float64Array(2 ** small.length);
    for (let set = 1; set < totals.length; set++) {
      const highest = 31 - Math.clz32(set);
      totals[set] = totals[set - 2 ** highest] + row[small[highest]];
      if (isNear(totals[set], small.length)) yield small.filter((_, i) => (set >> i) & 1);
    }
    return;
  }
  for (let first = 0; first < small.length; first++)
    for (let last = first, total = 0; last < small.length && total <= row[sum] + slack(last - first); last++) {
      total += row[small[last]];
      if (isNear(total, last + 1 - first)) yield small.slice(first, last + 1);
    }
}

/** It has to hold in every row, and in enough rows that it is no chance. In a wide table, only a sum of all the others is sought. */
export function findSum(rows: Float64Array[], width: number): { sum: number; terms: number[] } | undefined {
  const [rounding, neededRows] = [roundingOf(rows), Math.max(3, Math.log2(width) + 1)];
  const unit = rounding / ROUNDED_UNITS || 1;
  const holds = (sum: number, terms: number[], slack: number): boolean => {
    const telling = new Set<number>();
    let [worst, isExact] = [0, terms[terms.length - 1] - terms[0] < terms.length];
    for (const row of rows) {
      const off = Math.abs(sumOf(row, terms) - row[sum]);
      if (off > slack) return false;
      isExact &&= off <= rounding + 1e-6 * row[sum];
      worst = Math.max(worst, off);
      if (terms.filter((term) => row[term] > 2 * rounding).length > 1) telling.add(row[sum]);
    }
    const bits = telling.values().reduce((all, amount) => all + Math.log2(1 + amount / (2 * worst + unit)), 0);
    const spread = Math.max(...telling) - Math.min(...telling);
    return telling.size >= neededRows && (isExact || (bits >= CONVINCING_BITS && worst < MOST_ROUNDING * spread));
  };
  const largestRow = (sum: number): Float64Array =>
    rows.reduce((most, row) => (row[sum] > most[sum] ? row : most), new Float64Array(width));
  // Each term and the sum may be rounded by half a unit.
  const slackFor = (terms: number, largest: number): number =>
    Math.max(rounding, Math.min(((terms + 1) * unit) / 2, MOST_ROUNDING * largest)) + 1e-6 * largest;
  const columns = [...Array(width).keys()];
  if (width > SEARCHED_COLUMNS) {
    const row = rows.find((values) => values.some((value) => value > 0)) ?? new Float64Array(width);
    const sum = columns.reduce((largest, column) => (row[column] > row[largest] ? column : largest));
    const terms = columns.toSpliced(sum, 1);
    return holds(sum, terms, slackFor(width, largestRow(sum)[sum])) ? { sum, terms } : undefined;
  }
  const top = rows.slice(0, COMPARED_ROWS);
  for (const sum of columns) {
    if (new Set(rows.map((row) => row[sum]).filter((amount) => amount > 20 * rounding)).size < neededRows) continue;
    const row = largestRow(sum);
    const slack = (terms: number): number => slackFor(terms, row[sum]);
    const isSmall = (column: number): boolean =>
      column !== sum && top.every((other) => other[column] <= other[sum] + slack(2));
    const terms = termsIn(row, sum, columns.filter(isSmall), slack).find((some) =>
      holds(sum, some, slack(some.length)),
    );
    if (terms) return { sum, terms };
  }
  return undefined;
}
