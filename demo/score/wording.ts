// The table reader gives its remedies as options of the command line. The page has controls for the same.

const REMEDIES: Record<string, string> = {
  'on-invalid': 'To go on past such rows, tick “Leave out bad rows”.',
  categorical: 'Correct one, or tick the column under “Categories”.',
  decimal: 'Choose the decimal mark under “Reading options”.',
  sheet: 'Name the sheet under “Reading options”.',
  header: 'Give the header’s line, or 0 for none, under “Reading options”.',
  encoding: 'Name the encoding under “Reading options”.',
};

/** Undefined if the page has no such control. */
export function remedyInPage(remedy: string): string | undefined {
  const option = remedy.match(/ --([a-z-]+)/)?.[1];
  return option ? REMEDIES[option] : remedy;
}
