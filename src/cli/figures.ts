// Numbers and tables for a terminal.

export function figure(value: number | null, digits = 5): string {
  if (value === null) return '-';
  return value !== 0 && Math.abs(value) < 1e-4
    ? value.toExponential(digits - 1)
    : `${Number(value.toPrecision(digits))}`;
}

/** Indented lines, with the columns in `left` set left and the others right. A name's control characters do not reach the terminal. */
export function aligned(rows: string[][], left: number[]): string[] {
  const widths = rows[0].map((_, i) => rows.reduce((width, row) => Math.max(width, row[i].length), 0));
  return rows.map((row) =>
    `  ${row.map((cell, i) => (left.includes(i) ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join('  ')}`
      .replace(/\p{Cc}/gu, ' ')
      .trimEnd(),
  );
}
