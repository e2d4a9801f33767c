// The rows, samples and parts of a long table that are sums of others.
import type { Roles, Sample } from './long.js';
import { NumberReader } from './number-reader.js';
import { Row } from './read/records.js';
import { withoutSubtotals } from './read/subtotals.js';
import { isSubtotalLabel, isTotalLabel, lastDigitOf } from './read/totals.js';
import type { Block, Table } from './types.js';

/** A sample is judged by so many parts, and a part by so many samples, of which this share has to agree. */
const [JUDGED_PARTS, JUDGED_SAMPLES, MOST] = [16, 200, 0.9];

/** Such as a sample or a part called Total, or `A Total` in place of a part or beside none. */
export function isTotalRow(names: string[], part: string): boolean {
  if (isTotalLabel(part) || names.some(isTotalLabel)) return true;
  if (part === '' || names.includes('')) return [part, ...names].some(isSubtotalLabel);
  return isSubtotalLabel(part) && names.some((name) => isTotalLabel(part.replace(name, '').replace(/ for |[()]/g, '')));
}

/** The parts that are called something like `Left total`, and are the sums of their neighbours or of all other parts. */
export function subtotalParts(
  table: Table,
  whole: Block,
  roles: Roles,
  samples: Sample[],
  parts: string[],
): Set<string> {
  const isNamed = parts.map(isSubtotalLabel);
  if (!isNamed.includes(true)) return new Set();
  const values = new NumberReader(table, whole, [roles.value]).read([roles.value], true);
  const votes = new Map<number, boolean[]>();
  for (const sample of samples) {
    const entries = [...sample];
    const plainRows = (some: [number, number][]): number[] => some.flatMap(([part, row]) => (isNamed[part] ? [] : row));
    for (const [i, [part, row]] of entries.entries()) {
      const own = votes.get(part) ?? [];
      if (!isNamed[part] || !(values[row] > 0) || own.length >= JUDGED_SAMPLES) continue;
      const [above, below] = [plainRows(entries.slice(0, i)).reverse(), plainRows(entries.slice(i + 1))];
      const unit = lastDigitOf(whole.columns[roles.value][row]);
      const startsWithSum = (rows: number[]): boolean => {
        let sum = 0;
        return rows.some((other, before) => {
          sum += values[other] || 0;
          // Each term and the total may be rounded by half a unit, but a lone term is its own total.
          const rounding = before > 0 ? ((before + 2) * unit) / 2 : 0;
          return Math.abs(sum - values[row]) <= rounding + 1e-9 * sum;
        });
      };
      votes.set(part, [...own, [[...above, ...below], below].some(startsWithSum)]);
    }
  }
  const isSum = (all: boolean[]): boolean => all.length > 1 && all.filter(Boolean).length >= MOST * all.length;
  return new Set([...votes].flatMap(([part, all]) => (isSum(all) ? parts[part] : [])));
}

export function withoutSubtotalSamples(
  table: Table,
  { columns }: Block,
  roles: Roles,
  samples: Sample[],
  parts: string[],
): Sample[] {
  return withoutSubtotals(table, samples, 'sample', (sample, i) => {
    const [first] = sample.values();
    const cells = roles.sample.map((column) => columns[column][first]);
    for (let part = 0; part < Math.min(parts.length, JUDGED_PARTS); part++)
      cells.push(sample.has(part) ? columns[roles.value][sample.get(part) as number] : 0);
    return new Row(i + 1, cells, false);
  });
}
