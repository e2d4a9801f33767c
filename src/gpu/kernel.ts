// Kernels that record into the application's own command encoders.
import { show } from '../util/show.js';
import { argumentChecker } from './arguments.js';
import type { GpuContext } from './context.js';
import { LABEL } from './flags.js';
import type { GpuOperation, KernelSignature } from './operation.js';
import type { Plan } from './plan.js';
import { type Extent, recordRows, recordSummaries, type Spans } from './record-rows.js';
import { Recorder } from './recorder.js';
import type { CompiledPlan, Reference } from './trusted-plan.js';
import type { KernelOf } from './types.js';

export interface KernelStage {
  operation: GpuOperation;
  signature: KernelSignature;
  reference: Reference;
}

export interface KernelRequest extends KernelStage {
  /**
   * A second stage, for a first one whose one output is a total. It takes that row as its one input, and its output goes
   * to the argument `name`.
   */
  finish?: KernelStage & { name: string };
}

function recordBatch(recorder: Recorder, plan: Plan, spans: Spans, extent: Extent): void {
  const { parameters } = spans;
  if (plan.shared && parameters && extent.rows > 0 && (plan.signature.allPairs || parameters.stride === 0)) {
    spans.summaries = recorder.scratch('shared rows', Math.max(1, extent.parameterRows), plan.shared.summaryWords);
    spans.parameters = undefined;
    recordSummaries(recorder, plan, parameters, spans.summaries, extent.parameterRows);
  }
  recordRows(recorder, plan, spans, extent);
}

function recordTwoStages(recorder: Recorder, [first, second]: Plan[], spans: Spans, extent: Extent): void {
  const [{ name: total }] = first.signature.outputs;
  const { roles, outputs, parts } = second.signature;
  const between = recorder.scratch(total, 1, parts);
  recordBatch(recorder, first, { ...spans, [total]: between }, extent);
  const last = { [roles[0]]: between, [outputs[0].name]: spans[total] };
  recordRows(recorder, second, last, { rows: 1, parameterRows: 1, fanOut: 1 });
}

export function kernelOf(context: GpuContext, request: KernelRequest, stages: CompiledPlan[]): KernelOf<object> {
  const checkArguments = argumentChecker(context, request);
  const plans = stages.map(({ plan }) => plan);
  const programs = new Map(stages.flatMap((stage) => [...stage.programs]));
  return {
    encode(target, buffers) {
      context.latch.throwIfFailed();
      const isEncoder = typeof (target as GPUCommandEncoder | undefined)?.beginComputePass === 'function';
      if (!isEncoder && typeof (target as GPUComputePassEncoder | undefined)?.dispatchWorkgroups !== 'function') {
        throw new TypeError(`encode needs a GPUCommandEncoder or a GPUComputePassEncoder; got ${show(target)}.`);
      }
      const [spans, extent] = checkArguments(buffers);
      if (extent.fanOut === 0) return;
      const pass = isEncoder
        ? (target as GPUCommandEncoder).beginComputePass({ label: LABEL })
        : (target as GPUComputePassEncoder);
      const recorder = new Recorder(context, programs, pass, true);
      try {
        if (request.finish) recordTwoStages(recorder, plans, spans, extent);
        else recordBatch(recorder, plans[0], spans, extent);
      } finally {
        if (isEncoder) pass.end();
      }
    },
  };
}
