// ONNX Runtime Web leaves NCHW logits on the device, the kernels read them where they are, and a canvas shows the results.
import { createEngine } from 'continuous-categorical';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/webgpu';
import { MAPS, mapPainter } from './maps.js';
import { landCoverModel, PARTS } from './model.js';

/** Kinds of landscape, each with its shares of water, forest, soil and snow, and its share of all pixels. */
export const PROTOTYPES = [
  { name: 'lake', mean: [0.85, 0.06, 0.06, 0.03], prior: 0.2, colour: [0, 0, 1] },
  { name: 'wetland', mean: [0.45, 0.45, 0.07, 0.03], prior: 0.1, colour: [0, 1, 1] },
  { name: 'woodland', mean: [0.06, 0.8, 0.11, 0.03], prior: 0.35, colour: [0, 1, 0] },
  { name: 'farmland', mean: [0.05, 0.25, 0.67, 0.03], prior: 0.25, colour: [1, 1, 0] },
  { name: 'peak', mean: [0.05, 0.05, 0.1, 0.8], prior: 0.1, colour: [1, 1, 1] },
];

const F32_BYTES = 4;
const F16_BYTES = 2;

export interface BatchShape {
  count: number;
  height: number;
  width: number;
}

/** Sizes the canvas, and returns a function that shows a batch of NCHW images on it and reads nothing back. */
export async function landCoverViewer(
  canvas: HTMLCanvasElement,
  { count, height, width }: BatchShape,
): Promise<(images: Float32Array) => Promise<void>> {
  const session = await InferenceSession.create(landCoverModel(), {
    executionProviders: ['webgpu'],
    preferredOutputLocation: 'gpu-buffer',
  });
  // The first session makes the device. In 1.31, one that is given your own fails to keep its outputs there.
  const device = await env.webgpu.device;

  const engine = await createEngine({ device });
  const summarise = await engine.prepare({
    parts: PARTS,
    parameter: 'eta',
    outputs: ['mean', 'entropy'],
    layouts: { eta: { planar: true }, mean: { format: 'f16' } },
  });
  // The prototype under which a pixel's mean is most likely is also the one nearest to the pixel in KL.
  const classify = await engine.prepare({
    parts: PARTS,
    parameter: 'eta',
    outputs: ['bestComponent'],
    allPairs: true,
    layouts: { x: { format: 'f16' } },
  });

  const allocate = (size: number): GPUBuffer =>
    device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
  const upload = (values: Float32Array<ArrayBuffer>): GPUBuffer => {
    const buffer = allocate(values.byteLength);
    device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  };
  const prototypes = {
    parameterRows: PROTOTYPES.length,
    eta: upload(await engine.etaFromMean({ parts: PARTS, mean: PROTOTYPES.flatMap(({ mean }) => mean) })),
    logPrior: upload(Float32Array.from(PROTOTYPES, ({ prior }) => Math.log(prior))),
  };

  const pixels = height * width;
  const mean = allocate(count * pixels * PARTS * F16_BYTES);
  const entropy = allocate(count * pixels * F32_BYTES);
  const prototype = allocate(count * pixels * Uint32Array.BYTES_PER_ELEMENT);

  canvas.width = MAPS * width;
  canvas.height = count * height;
  const colours = PROTOTYPES.map(({ colour }) => colour);
  const paint = await mapPainter(device, canvas, { mean, entropy, prototype }, colours);

  return async (images) => {
    const { logits } = await session.run({ images: new Tensor('float32', images, [count, 3, height, width]) });
    const encoder = device.createCommandEncoder();
    // Each image has planes of its own, so each takes a call.
    for (let first = 0; first < count * pixels; first += pixels) {
      summarise.encode(encoder, {
        rows: pixels,
        eta: { buffer: logits.gpuBuffer, offset: first * PARTS * F32_BYTES },
        mean: { buffer: mean, offset: first * PARTS * F16_BYTES },
        entropy: { buffer: entropy, offset: first * F32_BYTES },
      });
    }
    classify.encode(encoder, { rows: count * pixels, ...prototypes, x: mean, bestComponent: prototype });
    paint(encoder);
    device.queue.submit([encoder.finish()]);
    logits.dispose();
  };
}
