import { ROLES } from '../batch/job.js';
import { MAX_SPREAD, SMALLEST_MEAN } from '../batch/limits.js';
import { isSecondOrder, isTotal, needsMeans, rowOutputsFor } from '../batch/outputs.js';
import { rowConstants } from './constants.js';
import type { GpuContext } from './context.js';
import type { GpuOperation, Signature } from './operation.js';
import type { Program, Variant } from './programs.js';
import type { Shader } from './shader.js';
import type { Constants } from './specialise.js';
import { paddedParts, type Tiling, tilingFor } from './tiling.js';
import { compileSums, type SumPrograms } from './totals.js';

/** What every device allows a shader. */
const MAX_STORAGE_BUFFERS = 8;

/** The rows of a covariance matrix that one thread, or one row's threads, compute. */
const PARTS_PER_LAYER = 16;

/** The outputs that pass through the tile of shaders/lib/tile.wgsl. */
const PER_PART = ['mean', 'logNormalizerGradient', 'logLikelihoodGradient'];

/** The inputs that do, and the bindings that see them as 16-byte words. */
const WIDE_BINDINGS: Record<string, string> = { parameters: 'wideParameters', x: 'wideX' };

/** One dispatch over the rows. There are several only if the outputs are too many for one shader. */
export interface Pass {
  program: Program;
  layers: number;
}

/** The programs for a signature. Those of a way of working that was not asked for are undefined. */
export interface RowPrograms {
  signature: Signature;
  tiling: Tiling;
  /** The size of a solved row, which shaders/lib/summary.wgsl lays out. */
  summaryWords: number;
  own: Pass[] | undefined;
  summarise: Program | undefined;
  broadcast: Pass[] | undefined;
  sums: SumPrograms | undefined;
}

function flags(prefix: string, names: readonly string[], set: readonly string[]): Constants {
  return Object.fromEntries(names.map((name) => [prefix + name, set.includes(name)]));
}

function takesSecondMoments(operation: Partial<GpuOperation>, { outputs }: Signature): boolean {
  return operation.secondOrder ?? outputs.some(isSecondOrder);
}

function headerWords(secondOrder: boolean): number {
  return secondOrder ? 32 : 4;
}

function layersFor(parts: number, written: string[]): number {
  return written.includes('covariance') ? Math.ceil(parts / PARTS_PER_LAYER) : 1;
}

function outputsByPass({ inputs, outputs }: Signature): string[][] {
  const written = rowOutputsFor(outputs);
  const room = MAX_STORAGE_BUFFERS - inputs.length - 1;
  return Array.from({ length: Math.ceil(written.length / room) }, (_, i) => written.slice(i * room, (i + 1) * room));
}

/** How a shader is specialised to write these outputs. */
export function variantOf(
  operation: Partial<GpuOperation>,
  signature: Signature,
  tiling: Tiling,
  shader: Shader,
  written: string[],
): Variant {
  const { parts, parameter, inputs, close, allPairs, narrowed } = signature;
  const secondOrder = takesSecondMoments(operation, signature);
  const declared = shader.bindings.split(',');
  const bindings = [...inputs.map((role) => (declared.includes(role) ? role : 'summaries')), ...written, 'status'];
  const entries = PER_PART.map((name) => Number(written.includes(name)));
  const wide = bindings.flatMap((name) => WIDE_BINDINGS[name] ?? []);
  const staged =
    tiling.staged &&
    declared.includes('wideX') &&
    !allPairs &&
    !secondOrder &&
    !written.includes('mode') &&
    wide.length > 0;
  const wideLoads = staged && bindings.length + wide.length <= MAX_STORAGE_BUFFERS;
  return {
    constants: {
      ...rowConstants(parts, parameter, tiling, secondOrder),
      ...flags('HAS_', ROLES, inputs),
      ...flags('WANTS_', declared, written),
      ...operation.constants?.(signature),
      SECOND_ORDER: secondOrder,
      CLOSE: close,
      ALL_PAIRS: allPairs,
      NARROWED: narrowed,
      // The host has checked what it narrowed, and its sums may be larger than their terms.
      MAX_VECTOR: (narrowed ? 4 : 1) * MAX_SPREAD,
      SMALLEST_MEAN,
      PADDED_PARTS: paddedParts(tiling),
      SUMMARY_HEADER_WORDS: headerWords(secondOrder),
      NEEDS_MEANS: written.some(needsMeans),
      NEEDS_VARIANCES: written.includes('variance') || written.includes('covariance'),
      MULTIPLIES_VECTOR: written.includes('covarianceProduct') || written.includes('klDivergence'),
      LAYERS: layersFor(parts, written),
      ALONE: tiling.lanes === 1 && !staged,
      STAGED: staged,
      STAGES_PARAMETERS: bindings.includes('parameters'),
      WIDE_LOADS: wideLoads,
      SECTIONS: Math.max(wide.length, entries[0] + entries[1] + entries[2]),
      WANTED_ENTRIES: entries[0] + 2 * entries[1] + 4 * entries[2],
    },
    bindings: wideLoads ? [...bindings, ...wide] : bindings,
  };
}

export async function compileRowPrograms(
  context: GpuContext,
  operation: GpuOperation,
  signature: Signature,
  /** Whether the rows share their parameters. Without it, both ways are compiled. */
  shares?: boolean,
): Promise<RowPrograms> {
  const { parts, widths, parameter, inputs, outputs, close, allPairs, narrowed } = signature;
  const tiling = tilingFor(parts, context.policy);
  const secondOrder = takesSecondMoments(operation, signature);
  const rowKey = [parts, parameter, secondOrder, widths?.parameters];
  const compilePass = async (shader: Shader, written: string[]): Promise<Pass> => ({
    program: await context.programs.get(shader, `${[rowKey, inputs, written, close, allPairs, narrowed]}`, () =>
      variantOf(operation, signature, tiling, shader, written),
    ),
    layers: layersFor(parts, written),
  });
  const compilePasses = (shader: Shader): Promise<Pass[]> =>
    Promise.all(outputsByPass(signature).map((written) => compilePass(shader, written)));
  const shared = shares === false ? undefined : operation.shared;
  const [own, summarise, broadcast, sums] = await context.fuse.guard(
    Promise.all([
      shares ? undefined : compilePasses(operation.shader),
      shared &&
        context.programs.get(shared.summarise, `${rowKey}`, () => ({
          ...variantOf(operation, signature, tiling, shared.summarise, []),
          bindings: ['parameters', 'summaries'],
        })),
      shared && compilePasses(shared.broadcast),
      outputs.some(isTotal) ? compileSums(context) : undefined,
    ]),
  );
  return {
    signature,
    tiling,
    summaryWords: headerWords(secondOrder) + 3 * paddedParts(tiling),
    own,
    summarise,
    broadcast,
    sums,
  };
}
