// What a workbook's XML says and the library passes over: errors, formulas, percentages, merged cells and what is hidden.
import { unzipSync } from 'fflate';
import { TableError } from '../errors.js';
import { MAX_HELD_CELLS } from '../limits.js';

const FILLED_CELL = /<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>/g;
const ERROR_CELL = /<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>]*>(?:<f[^>]*>(?:[^<]*<\/f>)?)?<v>([^<]*)/g;
const FORMULA_CELL = /<c r="([A-Z]+)(\d+)"([^>/]*)><f[^>]*>(?:([^<]*)<\/f>)?(?:<v>([^<]*))?/g;
const STYLED_CELL = /<c r="([A-Z]+)(\d+)"[^>/]*? s="(\d+)"/g;
const MERGED_DOWN = /<mergeCell ref="([A-Z]+)(\d+):\1(\d+)"/g;
const HIDDEN = /<(?:row|col) [^>]*hidden="(?:1|true)"/;
const BUILT_IN_PERCENTAGES = ['9', '10'];
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

export interface SheetMarks {
  isHidden: boolean;
  hidesCells: boolean;
  /** For each column, from 0, the rows in which it shows a percentage. */
  percentLines: Set<number>[];
  /** Puts into the library's cells what it left empty or took for 0. */
  restore(data: unknown[][]): void;
}

const columnOf = (letters: string): number =>
  [...letters].reduce((column, letter) => 26 * column + Number.parseInt(letter, 36) - 9, 0);
const unescaped = (text: string): string => text.replace(/&(\w+);/g, (entity, name) => ENTITIES[name] ?? entity);
const attribute = (tag: string, name: string): string =>
  unescaped(tag.match(new RegExp(`[\\s:]${name}="([^"]*)"`))?.[1] ?? '');

/** The library fills in the rectangle up to the last cell that has a value, however far out that lies. */
function checkSpan(xml: string): void {
  let [rows, columns] = [0, 0];
  for (const [, letters, row] of xml.matchAll(FILLED_CELL)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, columnOf(letters));
  }
  if (rows * columns > MAX_HELD_CELLS)
    throw new TableError(
      `a sheet spans ${rows} rows and ${columns} columns, above the limit of ${MAX_HELD_CELLS} cells.`,
      'Delete any stray cells, or save the table as CSV.',
    );
}

/** Programs that cannot calculate give a formula no value, or 0 and ask for a calculation on opening. */
function restorerOf(xml: string, isUncalculated: boolean): SheetMarks['restore'] {
  const texts = Array.from(xml.matchAll(ERROR_CELL), ([, letters, row, code]) => [letters, row, code]);
  for (const [, letters, row, attributes, formula = '', value] of xml.matchAll(FORMULA_CELL))
    if ((!value && !attributes.includes('t="str"')) || (value === '0' && isUncalculated))
      texts.push([letters, row, `=${unescaped(formula)}`]);
  const merged = [...xml.matchAll(MERGED_DOWN)];
  return (data) => {
    for (const [letters, row, text] of texts) {
      while (data.length < Number(row)) data.push([]);
      data[Number(row) - 1][columnOf(letters) - 1] = text;
    }
    for (const [, letters, first, last] of merged) {
      const column = columnOf(letters) - 1;
      for (const cells of data.slice(Number(first), Number(last)))
        if (cells.some((cell) => cell !== null)) cells[column] = data[Number(first) - 1][column];
    }
  };
}

/** The numbers of the styles that show a percentage. */
function percentStyles(xml: string): Set<number> {
  const own = (xml.match(/<numFmt [^>]*>/g) ?? []).filter((tag) =>
    // A sign in quotes or after a backslash is only text.
    attribute(tag, 'formatCode')
      .replace(/"[^"]*"|\\./g, '')
      .includes('%'),
  );
  const formats = [...BUILT_IN_PERCENTAGES, ...own.map((tag) => attribute(tag, 'numFmtId'))];
  const styles = xml.match(/<cellXfs.*<\/cellXfs>/s)?.[0].match(/<xf\b[^>]*>/g) ?? [];
  return new Set(styles.flatMap((tag, style) => (formats.includes(attribute(tag, 'numFmtId')) ? style : [])));
}

function percentLinesOf(xml: string, styles: Set<number>): Set<number>[] {
  const lines: Set<number>[] = [];
  for (const [, letters, row, style] of styles.size > 0 ? xml.matchAll(STYLED_CELL) : []) {
    if (!styles.has(Number(style))) continue;
    const column = columnOf(letters) - 1;
    lines[column] = (lines[column] ?? new Set()).add(Number(row));
  }
  return lines;
}

/** By the sheets' names. It throws if a sheet is too large to read. */
export function readMarks(bytes: Uint8Array): Map<string, SheetMarks> {
  const files = unzipSync(bytes, {
    filter: ({ name }) => /^xl\/(worksheets\/|styles\.xml|(_rels\/)?workbook\.xml)/.test(name),
  });
  const texts = new Map(Object.entries(files).map(([path, xml]) => [path, new TextDecoder().decode(xml)]));
  for (const xml of texts.values()) checkSpan(xml);
  const workbook = texts.get('xl/workbook.xml') ?? '';
  const styles = percentStyles(texts.get('xl/styles.xml') ?? '');
  const links = texts.get('xl/_rels/workbook.xml.rels')?.match(/<Relationship [^>]*>/g) ?? [];
  const paths = new Map(
    links.map((link) => [attribute(link, 'Id'), attribute(link, 'Target').replace(/^(\/xl\/)?/, 'xl/')]),
  );
  return new Map(
    (workbook.match(/<sheet [^>]*>/g) ?? []).map((tag) => {
      const xml = texts.get(paths.get(attribute(tag, 'id')) ?? '') ?? '';
      const marks = {
        isHidden: /hidden/i.test(attribute(tag, 'state')),
        hidesCells: HIDDEN.test(xml),
        percentLines: percentLinesOf(xml, styles),
        restore: restorerOf(xml, /fullCalcOnLoad="(1|true)"/.test(workbook)),
      };
      return [attribute(tag, 'name'), marks];
    }),
  );
}
