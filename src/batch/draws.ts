import { checkInteger } from '../util/checks.js';
import { MAX_DRAWS } from './limits.js';
import type { DrawOptions } from './types.js';

export const DRAW_OPTIONS = ['count', 'seed', 'firstRow'];

/** Where a run of draws starts. A draw depends on the seed, its row and its place in the row, and on nothing else. */
export interface Draws {
  /** For each row of parameters. */
  count: number;
  seed: number;
  firstRow: number;
  /** Within the first row. */
  firstDraw: number;
}

export function checkDraws(options: DrawOptions, rows: number): Draws {
  const { count = 1, seed = Math.floor(Math.random() * 2 ** 53), firstRow = 0 } = options;
  return {
    count: checkInteger('count', count, 0, MAX_DRAWS),
    seed: checkInteger('seed', seed),
    firstRow: checkInteger('firstRow', firstRow, 0, Number.MAX_SAFE_INTEGER - rows),
    firstDraw: 0,
  };
}

/** So many of the draws after the first `skipped`, and the rows of parameters that they come from. */
export function sliceDraws(all: Draws, skipped: number, length: number): { draws: Draws; first: number; rows: number } {
  const first = Math.floor((all.firstDraw + skipped) / all.count);
  const firstDraw = (all.firstDraw + skipped) % all.count;
  const draws = { ...all, firstRow: all.firstRow + first, firstDraw };
  return { draws, first, rows: Math.ceil((firstDraw + length) / all.count) };
}
