// Draws three maps side by side for each image, straight from the kernels' buffers: mean, entropy and prototype.
import { COVER_COLOURS } from './model.js';

export interface MapBuffers {
  /** Four f16 shares a pixel. */
  mean: GPUBuffer;
  entropy: GPUBuffer;
  /** One u32 a pixel. */
  prototype: GPUBuffer;
}

export const MAPS = 3;

/** The entropy that is drawn white. The uniform distribution's, −log 3!, is black. */
export const ENTROPY_RANGE = [-Math.log(6), -9];

function shaderFor(width: number, prototypeColours: number[][]): string {
  const vectors = (colours: number[][]): string => colours.map((colour) => `vec3f(${colour})`).join();
  return `
    @group(0) @binding(0) var<storage> mean: array<vec2u>;
    @group(0) @binding(1) var<storage> entropy: array<f32>;
    @group(0) @binding(2) var<storage> best: array<u32>;

    const WIDTH = ${width}u;
    const ENTROPY_RANGE = vec2f(${ENTROPY_RANGE});
    const COVER_COLOURS = mat4x3f(${vectors(COVER_COLOURS)});
    const PROTOTYPE_COLOURS = array(${vectors(prototypeColours)});

    @vertex fn wholeCanvas(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
      return vec4f(4 * vec2f(vec2u(corner & 1, corner >> 1)) - 1, 0, 1);
    }

    @fragment fn colour(@builtin(position) position: vec4f) -> @location(0) vec4f {
      let at = vec2u(position.xy);
      let pixel = at.y * WIDTH + at.x % WIDTH;
      let shares = vec4f(unpack2x16float(mean[pixel].x), unpack2x16float(mean[pixel].y));
      let certainty = (entropy[pixel] - ENTROPY_RANGE.x) / (ENTROPY_RANGE.y - ENTROPY_RANGE.x);
      let maps = array(COVER_COLOURS * shares, vec3f(certainty), PROTOTYPE_COLOURS[best[pixel]]);
      return vec4f(maps[at.x / WIDTH], 1);
    }`;
}

/** Returns a function that records the drawing. */
export async function mapPainter(
  device: GPUDevice,
  canvas: HTMLCanvasElement,
  { mean, entropy, prototype }: MapBuffers,
  prototypeColours: number[][],
): Promise<(encoder: GPUCommandEncoder) => void> {
  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  context.configure({ device, format });
  const module = device.createShaderModule({ code: shaderFor(canvas.width / MAPS, prototypeColours) });
  const pipeline = await device.createRenderPipelineAsync({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const bindings = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: [mean, entropy, prototype].map((buffer, binding) => ({ binding, resource: { buffer } })),
  });
  return (encoder) => {
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.draw(3);
    pass.end();
  };
}
