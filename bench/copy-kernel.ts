// The fastest shader that moves a kernel's bytes and computes nothing. Which one that is depends on the adapter.
import { Random } from '../harness/random.js';
import type { Figure } from './findings.js';
import { race } from './race.js';
import { type Rig, type RowBuffers, rowBuffers, rowsFor } from './rig.js';

/** Both read K values a row. The first writes K + 1, like value plus gradient, and the second 1, like a log-likelihood. */
export type Traffic = 'Copy' | 'Read';

export interface CopyVariant {
  threads: number;
  /** 16-byte words for each thread. */
  words: number;
  /** Whether neighbouring threads take neighbouring words, or each thread a run of its own. */
  coalesced: boolean;
}

export const COPY_VARIANTS: CopyVariant[] = [
  { threads: 256, words: 1, coalesced: true },
  { threads: 64, words: 1, coalesced: true },
  { threads: 256, words: 2, coalesced: true },
  { threads: 128, words: 4, coalesced: true },
  { threads: 64, words: 4, coalesced: false },
  { threads: 64, words: 16, coalesced: true },
  { threads: 64, words: 16, coalesced: false },
  { threads: 64, words: 64, coalesced: false },
];

const PICKED_AT_PARTS = 10;

function codeOf({ threads, words, coalesced }: CopyVariant, traffic: Traffic): string {
  const moves = Array.from({ length: words }, (_, word) => {
    const at = `start + ${coalesced ? word * threads : word}u`;
    return traffic === 'Copy' ? `value = source[${at}]; perPart[${at}] = value;` : `value += source[${at}];`;
  });
  return `
@group(0) @binding(0) var<storage, read> source: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> perPart: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> perRow: array<vec4f>;

@compute @workgroup_size(${threads})
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  // The last workgroup steps back, so that no access needs a test.
  let first = min(group.x * ${threads * words}u, arrayLength(&source) - ${threads * words}u);
  let start = first + thread * ${coalesced ? 1 : words}u;
  var value = vec4f();
  ${moves.join('\n  ')}
  ${traffic === 'Read' ? '// Never true of shares, but it keeps the loads of a thread that has no row to write.' : ''}
  ${traffic === 'Read' ? 'if (dot(value, vec4f(1.0)) < 0.0) { perPart[0] = value; }' : ''}
  for (var at = group.x * ${threads}u + thread; at < arrayLength(&perRow); at += groups.x * ${threads}u) {
    perRow[at] = value;
  }
}`;
}

/** Gives what records the moves for so many rows, which must be a multiple of 4. */
export type CopyKernel = (buffers: RowBuffers, rows: number, parts: number) => (pass: GPUComputePassEncoder) => void;

export async function compileCopyKernel(
  device: GPUDevice,
  variant: CopyVariant,
  traffic: Traffic,
): Promise<CopyKernel> {
  const module = device.createShaderModule({ code: codeOf(variant, traffic) });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  return (buffers, rows, parts) => {
    const sizes = [4 * rows * parts, 4 * rows * parts, 4 * rows];
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer, size: sizes[binding] } }));
    const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    return (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(Math.ceil(sizes[0] / 16 / variant.threads / variant.words));
    };
  };
}

export function bytesPerRow(traffic: Traffic, parts: number): number {
  return 4 * ((traffic === 'Copy' ? 2 : 1) * parts + 1);
}

/** Tries the variants on so many values, and gives the fastest with the rates of all. */
export async function fastestCopyKernel(
  rig: Rig,
  traffic: Traffic,
  values: number,
): Promise<{ copy: CopyKernel; figures: Figure[] }> {
  const { device } = rig;
  const rows = rowsFor(values, PICKED_AT_PARTS);
  const buffers = rowBuffers(rig, new Random(1).floats(rows * PICKED_AT_PARTS, 0, 1), PICKED_AT_PARTS);
  const variants = COPY_VARIANTS.filter(
    ({ threads, words }) => values / 4 / threads / words <= device.limits.maxComputeWorkgroupsPerDimension,
  );
  const kernels = await Promise.all(variants.map((variant) => compileCopyKernel(device, variant, traffic)));
  const contenders = variants.map(({ threads, words, coalesced }, i) => ({
    name: `${threads} × ${words}, ${coalesced ? 'coalesced' : 'in runs'}`,
    column: `${traffic}, GB a second`,
    rows,
    time: rig.passTimer(kernels[i](buffers, rows, PICKED_AT_PARTS)),
  }));
  const { figures } = await race('Threads × 16-byte words', contenders, rig.rounds);
  const rates = figures.map(({ value }) => (value * bytesPerRow(traffic, PICKED_AT_PARTS)) / 1e9);
  return {
    copy: kernels[rates.indexOf(Math.max(...rates))],
    figures: figures.map((figure, i) => ({ ...figure, value: rates[i] })),
  };
}
