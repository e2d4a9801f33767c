import { wgsl } from 'continuous-categorical/wgsl';
import { BAND_BYTES, BANDS, BANDS_PER_DOUBLING, LOWEST_DOUBLING } from './bands.js';
import shader from './density.wgsl?raw';
import { LEAST_SHARE, type Painter, PICTURE_HEIGHT, PICTURE_WIDTH } from './picture.js';
import type { Family } from './scene.js';

const FORMAT = 'rgba8unorm';
const SIZE = [PICTURE_WIDTH, PICTURE_HEIGHT];
const ROW_BYTES = 4 * PICTURE_WIDTH;

function paletteOn(device: GPUDevice): GPUTextureView {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ label: 'palette', dimension: '1d', size: [BANDS], format: FORMAT, usage });
  device.queue.writeTexture({ texture }, BAND_BYTES, {}, [BANDS]);
  return texture.createView();
}

function compile(device: GPUDevice, module: GPUShaderModule, family: Family): Promise<GPURenderPipeline> {
  const constants = { BANDS_PER_DOUBLING, LOWEST_DOUBLING, LEAST_SHARE };
  return device.createRenderPipelineAsync({
    label: `${family} density`,
    layout: 'auto',
    vertex: { module },
    fragment: { module, entryPoint: family, constants, targets: [{ format: FORMAT }] },
  });
}

/** The picture is read back rather than presented, so that the CPU can take over the same canvas if the device is lost. */
export async function gpuPainter(device: GPUDevice): Promise<Painter> {
  const module = device.createShaderModule({ label: 'density', code: wgsl({ parts: 3 }) + shader });
  const [cc, dirichlet] = await Promise.all([compile(device, module, 'cc'), compile(device, module, 'dirichlet')]);
  const { UNIFORM, COPY_DST, MAP_READ } = GPUBufferUsage;
  const parameters = device.createBuffer({ label: 'parameters', size: 32, usage: UNIFORM | COPY_DST });
  const pixels = device.createBuffer({ label: 'pixels', size: ROW_BYTES * PICTURE_HEIGHT, usage: MAP_READ | COPY_DST });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ label: 'picture', size: SIZE, format: FORMAT, usage });
  const entries = [{ buffer: parameters }, paletteOn(device)].map((resource, binding) => ({ binding, resource }));

  return async (scene, family) => {
    const pipeline = { cc, dirichlet }[family];
    const values = [...scene.eta, 0, ...scene.dirichlet.alpha, scene.dirichlet.logNormalizer];
    device.queue.writeBuffer(parameters, 0, new Float32Array(values));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer: pixels, bytesPerRow: ROW_BYTES }, SIZE);
    device.queue.submit([encoder.finish()]);
    await pixels.mapAsync(GPUMapMode.READ);
    const image = new ImageData(new Uint8ClampedArray(pixels.getMappedRange().slice(0)), PICTURE_WIDTH);
    pixels.unmap();
    return image;
  };
}
