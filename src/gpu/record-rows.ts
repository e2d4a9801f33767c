import { type Draws, sliceDraws } from '../batch/draws.js';
import { ROLES } from '../batch/job.js';
import { isTotal, TERMS_OF, widthOf } from '../batch/outputs.js';
import type { Program } from './programs.js';
import type { Recorder } from './recorder.js';
import type { Pass, RowPrograms } from './row-programs.js';
import { type Region, regionOf, type Span } from './span.js';
import type { Tiling } from './tiling.js';
import { type SumPrograms, Total } from './totals.js';

/** Bounds the scratch in which the terms of a total wait to be added. */
const MAX_TERMS = 2 ** 22;

const WORD = 2 ** 32;

/** A batch on the GPU, by binding. It has `parameters`, a row for each row, or the `summaries` of the rows that all share. */
export type Spans = Record<string, Span | undefined>;

/** What a batch has besides its spans. */
export interface Extent {
  /** With `draws`, all the draws. */
  rows: number;
  /** Rows of results for each row. */
  fanOut: number;
  draws?: Draws | undefined;
}

/** Inputs other than the weights have a row for each row of the batch, and the rest one for each result. */
const PER_ROW = new Set<string>(ROLES.filter((role) => role !== 'weights'));

function rowsPerWorkgroup({ threads, lanes }: Tiling): number {
  return threads / lanes;
}

function dispatchRows(
  recorder: Recorder,
  { program, layers }: Pass,
  tiling: Tiling,
  rows: number,
  regions: Record<string, Region | undefined>,
  counts: Record<string, number>,
): void {
  const workgroups = Math.ceil(rows / rowsPerWorkgroup(tiling));
  counts.idleRows = workgroups * rowsPerWorkgroup(tiling) - rows;
  recorder.dispatch(program, workgroups, regions, counts, layers);
}

/** The most rows that stay within the device's limits on a binding and a dispatch. */
function rowsPerSlice(
  { context }: Recorder,
  { signature, tiling, sums }: RowPrograms,
  spans: Spans,
  fanOut: number,
): number {
  let rows = (context.maxWorkgroups * rowsPerWorkgroup(tiling)) / fanOut;
  if (sums) rows = Math.min(rows, MAX_TERMS / signature.parts / fanOut);
  for (const name in spans) {
    const span = spans[name];
    if (!span?.stride || name === 'summaries' || (sums && isTotal(name))) continue;
    const inOneBinding = Math.floor((context.maxBindingBytes - context.offsetAlignment - span.width) / span.stride) + 1;
    rows = Math.min(rows, PER_ROW.has(name) ? inOneBinding : inOneBinding / fanOut);
  }
  return Math.max(1, Math.floor(rows));
}

function countsOf({ count, seed, firstRow, firstDraw }: Draws): Record<string, number> {
  // The view keeps the low 32 bits of each.
  return { count, firstDraw, rowLow: firstRow, rowHigh: firstRow / WORD, seedLow: seed, seedHigh: seed / WORD };
}

export function recordSummaries(
  recorder: Recorder,
  { summarise, tiling }: RowPrograms,
  parameters: Span,
  summaries: Span,
  rows: number,
): void {
  const regions = { parameters: regionOf(parameters, 0, rows), summaries: regionOf(summaries, 0, rows) };
  dispatchRows(recorder, { program: summarise as Program, layers: 1 }, tiling, rows, regions, {});
}

export function recordRows(
  recorder: Recorder,
  programs: RowPrograms,
  spans: Spans,
  { rows, fanOut, draws }: Extent,
): void {
  const { signature, tiling } = programs;
  const passes = (spans.summaries ? programs.broadcast : programs.own) as Pass[];
  const step = rowsPerSlice(recorder, programs, spans, fanOut);
  const totals = signature.outputs.filter(isTotal).map((name) => ({
    terms: TERMS_OF[name],
    total: new Total(recorder, programs.sums as SumPrograms, name, spans[name] as Span, fanOut, Math.ceil(rows / step)),
  }));
  for (let first = 0; first < rows; first += step) {
    const count = Math.min(step, rows - first);
    const results = count * fanOut;
    const drawn = draws && sliceDraws(draws, first, count);
    const regions: Record<string, Region | undefined> = {};
    for (const name in spans) {
      const span = spans[name];
      if (!span) continue;
      if (name === 'summaries') regions[name] = regionOf(span, 0, fanOut);
      else if (PER_ROW.has(name)) regions[name] = regionOf(span, drawn?.first ?? first, drawn?.rows ?? count);
      else regions[name] = regionOf(span, first * fanOut, results);
    }
    regions.status ??= recorder.placeholder('placeholder');
    if (tiling.staged) {
      regions.wideParameters = recorder.wide(regions.parameters);
      regions.wideX = recorder.wide(regions.x);
    }
    for (const { terms } of totals) {
      regions[terms] ??= regionOf(recorder.scratch(terms, results, widthOf(terms, signature.parts)), 0, results);
    }
    const counts = drawn ? countsOf(drawn.draws) : spans.summaries ? { fanOut } : {};
    for (const pass of passes) dispatchRows(recorder, pass, tiling, results, regions, counts);
    for (const { terms, total } of totals) total.add(regions[terms] as Region, regions.weights);
  }
  for (const { total } of totals) total.finish();
}
