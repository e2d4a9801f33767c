import type { AdapterSummary } from '../src/index.js';
import type { Check, Figure } from './findings.js';

export { atMost, type Check } from './findings.js';

export function adapterLine({ name, software }: AdapterSummary): string {
  return `Adapter: ${name}${software ? ' (software: it runs on the CPU, so these are not the rates of a GPU)' : ''}`;
}

/** A Markdown table, padded so that it also reads well in a terminal. */
export function table(header: string[], rows: string[][]): string {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const line = (cells: string[]): string => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

export function threeDigits(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function showError(error: number | undefined): string {
  if (error === undefined) return '';
  return Number.isFinite(error) ? error.toExponential(1) : 'not finite';
}

function showFigure({ value, isError }: Figure): string {
  return isError ? showError(value) : threeDigits(value);
}

/** Cells in rows and columns, each in the order of its first cell. */
function grid(corner: string, cells: [row: string, column: number | string, text: string][]): string {
  const [rows, columns] = [0, 1].map((axis) => [...new Set(cells.map((cell) => cell[axis]))]);
  const byParts = columns.every((column) => typeof column === 'number');
  if (byParts) columns.sort((a, b) => Number(a) - Number(b));
  const textAt = (row: unknown, column: unknown): string =>
    cells.find(([r, c]) => r === row && c === column)?.[2] ?? '';
  return table(
    [corner, ...columns.map((column, i) => `${byParts && i === 0 ? 'K = ' : ''}${column.toLocaleString('en-US')}`)],
    rows.map((row) => [`${row}`, ...columns.map((column) => textAt(row, column))]),
  );
}

function spreadLine(figures: Figure[]): string {
  const spreads = figures.flatMap(({ spread }) => spread ?? []).sort((a, b) => a - b);
  if (!spreads.some(Boolean)) return '';
  const [median, largest] = [spreads.length >> 1, -1].map((at) => `${Math.round(100 * (spreads.at(at) ?? 0))}%`);
  return `\n\nSpread: ${median} for the median figure, ${largest} at most.`;
}

export function figureTables(figures: Figure[]): string[] {
  return [...new Set(figures.map(({ table }) => table))].map((title) => {
    const own = figures.filter(({ table }) => table === title);
    return (
      grid(
        title,
        own.map((figure) => [figure.row, figure.column, showFigure(figure)]),
      ) + spreadLine(own)
    );
  });
}

export function checksTable(checks: Check[]): string {
  return table(
    ['Check', 'Measured', 'Target', 'Met'],
    checks.map(({ name, value, target, met }) => [name, threeDigits(value), target, met ? 'yes' : 'NO']),
  );
}

/** The checks that are made at each K. A target that is the same at all of them stands in the row's name. */
function checksByPartsTable(checks: Check[]): string {
  return grid(
    'Check (✗: missed)',
    checks.map(({ name, parts = 0, value, target, met }) => {
      const varies = checks.some((other) => other.name === name && other.target !== target);
      const text = `${threeDigits(value)}${varies ? ` (${target})` : ''}${met ? '' : ' ✗'}`;
      return [varies ? name : `${name}, ${target}`, parts, text];
    }),
  );
}

export function checkTables(checks: Check[]): string[] {
  const [byParts, others] = [true, false].map((wanted) => checks.filter(({ parts }) => Boolean(parts) === wanted));
  return [
    ...(byParts.length > 0 ? [checksByPartsTable(byParts)] : []),
    ...(others.length > 0 ? [checksTable(others)] : []),
  ];
}
