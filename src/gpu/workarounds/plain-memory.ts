// `writeBuffer` takes shared memory by the specification, but it crashes Dawn in Node (the package webgpu, 0.6.2), and
// Web IDL refuses resizable memory. The copy of shared memory can go once that package takes it. No report is known.
import { typeName } from '../../util/show.js';

export function inPlainMemory(values: Float32Array): Float32Array<ArrayBuffer> {
  const plain = typeName(values.buffer) === 'ArrayBuffer' && !(values.buffer as { resizable?: boolean }).resizable;
  return plain ? (values as Float32Array<ArrayBuffer>) : values.slice();
}
