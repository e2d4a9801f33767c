// What score and predict share: a table goes through the engine and comes out with more columns.
import { addColumns, type Compute, type Rows, type Selection, writeTable } from '../table/index.js';
import type { Backend } from './engines.js';
import { formatOf, hasTypes, type OutputOptions } from './formats.js';
import { headingsOf } from './headings.js';
import type { Input, ReadingOptions } from './input.js';
import type { Output } from './outputs.js';
import { checkPaths, STANDARD_STREAM } from './paths.js';
import type { Calculator } from './result-threads.js';
import { placingFaults, type Results, type Source } from './results.js';
import { filesIn } from './sources.js';
import { writeFile } from './write-file.js';

export interface TableOptions extends ReadingOptions, OutputOptions {
  backend: Backend;
  model?: string;
  extrapolate?: boolean;
  top?: number;
  outputs?: Output[];
}

export interface Plan {
  partNames: string[];
  selection: Selection;
  source: Source;
}

/** `others` are further files that will be written. */
export function checkFiles(
  paths: string[],
  options: Partial<TableOptions>,
  others: Record<string, string | undefined> = {},
): void {
  const files = { 'the input file': paths, 'the metadata': options.metadata ?? [], 'the model': options.model ?? [] };
  const inputs = Object.entries(files).flatMap(([what, given]) =>
    filesIn([given].flat()).map((path): [string, string] => [what, path]),
  );
  checkPaths(inputs, { '--out': options.out ?? STANDARD_STREAM, ...others });
}

/** `observe` sees the blocks' results in order, which start with `first`. */
export async function rewrite(
  { table, tell }: Pick<Input, 'table' | 'tell'>,
  calculator: Calculator,
  { partNames, selection, source }: Plan,
  first: Output,
  options: TableOptions,
  observe: (rows: Rows, results: Results) => void,
): Promise<void> {
  const format = formatOf(options);
  const outputs = [...new Set([first, ...(options.outputs ?? [])])];
  let earlier: Promise<unknown> = Promise.resolve();
  const compute: Compute = async (rows) => {
    const own = placingFaults(table, rows, () =>
      calculator.resultsFor(rows, Boolean(selection.parts), source, outputs),
    );
    earlier = Promise.allSettled([earlier, own]).then(() => {});
    await earlier;
    const results = await own;
    observe(rows, results);
    return results.values;
  };
  const reading = { ...selection, onInvalid: options.onInvalid, typed: hasTypes(format), ahead: calculator.ahead };
  const content = addColumns(table, reading, headingsOf(outputs, partNames), compute);
  tell();
  await writeFile(writeTable(content, format, { semicolons: true }), options.out);
}
