// The names of the columns that score and predict add.
import { InvalidArgumentError } from 'commander';
import { MAX_COLUMNS } from '../table/index.js';
import { isOfEngine, type Output, RANKS } from './outputs.js';

/** The start of each column's name, and the number of parts in it. */
function shapeOf(output: Output): { stems: string[]; rank: number } {
  if (output === 'interval') return { stems: ['lower', 'upper'], rank: 1 };
  return { stems: [headingOf(output)], rank: isOfEngine(output) ? RANKS[output] : 0 };
}

export function headingOf(output: string): string {
  return output.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();
}

/** Takes the names of the API as well as those of the columns. */
export function parseOutputs(list: string, known: Output[]): Output[] {
  return list.split(',').map((item) => {
    const output = known.find((name) => headingOf(name) === headingOf(item.trim()).replaceAll('-', '_'));
    if (output) return output;
    throw new InvalidArgumentError(`Expected some of ${known.map(headingOf).join(', ')}.`);
  });
}

export function headingsOf(outputs: Output[], parts: string[]): string[] {
  const shapes = outputs.map(shapeOf);
  const count = shapes.reduce((sum, { stems, rank }) => sum + stems.length * parts.length ** rank, 0);
  if (count > MAX_COLUMNS) throw new Error(`--outputs would add ${count} columns, and the limit is ${MAX_COLUMNS}.`);
  return shapes.flatMap(({ stems, rank }) => {
    let headings = stems;
    for (let named = 0; named < rank; named++)
      headings = headings.flatMap((heading) => parts.map((part) => `${heading}_${part}`));
    return headings;
  });
}
