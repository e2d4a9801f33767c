// Tries a kernel's pipelines through `encode`, with probes in the kernel's own layouts.
import { disagreement } from '../batch/agreement.js';
import type { ResultArrays } from '../batch/chunk.js';
import { type ByRole, type InputDescription, inputOf, isTotal, NO_INDEX } from '../batch/description.js';
import type { Job } from '../batch/job.js';
import { type InputKind, probesOf } from '../batch/probe.js';
import type { FloatArray } from '../batch/types.js';
import type { GpuContext } from './context.js';
import { type KernelStage, kernelOf } from './kernel.js';
import type { KernelSignature } from './operation.js';
import { roundTrip } from './round-trip.js';
import { type Slot, slotsOf } from './slots.js';
import { inWholeWords, valueBytesOf } from './span.js';
import { rowsPerWorkgroup } from './tiling.js';
import type { CompiledPlan, Trial } from './trusted-plan.js';

/** Where the value that is so far along in rows lies in a buffer of this layout. */
function placeOf({ values, layout }: Slot, length: number, at: number): number {
  return layout?.planar ? (at % values) * (length / values) + Math.floor(at / values) : at;
}

function viewOf(
  { layout, whole }: Slot,
  memory: ArrayBuffer,
  offset: number,
  length: number,
): Float16Array | Float32Array | Uint32Array {
  return new (layout?.format === 'f16' ? Float16Array : whole ? Uint32Array : Float32Array)(memory, offset, length);
}

function pack(slot: Slot, values: FloatArray): Uint8Array<ArrayBuffer> {
  // As bytes, since a Float16Array crashes `writeBuffer` in the package webgpu 0.6.2.
  const bytes = new Uint8Array(inWholeWords(values.length * valueBytesOf(slot.layout)));
  const packed = viewOf(slot, bytes.buffer, 0, values.length);
  for (const [at, value] of values.entries()) packed[placeOf(slot, values.length, at)] = value;
  return bytes;
}

function unpack(slot: Slot, memory: ArrayBuffer, offset: number, length: number): FloatArray {
  const packed = viewOf(slot, memory, offset, length);
  return new Float64Array(length).map((_, at) => packed[placeOf(slot, length, at)]);
}

async function encodeProbe(
  context: GpuContext,
  stage: KernelStage,
  compiled: CompiledPlan,
  probe: Job,
): Promise<ResultArrays> {
  const { rows, parameterRows, fanOut, allPairs, draws } = probe;
  const results: ResultArrays = {};
  await roundTrip(context, ({ pass, upload, download }) => {
    const buffers = slotsOf(stage).map((slot) => {
      const values = probe.inputs[slot.binding]?.values as FloatArray | undefined;
      if (values)
        return [
          slot.name,
          { buffer: upload(pack(slot, values)), stride: values.length === slot.values ? 0 : undefined },
        ];
      const length = (slot.per === 'shared' ? 1 : rows) * fanOut * slot.values;
      const receive = (memory: ArrayBuffer, offset: number): void => {
        results[slot.binding] = unpack(slot, memory, offset, length);
      };
      return [slot.name, download(inWholeWords(length * valueBytesOf(slot.layout)), receive)];
    });
    kernelOf(context, stage, [compiled]).encode(pass, {
      rows: rows / (draws?.count ?? 1),
      ...(allPairs && { parameterRows }),
      ...(draws && { count: draws.count, seed: draws.seed }),
      ...Object.fromEntries(buffers),
    });
  });
  return results;
}

function faultOfStatus(
  { outputs }: Job,
  { status = new Float64Array() }: ResultArrays,
  expected: ResultArrays,
): string | undefined {
  const output = outputs.find((each) => !isTotal(each));
  const values = expected[output?.name ?? ''];
  const isInvalid = (value: number): boolean => Number.isNaN(value) || value === NO_INDEX;
  const row = status.findIndex(
    (code, at) => values !== undefined && isInvalid(values[(at * values.length) / status.length]) !== code > 0,
  );
  return row < 0 ? undefined : `the status of row ${row} is ${status[row]}`;
}

/** A kernel's inputs are all of the parameters' form, where they have a choice. */
function kindsOf({ description, roles, parameter = '' }: KernelSignature): ByRole<InputKind> {
  const entries = roles.map((role) => {
    const { forms } = inputOf(description, role) as InputDescription;
    return [role, { form: parameter in forms ? parameter : Object.keys(forms)[0], ArrayType: Float32Array }];
  });
  return Object.fromEntries(entries);
}

export function kernelTrial(stage: KernelStage): Trial {
  const { signature, reference } = stage;
  const inHalves = (name: string): boolean => signature.layouts?.[name]?.format === 'f16';
  return async (context, { tiling, own, shared }, compiling) => {
    const ways = [...(own.length > 0 ? [false] : []), ...(shared ? [true] : [])];
    const options = { kinds: kindsOf(signature), rowsPerWorkgroup: rowsPerWorkgroup(tiling) };
    const probes = ways.flatMap((sharesParameters) => probesOf(signature, { ...options, sharesParameters }));
    const references = probes.map(reference);
    const compiled = await compiling;
    const results = await Promise.all(probes.map((probe) => encodeProbe(context, stage, compiled, probe)));
    return probes
      .map(
        (probe, i) =>
          disagreement(probe, results[i], references[i], inHalves) ?? faultOfStatus(probe, results[i], references[i]),
      )
      .find(Boolean);
  };
}
