// The least that any use of WebGPU must do, against which the library's overheads are measured.
import { storageBuffer, submit } from '../harness/gpu.js';
import { COPY_DST, MAP_READ, READ_MODE } from '../src/gpu/flags.js';
import type { RowBuffers } from './rig.js';

const THREADS = 256;

/** The plainest copy kernel. It reads K values a row and writes K + 1, like value plus gradient. */
const CODE = `
@group(0) @binding(0) var<storage, read> source: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> perPart: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> perRow: array<vec4f>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&source)) {
    let values = source[id.x];
    perPart[id.x] = values;
    if (id.x < arrayLength(&perRow)) {
      perRow[id.x] = values;
    }
  }
}`;

type Dispatch = (pass: GPUComputePassEncoder, buffers: RowBuffers) => void;

/** It does on the host the least that any dispatch must: one bind group. */
export async function compileBareDispatch(device: GPUDevice): Promise<Dispatch> {
  const module = device.createShaderModule({ code: CODE });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const layout = pipeline.getBindGroupLayout(0);
  return (pass, buffers) => {
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(buffers[0].size / 16 / THREADS));
  };
}

/** For four rows of four parts. */
export function smallBuffers(device: GPUDevice): RowBuffers {
  return [storageBuffer(device, 16), storageBuffer(device, 16), storageBuffer(device, 4)];
}

/** An upload of four values, the dispatch and a readback. */
export async function compileBareRoundTrip(
  device: GPUDevice,
): Promise<(values: Float32Array<ArrayBuffer>) => Promise<unknown>> {
  const copy = await compileBareDispatch(device);
  const buffers = smallBuffers(device);
  const readback = device.createBuffer({ size: 16, usage: MAP_READ | COPY_DST });
  return async (values) => {
    device.queue.writeBuffer(buffers[0], 0, values);
    submit(device, (encoder) => {
      const pass = encoder.beginComputePass();
      copy(pass, buffers);
      pass.end();
      encoder.copyBufferToBuffer(buffers[1], 0, readback, 0, 16);
    });
    await readback.mapAsync(READ_MODE);
    const result = readback.getMappedRange().slice(0);
    readback.unmap();
    return result;
  };
}
