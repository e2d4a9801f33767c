import type { Figure } from './findings.js';
import { timeInTurn } from './timing.js';

export interface Contender {
  name: string;
  column: Figure['column'];
  rows: number;
  /** Returns the milliseconds for that many rows. */
  time(): Promise<number>;
}

export interface Race {
  /** In rows a second. */
  figures: Figure[];
  rateOf(name: string, column: Figure['column']): number;
}

/** Times the contenders in turn, for a table of that name. */
export async function race(table: string, contenders: Contender[], rounds: number): Promise<Race> {
  const timings = await timeInTurn(
    contenders.map(({ time }) => time),
    rounds,
  );
  const figures = contenders.map(({ name, column, rows }, i) => {
    const { medianMs, spread } = timings[i];
    return { table, row: name, column, value: (1000 * rows) / medianMs, spread };
  });
  return {
    figures,
    rateOf(name, column) {
      const figure = figures.find((cell) => cell.row === name && cell.column === column);
      if (!figure) throw new Error(`Nothing named ${name} was timed at ${column}.`);
      return figure.value;
    },
  };
}

/** Rates in rows a second as nanoseconds for one of a row's K elements, which keeps a table over K narrow. */
export function perElement(figures: Figure[], table?: string): Figure[] {
  return figures.map((figure) => ({
    ...figure,
    table: table ?? figure.table,
    value: 1e9 / figure.value / Number(figure.column),
  }));
}
