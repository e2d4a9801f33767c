// These merge with @webgpu/types or the DOM's own, and let an application with neither still type-check.
declare global {
  interface GPUDevice {}
  interface GPUBuffer {}
  interface GPUCommandEncoder {}
  interface GPUComputePassEncoder {}
}

export interface AdapterSummary {
  name: string;
  /** Whether it runs shaders on the CPU. */
  software: boolean;
}

/** How a kernel fared when it was compared with the CPU, before its first use. */
export interface KernelCheck {
  /** Its outputs and number of parts. */
  kernel: string;
  /** `'plain'`: it failed, and its variant without subgroups or workgroup tiles passed and is used. */
  outcome: 'passed' | 'plain' | 'failed';
  /** What was wrong, unless it passed. */
  problem: string | undefined;
}

/** How a buffer holds its rows. Arithmetic is float32 in any case. */
export interface Layout {
  /** The default is `'f32'`. */
  format?: 'f32' | 'f16' | undefined;
  /** All rows' first part, then all rows' second, and so on, as in one image of an NCHW tensor. */
  planar?: boolean | undefined;
}

export interface LayoutsOption<Name extends string> {
  /** For any input or output. The default is f32 in rows. */
  layouts?: { [N in Name]?: Layout | undefined } | undefined;
}

/** Rows in a buffer with STORAGE usage. A bare buffer means packed rows from its start. */
export type BufferArgument =
  | GPUBuffer
  | {
      buffer: GPUBuffer;
      /** In bytes, a multiple of a value's size. */
      offset?: number | undefined;
      /** Bytes from one row to the next. For an input, 0 broadcasts its one row. */
      stride?: number | undefined;
      /** In a planar buffer: bytes from one part's plane to the next. The default leaves no gap. */
      partStride?: number | undefined;
    };

/** The arguments that every kernel has, the buffers that this one needs, and those that it may take. */
export type RowArguments<Buffers extends string, Optional extends string = never> = {
  /** Rows in the batch; with `allPairs`, rows of `x`. */
  rows: number;
  /** Receives one u32 a row of results: a `RowStatus`. */
  status?: BufferArgument | undefined;
} & { [N in Buffers]: BufferArgument } & { [N in Optional]?: BufferArgument | undefined };

export interface KernelOf<Arguments> {
  /**
   * Records the work and returns; it submits nothing and reads nothing back. Invalid rows come out as NaN.
   * In a compute pass it replaces the pipeline and bind group 0.
   */
  encode(target: GPUCommandEncoder | GPUComputePassEncoder, buffers: Arguments): void;
}
