// Records a plan's passes over a batch, in as many slices as the device's limits ask for.
import { inputOf, isTotal, widthOf } from '../batch/description.js';
import { type Draws, sliceDraws } from '../batch/draws.js';
import { isPaired } from '../batch/signature.js';
import type { KernelSignature } from './operation.js';
import type { Pass, Plan } from './plan.js';
import type { Recorder, Regions } from './recorder.js';
import { bytesOf, type Region, regionOf, type Span } from './span.js';
import { rowsPerWorkgroup, type Tiling } from './tiling.js';
import { Total } from './totals.js';

/** Bounds the scratch in which the terms of a total wait to be added. */
const MAX_TERMS = 2 ** 22;

const WORD = 2 ** 32;

/** A batch on the GPU, by binding. It has `parameters`, a row for each row, or the `summaries` of the rows that all share. */
export type Spans = Record<string, Span | undefined>;

/** What a batch has besides its spans, as in a `Job`. */
export interface Extent {
  rows: number;
  parameterRows: number;
  fanOut: number;
  draws?: Draws | undefined;
}

/** What a buffer has a row for. A slice of the batch takes all the rows of one that is `shared`. */
export function extentOf(signature: KernelSignature, name: string): 'row' | 'result' | 'shared' {
  const { description, roles, outputs } = signature;
  if (name === 'summaries' || isPaired(signature, name)) return 'shared';
  if (roles.includes(name)) return inputOf(description, name)?.per === 'result' ? 'result' : 'row';
  return outputs.some((output) => output.name === name && isTotal(output)) ? 'shared' : 'result';
}

function dispatchRows(
  recorder: Recorder,
  { variant, layers }: Pass,
  tiling: Tiling,
  rows: number,
  regions: Regions,
  counts: Record<string, number>,
): void {
  const workgroups = Math.ceil(rows / rowsPerWorkgroup(tiling));
  counts.idleRows = workgroups * rowsPerWorkgroup(tiling) - rows;
  recorder.dispatch(variant, workgroups, regions, counts, layers);
}

/** The most rows that stay within the device's limits on a binding and a dispatch. */
function rowsPerSlice(
  { context }: Recorder,
  { signature, tiling, totals }: Plan,
  spans: Spans,
  fanOut: number,
): number {
  let rows = (context.maxWorkgroups * rowsPerWorkgroup(tiling)) / fanOut;
  if (totals.length > 0) rows = Math.min(rows, MAX_TERMS / signature.parts / fanOut);
  for (const name in spans) {
    const span = spans[name];
    const extent = span?.stride ? extentOf(signature, name) : 'shared';
    if (!span || extent === 'shared') continue;
    const inOneBinding = Math.floor((context.maxSpanBytes - bytesOf(span, 1)) / span.stride) + 1;
    rows = Math.min(rows, extent === 'row' ? inOneBinding : inOneBinding / fanOut);
  }
  return Math.max(1, Math.floor(rows));
}

function countsOf({ count, seed, firstRow, firstDraw }: Draws): Record<string, number> {
  // The view keeps the low 32 bits of each.
  return { count, firstDraw, rowLow: firstRow, rowHigh: firstRow / WORD, seedLow: seed, seedHigh: seed / WORD };
}

export function recordSummaries(recorder: Recorder, plan: Plan, parameters: Span, summaries: Span, rows: number): void {
  const regions = { parameters: regionOf(parameters, 0, rows), summaries: regionOf(summaries, 0, rows) };
  dispatchRows(recorder, plan.shared?.summarise as Pass, plan.tiling, rows, regions, {});
}

export function recordRows(recorder: Recorder, plan: Plan, spans: Spans, extent: Extent): void {
  const { signature, tiling } = plan;
  const { rows, parameterRows, fanOut, draws } = extent;
  const passes = spans.summaries && plan.shared ? plan.shared.passes : plan.own;
  const step = rowsPerSlice(recorder, plan, spans, fanOut);
  const slices = Math.ceil(rows / step);
  const totals = plan.totals.map((total) => new Total(recorder, total, spans[total.name] as Span, fanOut, slices));
  for (let first = 0; first < rows; first += step) {
    const count = Math.min(step, rows - first);
    const results = count * fanOut;
    const drawn = draws && sliceDraws(draws, first, count);
    const regions: Regions = {};
    for (const name in spans) {
      const span = spans[name];
      if (!span) continue;
      const per = extentOf(signature, name);
      if (per === 'shared') regions[name] = regionOf(span, 0, parameterRows);
      else if (per === 'row') regions[name] = regionOf(span, drawn?.first ?? first, drawn?.rows ?? count);
      else regions[name] = regionOf(span, first * fanOut, results);
    }
    const counts = drawn ? countsOf(drawn.draws) : spans.summaries ? { parameterRows } : {};
    for (const pass of passes) {
      for (const output of pass.terms) {
        const scratch = recorder.scratch(output.name, results, widthOf(output, signature.parts));
        regions[output.name] = regionOf(scratch, 0, results);
      }
      for (const name of pass.variant.bindings.bound) regions[name] ??= recorder.placeholder(`no ${name}`);
      dispatchRows(recorder, pass, tiling, results, regions, counts);
    }
    for (const [i, total] of totals.entries()) total.add(regions[plan.totals[i].sumOf] as Region, regions.weights);
  }
  for (const total of totals) total.finish();
}
