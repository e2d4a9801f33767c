// The table reader gives its remedies as options of the command line. The page has controls for some of the same.
import type { ErrorCode, TableError } from 'continuous-categorical/table';

const REMEDIES: Partial<Record<ErrorCode, string>> = {
  'invalid-row': 'To go on past such rows, tick “Leave out bad rows”.',
  zero: 'Write 0 where that is what the cell means.',
  'below-limit': 'Write the value to use for it.',
  categorical: 'Correct one, or tick the column under “Categories”.',
  decimal: 'Choose the decimal mark under “Reading options”.',
  sheet: 'Name the sheet under “Reading options”.',
  header: 'Give the header’s line, or 0 for none, under “Reading options”.',
  encoding: 'Name the encoding under “Reading options”.',
};

/** Undefined if the remedy is an option for which the page has no control. */
export function remedyInPage({ code, remedy }: TableError): string | undefined {
  return REMEDIES[code] ?? (remedy?.includes('--') ? undefined : remedy);
}
