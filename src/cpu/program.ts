import { type Build, buildFrom } from './build.js';
import { Instance } from './instance.js';
import { memory } from './kernels/lanes.js';

/** The builds of one entry point of src/cpu/kernels. */
export interface Program {
  /** WebAssembly, in base64. */
  float32: string;
  float64: string;
  /** The same source as JavaScript, in float64. */
  plain: object;
}

const builds = new Map<string, Build | undefined>();
let plainInstance: { program: Program; instance: Instance } | undefined;

function compile(base64: string, float32: boolean): Build | undefined {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  try {
    // Chrome lets a page compile up to 8 MB synchronously.
    return buildFrom(new WebAssembly.Module(bytes), float32);
  } catch {
    return undefined;
  }
}

/** Undefined where WebAssembly is forbidden, or has no SIMD. */
export function buildOf(program: Program, float32: boolean): Build | undefined {
  const base64 = float32 ? program.float32 : program.float64;
  if (!builds.has(base64)) builds.set(base64, compile(base64, float32));
  return builds.get(base64);
}

/** All plain programs share one memory, so only the latest instance may trust what it holds. */
export function plainInstanceOf(program: Program): Instance {
  if (plainInstance?.program !== program) {
    plainInstance = { program, instance: new Instance({ ...program.plain, memory }, false) };
  }
  return plainInstance.instance;
}
