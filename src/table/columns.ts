import { distance } from 'fastest-levenshtein';
import { listed, quoted } from '../util/wording.js';
import { TableError } from './errors.js';
import { longRemedy } from './long-form.js';
import { looksNumeric } from './numbers.js';
import type { Block, Cell, Table } from './types.js';

const LISTED_COLUMNS = 40;
const SUGGESTIONS = 3;
const COMPARED_LENGTH = 256;
const POSITION = /^\s*@(\d+)\s*$/;

/** Letter case, accents' encoding and stray spaces do not tell columns apart. */
export function columnKey(name: string): string {
  return name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
}

/** All that a list of columns may name, a range's ends included. */
export function namesIn(list: string): string[] {
  return [list, ...list.split(',').flatMap((item) => [item, ...item.split(':')])];
}

/** Finds a table's columns by name, or by position as `@3`. `subject` says in messages who asked, such as an option. */
export class Columns {
  private readonly file: string;
  private readonly preview: Block | undefined;
  private readonly names: string[];
  private readonly byKey = new Map<string, number[]>();

  constructor({ name, fields, preview }: Pick<Table, 'name' | 'fields'> & Partial<Table>) {
    this.preview = preview;
    this.file = name;
    this.names = fields.map((field) => field.name);
    for (const [column, heading] of this.names.entries()) {
      const namesakes = this.byKey.get(columnKey(heading)) ?? [];
      namesakes.push(column);
      this.byKey.set(columnKey(heading), namesakes);
    }
  }

  has(name: string): boolean {
    return this.byKey.has(columnKey(name));
  }

  /** Whether the table has every name of a comma-separated list. */
  hasAll(list: string): boolean {
    return this.itemsOf(list).every((name) => this.has(name));
  }

  /** The columns of a comma-separated list of names and first:last ranges, in its order. */
  select(list: string, subject = 'the list'): number[] {
    const columns = this.itemsOf(list).flatMap((item) => {
      const ends = item.split(':');
      if (ends.length !== 2 || this.has(item)) return [this.find(item, subject)];
      const [first, last] = ends.map((name) => this.find(name, subject));
      if (first > last) this.refuse(`${subject} ${item}: the column ${quoted(ends[0])} comes after ${quoted(ends[1])}`);
      return Array.from({ length: last - first + 1 }, (_, i) => first + i);
    });
    const seen = new Set<number>();
    for (const column of columns) {
      if (seen.has(column)) this.refuse(`${subject} names the column ${quoted(this.names[column])} twice`);
      seen.add(column);
    }
    return columns;
  }

  find(name: string, subject = 'the list'): number {
    if (name.trim() === '') this.refuse(`${subject} has an empty name in its list`);
    const namesakes = this.byKey.get(columnKey(name)) ?? [];
    const position = namesakes.length === 0 ? POSITION.exec(name)?.[1] : undefined;
    if (position !== undefined) {
      if (Number(position) >= 1 && Number(position) <= this.names.length) return Number(position) - 1;
      this.refuse(`${subject}: there is no column ${name}. The columns are @1 to @${this.names.length}`);
    }
    const matches =
      namesakes.length > 1 ? namesakes.filter((column) => this.names[column].trim() === name.trim()) : namesakes;
    if (matches.length === 1) return matches[0];
    if (namesakes.length > 1) {
      const places = namesakes.map((column) => column + 1).join(' and ');
      throw new TableError(
        'column-name',
        `${this.file}: ${subject}: columns ${places} are both called ${quoted(name)}.`,
        `Choose one by its position, such as @${namesakes[0] + 1}.`,
      );
    }
    this.refuseIfCell(name, subject);
    const nearest = this.nearest(name).map(quoted).join(' or ');
    const all = `The columns are ${listed(this.names, LISTED_COLUMNS)}`;
    return this.refuse(
      `${subject}: there is no column ${quoted(name)}. ${nearest ? `Did you mean ${nearest}? ` : ''}${all}`,
    );
  }

  /** The wanted names, each with a number after it if the table or an earlier one has it. */
  unused(wanted: readonly string[]): string[] {
    const [reserved, given] = [new Set(wanted), new Set<string>()];
    return wanted.map((first) => {
      let name = first;
      for (let copy = 2; this.has(name) || given.has(name) || (name !== first && reserved.has(name)); copy++)
        name = `${first}_${copy}`;
      given.add(name);
      return name;
    });
  }

  /** A comma inside a column's name does not end the item. */
  private itemsOf(list: string): string[] {
    const pieces = list.split(',');
    const isKnown = (item: string): boolean => this.has(item) || item.split(':').every((end) => this.has(end));
    const items: string[] = [];
    for (let first = 0; first < pieces.length;) {
      const count = [1, 2, 3, 4, 5].find((length) => isKnown(pieces.slice(first, first + length).join())) ?? 1;
      items.push(pieces.slice(first, first + count).join());
      first += count;
    }
    return items;
  }

  /** A name that is found among the cells shows that the table has another shape. */
  private refuseIfCell(name: string, subject: string): void {
    if (!this.preview) return;
    const isName = (cell: Cell): boolean =>
      typeof cell === 'string' && !looksNumeric(cell) && columnKey(cell) === columnKey(name);
    const column = this.preview.columns
      .slice(0, LISTED_COLUMNS)
      .findIndex((cells) => Array.isArray(cells) && cells.some(isName));
    const problem = `${this.file}: ${subject}: there is no column ${quoted(name)}, but a row of that name.`;
    const remedy = column < 0 ? undefined : longRemedy(this.names, this.preview, { part: column });
    if (remedy) throw new TableError('long', problem, remedy);
    if (column === 0) throw new TableError('transpose', problem, 'If the parts are rows, pass --transpose.');
  }

  private nearest(name: string): string[] {
    const wanted = columnKey(name).slice(-COMPARED_LENGTH);
    const reach = Math.max(1, Math.floor(wanted.length / 2));
    return [...this.byKey]
      .map(([key, [column]]) => ({
        column,
        edits: Math.min(distance(wanted, key.slice(-COMPARED_LENGTH)), key.includes(wanted) ? reach : Infinity),
      }))
      .filter(({ edits }) => edits <= reach)
      .sort((a, b) => a.edits - b.edits)
      .slice(0, SUGGESTIONS)
      .map(({ column }) => this.names[column]);
  }

  private refuse(problem: string): never {
    throw new TableError('unknown-column', `${this.file}: ${problem}.`);
  }
}
