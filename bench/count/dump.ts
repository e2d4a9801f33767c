// Reads a JSON array of WGSL sources from standard input. Dawn prints the SPIR-V of each on standard output, past Node's
// streams, which is why this runs in a process of its own.
import { json } from 'node:stream/consumers';
import { create } from 'webgpu';

/** Exported so that it is never collected, which would crash Node. */
export const gpu = create(['enable-dawn-features=dump_shaders', 'adapter=SwiftShader']);

const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn found no SwiftShader adapter.');
const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });
device.pushErrorScope('validation');
for (const code of (await json(process.stdin)) as string[]) {
  device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
}
const error = await device.popErrorScope();
if (error) throw new Error(error.message);
// Dawn's devices would keep Node alive.
process.exit(0);
