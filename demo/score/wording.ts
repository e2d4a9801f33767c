// The table reader words its remedies as flags of the command. Here they name the page's controls.
import type { NoteDetail, TableError } from 'continuous-categorical/table';

const reading = (label: string): string => `“${label}” under “Reading options”`;

const TICK_BOXES: Record<string, string> = {
  'on-invalid': '“Leave out bad rows”',
  transpose: reading('The parts are rows'),
  'keep-totals': reading('Read totals as data'),
};

const CONTROLS: Record<string, string> = {
  ...TICK_BOXES,
  categorical: '“Categories”',
  top: '“Largest parts”',
  decimal: reading('Decimal mark'),
  header: reading('Header’s line'),
  sheet: reading('Sheet of a workbook'),
  encoding: reading('Encoding'),
  long: reading('Long format'),
  zero: reading('Cells that mean 0'),
  'below-limit': reading('Below a limit'),
  rank: reading('Taxonomic rank'),
  key: reading('Matched by'),
};

/** Phrases that need more than a control's name in place of a flag. */
const PHRASES: [RegExp, string][] = [
  [/Name (all )?the parts (with --parts|by position.*\d)/, 'Tick the parts yourself'],
  [/name the parts (with --parts|by position.*\d)/, 'tick the parts yourself'],
  [/--on-invalid skip( or keep)?/, '--on-invalid'],
  [/--header none/, 'to 0 if there is no header'],
  [/Pass --decimal .*/, 'Say which with --decimal.'],
  [/--transpose with --rank/, '--transpose too'],
  [/such as --rank/, 'such as'],
  [/Pass only one/, 'Use only one'],
  [/Pass (.*) to --rank/, 'Choose $1 as the --rank'],
];

/** Such as `pass --zero 'n.d.'`. A full stop that ends the sentence is no part of the value. */
const PASSED_FLAG = /\b([Pp])ass --([a-z-]+)(?: (?:'([^']*)'|(?!too\b)(\S+?)(?=\.$|\. [A-Z]| )))?/g;

function instruction(initial: string, flag: string, value: string | undefined): string {
  const control = Object.hasOwn(TICK_BOXES, flag) ? `tick --${flag}` : `set --${flag}`;
  const words = value === undefined ? control : `${control} to “${value}”`;
  return initial === 'P' ? `${words[0].toUpperCase()}${words.slice(1)}` : words;
}

export function remedyInPage(remedy: string): string {
  return PHRASES.reduce((text, [phrase, replacement]) => text.replace(phrase, replacement), remedy)
    .replace(PASSED_FLAG, (_, initial, flag, quoted, bare) => instruction(initial, flag, quoted ?? bare))
    .replace(/(?<=^| )--([a-z][a-z-]*)/g, (written, flag) =>
      Object.hasOwn(CONTROLS, flag) ? CONTROLS[flag] : written,
    );
}

export function errorInPage({ code, problem, remedy = '' }: TableError): string {
  const forSecondFile = `If one of the files holds predictors, choose it as the ${reading('Second file')}.`;
  return [
    problem.replace(/: --(key|long):/, (_, flag) => `: ${CONTROLS[flag]}:`),
    code === 'different-columns' ? forSecondFile : remedyInPage(remedy),
  ]
    .join(' ')
    .trim();
}

/** The page shows the guessed parts as ticks, and the bad rows in a table. */
export function notesInPage(notes: NoteDetail[]): string[] {
  return notes
    .filter(({ code }) => code !== 'parts' && code !== 'invalid-rows')
    .map(({ text, remedy = '' }) => `${text} ${remedyInPage(remedy)}`.trim());
}
