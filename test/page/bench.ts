import { COPY_VARIANTS, compileCopyKernel } from '../../bench/copy-kernel.js';
import { plainDevice, readFloats, storageBuffer, submit } from '../../harness/gpu.js';
import { Random } from '../../harness/random.js';

export { measure } from '../../bench/cases.js';
export * from '../../bench/tune-cases.js';

/** For each variant, whether it copied every value and wrote one for every row, on a size that fills no workgroup evenly. */
export async function copyByEachVariant() {
  const [rows, parts] = [7004, 3];
  const device = await plainDevice();
  const source = new Random(1).floats(rows * parts, 1, 2);
  const outcomes = [];
  for (const variant of COPY_VARIANTS) {
    const buffers = [source, source.length, rows].map((contents) => storageBuffer(device, contents));
    const copy = await compileCopyKernel(device, variant, 'Copy');
    submit(device, (encoder) => {
      const pass = encoder.beginComputePass();
      copy(buffers, rows, parts)(pass);
      pass.end();
    });
    const [perPart, perRow] = [await readFloats(device, buffers[1]), await readFloats(device, buffers[2])];
    outcomes.push(perPart.every((value, i) => value === source[i]) && perRow.every(Boolean));
  }
  device.destroy();
  return outcomes;
}
