// What a model remembers of its table.
import { show } from '../util/show.js';
import { hasAmounts } from './column-kinds.js';
import type { Table, TableReading } from './types.js';

const isText = (value: unknown): boolean => typeof value === 'string';
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

const RULES: Record<keyof TableReading, [isValid: (value: unknown) => boolean, expected: string]> = {
  long: [isText, 'a comma-separated list of columns'],
  zero: [isTexts, 'an array of texts'],
  belowLimit: [(value) => typeof value === 'number' && value >= 0 && value <= 1, 'a number from 0 to 1'],
  rank: [isText, 'the name of a rank'],
  other: [isTexts, 'an array of names'],
  unused: [isTexts, 'an array of names'],
};

/** Checks the values that come from a caller or from a saved model. `prefix` says which, in messages. */
export function checkedReading(value: unknown, prefix: string): TableReading {
  const reading = (value ?? {}) as Record<string, unknown>;
  for (const [key, [isValid, expected]] of Object.entries(RULES))
    if (reading[key] !== undefined && !isValid(reading[key]))
      throw new TypeError(`${prefix}${key} must be ${expected}; got ${show(reading[key])}.`);
  return reading;
}

/** Undefined for a table that needs nothing to be remembered. */
export function readingOf(
  table: Table,
  parts: readonly number[],
  other: string[] | undefined,
): TableReading | undefined {
  const { fields, shape } = table;
  const used = new Set(parts);
  const unused = fields.filter(
    (field, column) => !used.has(column) && (field.isListedPart || hasAmounts(table, column)),
  );
  const canMeetNewParts = shape.long ?? shape.rank ?? other;
  const entries = Object.entries({ ...shape, other, unused: canMeetNewParts && unused.map(({ name }) => name.trim()) });
  const given = entries.filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
