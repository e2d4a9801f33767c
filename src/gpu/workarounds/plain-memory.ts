// `writeBuffer` takes shared memory by the specification, but it crashes Dawn in Node (the package webgpu, 0.6.2), and other
// hosts have refused it (denoland/deno#25627). gpuweb/cts#3241 reports that implementations are not tested with it. The copy
// of shared memory can go once that package takes it. Web IDL refuses resizable memory, so that copy stays.
import { typeName } from '../../util/show.js';

export function inPlainMemory(values: Float32Array): Float32Array<ArrayBuffer> {
  const plain = typeName(values.buffer) === 'ArrayBuffer' && !(values.buffer as { resizable?: boolean }).resizable;
  return plain ? (values as Float32Array<ArrayBuffer>) : values.slice();
}
