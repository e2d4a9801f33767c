import type { Chunk, ResultArrays } from '../batch/chunk.js';
import type { ByRole, Output } from '../batch/description.js';
import type { Job } from '../batch/job.js';
import type { Signature } from '../batch/signature.js';
import type { Shader } from './shader.js';
import type { Constants } from './specialise.js';
import type { Layout } from './types.js';

/** What the shaders are specialised for. */
export interface KernelSignature extends Signature {
  /** Whether the host has reduced the inputs in float64, which some shaders take in another form. */
  narrowed?: boolean;
  /** By role or output. The default is f32 in rows. */
  layouts?: Record<string, Layout | undefined>;
}

/** A chunk's inputs as the GPU takes them. */
export interface Staged {
  inputs: ByRole<Float32Array>;
  /** Turns the GPU's results into those for the inputs as given. */
  restore?: ((results: ResultArrays) => void) | undefined;
}

/** How a job whose inputs are not all float32 gets to the GPU. */
export interface Narrowing {
  /** What differs from the job's own signature. */
  signature: Partial<KernelSignature>;
  stage(chunk: Chunk): Staged;
}

/** How the GPU computes an operation. */
export interface GpuOperation {
  /** It has a binding for each role and each output, by that name. */
  shader: Shader;
  /** Solves parameters that many rows share. `shader` then gets `summaries` in place of `parameters`. */
  summarise?: Shader;
  /** Whether these outputs may pass through the tile of shaders/lib/rows/tile.wgsl, in the place of the inputs. */
  tiles?(outputs: readonly Output[]): boolean;
  /** What its shader needs besides the constants that all get. */
  constants?(signature: KernelSignature): Constants;
  narrow(job: Job): Narrowing;
}
