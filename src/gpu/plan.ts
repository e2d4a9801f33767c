// Which variants of an operation's shaders compute a signature.
import { isTotal, type Output } from '../batch/description.js';
import { nameOf, rowOutputsOf } from '../batch/signature.js';
import { type Bindings, bindingConstants, MAX_STORAGE_BUFFERS } from './bindings.js';
import { rowConstants } from './constants.js';
import type { GpuOperation, KernelSignature } from './operation.js';
import type { Variant } from './programs.js';
import type { Shader } from './shader.js';
import { isDefaultLayout } from './span.js';
import { paddedParts, type Tiling, type TilingPolicy, tileConstants, tilingFor } from './tiling.js';
import { planTotal, type TotalPlan } from './totals.js';

/** The rows of a K × K result that one row's threads compute. Further layers of the dispatch take the others. */
const PARTS_PER_LAYER = 16;

/** The entries of four words before the arrays in shaders/lib/contour/summary.wgsl, without and with second moments. */
const SUMMARY_HEADER_ENTRIES = [1, 6];

/** One dispatch over the rows. */
export interface Pass {
  variant: Variant;
  layers: number;
  /** The outputs that it writes to scratch memory, as the terms of a total. */
  terms: readonly Output[];
}

/** Whether the rows have parameters of their own, or share them, or may do either from one call to the next. */
export type Sharing = 'own' | 'shared' | 'either';

export interface Plan {
  signature: KernelSignature;
  tiling: Tiling;
  /** For rows with parameters of their own. */
  own: Pass[];
  /** For rows that share parameters: the pass that solves those, the size of each solved row, and what follows. */
  shared: { summarise: Pass; summaryWords: number; passes: Pass[] } | undefined;
  totals: TotalPlan[];
}

interface Written {
  outputs: Output[];
  terms: Output[];
}

/** There are several passes only if the outputs are too many for one shader, or one is needed in two layouts. */
function writtenByPass(signature: KernelSignature, inputs: number): Written[] {
  const { outputs, layouts } = signature;
  const all = rowOutputsOf(signature);
  const room = MAX_STORAGE_BUFFERS - inputs - ['status'].length;
  const passes = Array.from({ length: Math.ceil(all.length / room) }, (_, i) => {
    const written = all.slice(i * room, (i + 1) * room);
    return { outputs: written, terms: written.filter((output) => !outputs.includes(output)) };
  });
  // A total adds up f32 terms in rows.
  const again = outputs.filter(
    ({ name }) => outputs.some(({ sumOf }) => sumOf === name) && !isDefaultLayout(layouts?.[name]),
  );
  return again.length > 0 ? [...passes, { outputs: again, terms: again }] : passes;
}

/**
 * The buffers that gain from the tile. In a planar buffer or a long row, neighbouring threads are neighbours already.
 * An f16 output always gains, as its values are paired there.
 */
function tiledOf(
  { tiles }: GpuOperation,
  { allPairs, description, layouts, parts }: KernelSignature,
  policy: TilingPolicy,
  inputs: string[],
  outputs: Output[],
): string[] {
  if (allPairs || !tiles?.(outputs)) return [];
  const isScattered = (name: string): boolean => !layouts?.[name]?.planar && parts <= policy.scatteredParts;
  const vectorInputs = description.inputs.filter(({ role, width }) => inputs.includes(role) && !width);
  const vectorOutputs = outputs.filter(({ rank }) => rank === 1);
  return [
    ...vectorInputs.map(({ role }) => role).filter(isScattered),
    ...vectorOutputs.map(nameOf).filter((name) => isScattered(name) || layouts?.[name]?.format === 'f16'),
  ];
}

export function planOf(
  operation: GpuOperation,
  signature: KernelSignature,
  policy: TilingPolicy,
  sharing: Sharing,
): Plan {
  const { parts, parameter, close, allPairs, narrowed = false } = signature;
  const ownInputs = signature.roles.filter((role) => role in operation.shader.layout.storage || role === 'parameters');
  const written = writtenByPass(signature, ownInputs.length);
  const sectionsOf = ({ outputs }: Written): number => {
    const tiled = tiledOf(operation, signature, policy, ownInputs, outputs);
    const tiledInputs = tiled.filter((name) => ownInputs.includes(name)).length;
    return Math.max(tiledInputs, tiled.length - tiledInputs);
  };
  const tiling = tilingFor(parts, policy, Math.max(...written.map(sectionsOf)));
  const secondOrder = signature.outputs.some(({ order }) => order === 2);
  const summaryWords = 4 * SUMMARY_HEADER_ENTRIES[Number(secondOrder)] + 3 * paddedParts(tiling);

  const passOf = (shader: Shader, bindings: Bindings, { outputs, terms }: Written): Pass => {
    const layers = outputs.some(({ rank }) => rank === 2) ? Math.ceil(parts / PARTS_PER_LAYER) : 1;
    const layouts = { ...signature.layouts, ...Object.fromEntries(terms.map(({ name }) => [name, undefined])) };
    const constants = {
      ...rowConstants(parts, parameter, tiling, secondOrder),
      ...tileConstants(parts, tiling),
      ...bindingConstants(shader, bindings, layouts),
      ...operation.constants?.(signature),
      CLOSE: close,
      ALL_PAIRS: allPairs,
      NARROWED: narrowed,
      NEEDS_MEANS: outputs.some(({ order }) => order === 1),
      LAYERS: layers,
      SUMMARY_ENTRIES: summaryWords / 4,
    };
    return { variant: { shader, constants, bindings }, layers, terms };
  };
  const passesOf = (inputs: string[]): Pass[] =>
    written.map((pass) => {
      const bound = [...inputs, ...pass.outputs.map(nameOf), 'status'];
      const tiled = tiling.tiled ? tiledOf(operation, signature, policy, inputs, pass.outputs) : [];
      return passOf(operation.shader, { bound, tiled }, pass);
    });

  const summarise = sharing === 'own' ? undefined : operation.summarise;
  return {
    signature,
    tiling,
    own: sharing === 'shared' ? [] : passesOf(ownInputs),
    shared: summarise && {
      summarise: passOf(summarise, { bound: ['parameters', 'summaries'] }, { outputs: [], terms: [] }),
      summaryWords,
      passes: passesOf(ownInputs.map((role) => (role === 'parameters' ? 'summaries' : role))),
    },
    totals: signature.outputs.filter(isTotal).map((total) => planTotal(signature, total)),
  };
}

export function variantsOf({ own, shared, totals }: Plan): Variant[] {
  const passes = [...own, ...(shared ? [shared.summarise, ...shared.passes] : [])];
  return [...passes.map(({ variant }) => variant), ...totals.flatMap(({ variants }) => variants.flat())];
}
