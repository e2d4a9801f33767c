import type { Chunk, ResultArrays } from '../batch/chunk.js';
import type { ByRole, Job, Role, Shape } from '../batch/job.js';
import type { Shader } from './shader.js';
import type { Constants } from './specialise.js';

/** What the shaders are specialised for. */
export interface Signature extends Shape {
  parameter: string | undefined;
  /** Without the weights, which only the sums read. */
  inputs: readonly Role[];
  outputs: readonly string[];
  close: boolean;
  allPairs: boolean;
  /** Whether the host has reduced the inputs in float64, which some shaders take in another form. */
  narrowed: boolean;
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
  signature: Partial<Signature>;
  stage(chunk: Chunk): Staged;
}

export interface GpuOperation {
  shader: Shader;
  /** For parameters that many rows share: one shader solves them, and another uses them. */
  shared?: { summarise: Shader; broadcast: Shader };
  /** Whether the shader takes second moments whatever its outputs. */
  secondOrder?: boolean;
  constants?(signature: Signature): Constants;
  narrow(job: Job): Narrowing;
  /** About how many times longer a row takes than one of `evaluate`. */
  cost: number;
}
