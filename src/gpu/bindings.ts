// The constants from which shaders/lib/rows/ makes the loads and stores for a variant's buffers.
import type { KernelSignature } from './operation.js';
import type { Shader } from './shader.js';
import type { Constants } from './specialise.js';

/** What every device allows a shader. */
export const MAX_STORAGE_BUFFERS = 8;

/** The storage buffers that a variant uses, by the names of their bindings. */
export interface Bindings {
  /** Each has a slot in the view, in this order. */
  bound: readonly string[];
  /** Those of them that pass through the tile. */
  tiled?: readonly string[];
}

export function bindingConstants(
  { layout: { storage } }: Shader,
  { bound, tiled = [] }: Bindings,
  layouts: KernelSignature['layouts'] = {},
): Constants {
  const isInput = (name: string): boolean => storage[name].access === 'read';
  const isOutput = (name: string): boolean => !isInput(name);
  const [tiledInputs, tiledOutputs] = [tiled.filter(isInput), tiled.filter(isOutput)];
  // Summaries are the library's own, and have one layout.
  const rows = bound.filter((name) => name !== 'summaries');
  const constants: Constants = {
    BOUND: rows,
    INPUTS: rows.filter(isInput),
    OUTPUTS: rows.filter(isOutput),
    DECLARED_OUTPUTS: Object.keys(storage).filter(isOutput),
    TILED_INPUTS: tiledInputs,
    TILED_OUTPUTS: tiledOutputs,
    SECTIONS: Math.max(tiledInputs.length, tiledOutputs.length),
    // Also for a shader that declares none.
    HAS_status: false,
  };
  for (const name in storage) {
    constants[`HAS_${name}`] = bound.includes(name);
    constants[`SLOT_${name}`] = bound.indexOf(name);
    constants[`F16_${name}`] = layouts[name]?.format === 'f16';
    constants[`PLANAR_${name}`] = Boolean(layouts[name]?.planar);
    constants[`TILED_${name}`] = tiled.includes(name);
    constants[`SECTION_${name}`] = (isInput(name) ? tiledInputs : tiledOutputs).indexOf(name);
  }
  return constants;
}
