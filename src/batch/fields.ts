import { type Example, lambdaExample, logitsExample, sharesExample, uniformExample } from './examples.js';
import { isModerate, isTooWide, SMALLEST_MEAN, SUM_TOLERANCE, TESTED_SUM_TOLERANCE } from './limits.js';

export interface RowFault {
  value: number;
  problem: string;
  remedy: string;
}

/** What is valid in one kind of input. The back ends only find invalid rows; this explains them. */
export interface FieldRule {
  accepts(value: number): boolean;
  expected: string;
  example: Example;
  /** For a row whose entries are all accepted. */
  faultOf?(row: number[], close: boolean): RowFault | undefined;
}

/** Tighter than the back ends' tests, so that a row they refuse is refused here whatever the rounding. */
const EXPLAINED_SUM_TOLERANCE = (SUM_TOLERANCE + TESTED_SUM_TOLERANCE) / 2;
const EXPLAINED_SMALLEST_MEAN = SMALLEST_MEAN * 1.00001;

export const rounded = (value: number): number => Number(value.toPrecision(7));
const sumOf = (row: number[]): number => row.reduce((a, b) => a + b);

function noneAbove(row: number[], least: number, problem: string): RowFault | undefined {
  if (row.some((value) => value > least)) return undefined;
  return { value: least, problem, remedy: `Make at least one entry greater than ${least}` };
}

function spreadFault(row: number[]): RowFault | undefined {
  const highest = row.reduce((a, b) => Math.max(a, b));
  const lowest = row.reduce((a, b) => (b > -Infinity ? Math.min(a, b) : a), highest);
  if (!isTooWide(highest - lowest)) return undefined;
  const problem = `has logits more than 1e30 apart, ${rounded(lowest)} and ${rounded(highest)}`;
  return { value: highest - lowest, problem, remedy: 'Use -Infinity for an absent part' };
}

function sharesFault(row: number[], close: boolean): RowFault | undefined {
  const sum = sumOf(row);
  if (close || sum === 0 || Math.abs(sum - 1) <= EXPLAINED_SUM_TOLERANCE) return noneAbove(row, 0, 'is all zeros');
  const problem = `sums to ${rounded(sum)}; expected 1 within ${SUM_TOLERANCE}`;
  return { value: sum, problem, remedy: 'Pass close: true for counts or percentages' };
}

function tinyMeanFault(row: number[]): RowFault | undefined {
  const least = sumOf(row.map((value) => value * EXPLAINED_SMALLEST_MEAN));
  const part = row.findIndex((value) => value > 0 && value < least);
  if (part < 0) return undefined;
  const problem = `gives part ${part} a share above 0 and below 1e-30, which no logits within 1e30 of each other do`;
  return { value: row[part], problem, remedy: 'Use 0 for an absent part' };
}

export const WEIGHTS: FieldRule = {
  accepts: (value) => value >= 0 && value < Infinity,
  expected: 'a finite number, 0 or more',
  example: uniformExample(0, 2),
};

export const PARAMETER_FORMS: Record<string, FieldRule> = {
  eta: {
    accepts: (value) => value < Infinity,
    expected: 'a finite number, or -Infinity for an absent part',
    example: logitsExample,
    faultOf: (row) => noneAbove(row, -Infinity, 'has no present part: every entry is -Infinity') ?? spreadFault(row),
  },
  lambda: {
    ...WEIGHTS,
    example: lambdaExample,
    faultOf: (row) => noneAbove(row, 0, 'has no present part: every entry is 0'),
  },
};

export const SHARES: FieldRule = { ...WEIGHTS, example: sharesExample, faultOf: sharesFault };
export const MEAN: FieldRule = { ...SHARES, faultOf: (row, close) => sharesFault(row, close) ?? tinyMeanFault(row) };
export const VECTOR: FieldRule = {
  accepts: isModerate,
  expected: 'a number from -1e30 to 1e30',
  example: uniformExample(-4, 4),
};
