import { show } from '../util/show.js';
import { type ArgumentNames, argumentChecker } from './arguments.js';
import type { GpuContext } from './context.js';
import { LABEL } from './flags.js';
import type { GpuOperation, Signature } from './operation.js';
import { recordRows, recordSummaries, type Spans } from './record-rows.js';
import { Recorder } from './recorder.js';
import { compileRowPrograms, type RowPrograms } from './row-programs.js';
import type { KernelOf } from './types.js';

export type Recording = typeof recordRows;

/** What `prepare` compiles. */
export interface KernelPlan {
  operation: GpuOperation;
  signature: Signature;
  names: ArgumentNames;
  /** For a kernel that does more than one pass over its rows. */
  compileRecording?: (context: GpuContext) => Promise<Recording>;
}

export type PreparedKernel = KernelOf<object>;

export function kernelOf(
  context: GpuContext,
  names: ArgumentNames,
  programs: RowPrograms,
  recording = recordRows,
): PreparedKernel {
  const checkArguments = argumentChecker(context, programs.signature, names);
  return {
    encode(target, buffers) {
      context.fuse.check();
      const isEncoder = typeof (target as GPUCommandEncoder | undefined)?.beginComputePass === 'function';
      if (!isEncoder && typeof (target as GPUComputePassEncoder | undefined)?.dispatchWorkgroups !== 'function') {
        throw new TypeError(`encode needs a GPUCommandEncoder or a GPUComputePassEncoder; got ${show(target)}.`);
      }
      const spans: Spans = {};
      const extent = checkArguments(buffers, spans);
      const { rows, fanOut } = extent;
      const { parameters } = spans;
      if (fanOut === 0) return;
      const pass = isEncoder
        ? (target as GPUCommandEncoder).beginComputePass({ label: LABEL })
        : (target as GPUComputePassEncoder);
      const recorder = new Recorder(context, pass, true);
      try {
        if (programs.summarise && parameters && rows > 0 && (programs.signature.allPairs || parameters.stride === 0)) {
          spans.summaries = recorder.scratch('shared rows', fanOut, programs.summaryWords);
          spans.parameters = undefined;
          recordSummaries(recorder, programs, parameters, spans.summaries, fanOut);
        }
        recording(recorder, programs, spans, extent);
      } finally {
        if (isEncoder) pass.end();
      }
    },
  };
}

/** `encode` cannot wait, so this compiles for every way that it may be called. */
export async function prepareKernel(
  context: GpuContext,
  { operation, signature, names, compileRecording }: KernelPlan,
): Promise<PreparedKernel> {
  const [programs, recording] = await Promise.all([
    compileRowPrograms(context, operation, signature, signature.allPairs || undefined),
    compileRecording?.(context),
  ]);
  return kernelOf(context, names, programs, recording);
}
