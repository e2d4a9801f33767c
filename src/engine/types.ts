import type {
  CloseOption,
  Distributions,
  DrawOptions,
  FloatArray,
  MethodOptions,
  NumberArray,
  ParameterName,
  Precision,
  ResultArray,
} from '../batch/types.js';
import type { AdapterSummary, KernelCheck, KernelOf, LayoutsOption, RowArguments } from '../gpu/types.js';
import type { Batch, BatchOutput, EvaluateOptions, Kernel, KernelOptions, Results } from '../operations/batch.js';

/** The buffers of the kernel for each of the engine's other methods. Its output has the method's name. */
export interface MethodBuffers<Parameter extends string> {
  klDivergence: Parameter | 'q' | 'klDivergence';
  logMgf: Parameter | 't' | 'logMgf';
  sample: Parameter | 'sample';
  etaFromMean: 'mean' | 'etaFromMean';
}

export type MethodArguments<Parameter extends string> = {
  [Method in keyof MethodBuffers<Parameter>]: RowArguments<MethodBuffers<Parameter>[Method]> &
    (Method extends 'sample' ? DrawOptions : unknown);
};

export interface EngineOptions {
  /** `'auto'` (the default) takes a hardware adapter, or else the CPU. `'webgpu'` takes any adapter, or rejects. */
  backend?: 'auto' | 'webgpu' | 'cpu' | undefined;
  /** The application's own device, to work on instead of a new one. The engine never destroys it. */
  device?: GPUDevice | undefined;
  /** Of the arithmetic and the results. The default is `'float64'` for `backend: 'cpu'`, which alone can have it. */
  precision?: Precision | undefined;
  /** The most threads that a call on the CPU uses, the calling one included. The default is one for each core. */
  threads?: number | undefined;
}

export interface Engine<Values extends FloatArray = Float32Array> {
  readonly backend: 'webgpu' | 'cpu';
  /** Of the arithmetic. It decides which error bounds hold. */
  readonly precision: Precision;
  /** Undefined on the CPU. */
  readonly device: GPUDevice | undefined;
  /** Undefined on the CPU. */
  readonly adapter: AdapterSummary | undefined;
  /** The GPU kernels that have been checked so far. Under `'auto'` the CPU does the work of one that failed. */
  readonly checks: readonly KernelCheck[];

  /** Computes the outputs for every row. The inputs are read until the promise settles, and never written. */
  evaluate<const Name extends BatchOutput>(
    batch: Batch,
    outputs: readonly Name[],
    options?: EvaluateOptions<NoInfer<Name>, Values>,
  ): Promise<Results<Name, Values>>;

  /** Evaluates batch after batch, in order, and reads only a little ahead of the consumer. */
  stream<const Name extends BatchOutput>(
    batches: AsyncIterable<Batch> | Iterable<Batch>,
    outputs: readonly Name[],
    options?: EvaluateOptions<NoInfer<Name>, Values>,
  ): AsyncGenerator<Results<Name, Values>, void, undefined>;

  /** KL(p ‖ q), one value a row. */
  klDivergence(p: Distributions, q: Distributions, options?: MethodOptions<Values>): Promise<ResultArray<Values>>;

  /** log E exp(t·x), one value a row. `t` has K numbers a row. */
  logMgf(batch: Distributions, t: NumberArray, options?: MethodOptions<Values>): Promise<ResultArray<Values>>;

  /** Exact draws: rows × count × K values. */
  sample(batch: Distributions, options?: DrawOptions & MethodOptions<Values>): Promise<ResultArray<Values>>;

  /** The logits that have each row as their mean, the largest of them 0. A mean of 0 gives an absent part. */
  etaFromMean(
    batch: { parts: number; mean: NumberArray },
    options?: CloseOption & MethodOptions<Values>,
  ): Promise<ResultArray<Values>>;

  /** Compiles a kernel for the application's own buffers and command encoders. */
  prepare<const Name extends BatchOutput, const Parameter extends ParameterName>(
    options: KernelOptions<Name, Parameter>,
  ): Promise<Kernel<Name, Parameter>>;
  prepare<const Method extends 'klDivergence' | 'logMgf' | 'sample', const Parameter extends ParameterName>(
    options: {
      parts: number;
      parameter: Parameter;
      outputs: readonly [Method];
    } & LayoutsOption<NoInfer<MethodBuffers<Parameter>[Method]>>,
  ): Promise<KernelOf<MethodArguments<Parameter>[Method]>>;
  prepare(
    options: { parts: number; outputs: readonly ['etaFromMean'] } & CloseOption &
      LayoutsOption<MethodBuffers<never>['etaFromMean']>,
  ): Promise<KernelOf<MethodArguments<never>['etaFromMean']>>;

  /** Frees all that the engine made. Calls in flight reject. */
  destroy(): void;
}
