import { env } from 'onnxruntime-web/webgpu';
import { landCoverViewer } from '../../examples/onnx/land-cover.js';

/** Shows each batch in turn. Returns the canvas's pixels after each, the reads of buffers meanwhile, and any error. */
export async function showBatches(shape, batches) {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const show = await landCoverViewer(canvas, shape);
  const device = await env.webgpu.device;
  const errors = [];
  device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));

  let reads = 0;
  const { mapAsync } = GPUBuffer.prototype;
  GPUBuffer.prototype.mapAsync = function (mode, ...range) {
    if (mode === GPUMapMode.READ) reads++;
    return mapAsync.call(this, mode, ...range);
  };
  const pictures = [];
  for (const images of batches) {
    await show(images);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    pictures.push(copy.getImageData(0, 0, canvas.width, canvas.height).data);
  }
  await device.queue.onSubmittedWorkDone();
  return { pictures, reads, errors };
}
