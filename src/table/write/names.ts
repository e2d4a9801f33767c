import { Columns } from '../columns.js';
import type { Field } from '../types.js';

/** For formats that find a column by its name. */
export function distinctNames(fields: Field[]): string[] {
  return new Columns({ name: '', fields: [] }).unused(fields.map(({ name }) => name));
}
