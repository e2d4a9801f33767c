import { readFloats, storageBuffer, submit } from '../../harness/gpu.js';
import { rowConstants } from '../../src/gpu/constants.js';
import { specialise } from '../../src/gpu/specialise.js';
import { SOFTWARE_POLICY, tilingFor } from '../../src/gpu/tiling.js';
import { wgsl } from '../../src/wgsl.js';
import { onOwnDevice } from './support.js';
import topPart from './top-part.wgsl';

const TEXTURE_COPY_SRC = 0x1;
const RENDER_ATTACHMENT = 0x10;

async function runOnce(device, code, buffers) {
  const pipeline = await device.createComputePipelineAsync({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
  });
}

export function topPartOf(gaps) {
  const constants = rowConstants(gaps.length, 'eta', tilingFor(gaps.length, SOFTWARE_POLICY));
  const code = `${specialise(topPart, constants)}
    @compute @workgroup_size(1) fn main() { words[0].x = f32(findTopPart()); }`;
  return onOwnDevice(async ({ device }) => {
    const buffer = storageBuffer(device, gaps);
    await runOnce(device, code, [buffer]);
    return (await readFloats(device, buffer))[0];
  });
}

/** Calls every function from a compute shader, in a loop, with another copy of the text beside it. */
export function callFromCompute(options, parameters, x) {
  const { parts } = options;
  const rows = parameters.length / parts;
  const code = `${wgsl(options)}${wgsl({ parts: 2, prefix: 'other' })}
    @group(0) @binding(0) var<storage> parameters: array<cc_Row>;
    @group(0) @binding(1) var<storage> x: array<cc_Row>;
    @group(0) @binding(2) var<storage, read_write> results: array<cc_Results>;
    @group(0) @binding(3) var<storage, read_write> singly: array<cc_Results>;
    const PARTS = 0;
    fn solveRow() {}
    @compute @workgroup_size(1) fn main() {
      for (var row = 0; row < ${rows}; row++) {
        results[row] = cc_evaluate(parameters[row], x[row]);
        singly[row].logNormalizer = cc_logNormalizer(parameters[row]) + otherlogNormalizer(array(0.0, otherabsent())) * 0.0;
        singly[row].logLikelihood = cc_logLikelihood(parameters[row], x[row]);
        singly[row].mean = cc_mean(parameters[row]);
      }
    }`;
  return onOwnDevice(async ({ device }) => {
    const words = 3 + 3 * parts;
    const buffers = [parameters, x, rows * words, rows * words].map((contents) => storageBuffer(device, contents));
    await runOnce(device, code, buffers);
    const [all, singly] = [await readFloats(device, buffers[2]), await readFloats(device, buffers[3])];
    const field = (structs, start, width) => structs.filter((_, i) => i % words >= start && i % words < start + width);
    const firstThree = (structs) => ({
      logNormalizer: field(structs, 1, 1),
      logLikelihood: field(structs, 2, 1),
      mean: field(structs, 3, parts),
    });
    return {
      status: field(new Uint32Array(all.buffer), 0, 1),
      all: {
        ...firstThree(all),
        logNormalizerGradient: field(all, 3 + parts, parts),
        logLikelihoodGradient: field(all, 3 + 2 * parts, parts),
      },
      singly: firstThree(singly),
    };
  });
}

/** Runs `body` for each `row` of the arrays `first` and `second`. It fills `out`, which has so many values a row. */
export function callForEachRow(options, first, second, width, body) {
  const rows = first.length / options.parts;
  const code = `${wgsl(options)}
    @group(0) @binding(0) var<storage> first: array<cc_Row>;
    @group(0) @binding(1) var<storage> second: array<cc_Row>;
    @group(0) @binding(2) var<storage, read_write> results: array<array<f32, ${width}>>;
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) thread: u32) {
      _ = &first;
      _ = &second;
      for (var row = thread; row < ${rows}; row += 64) {
        let out = &results[row];
        ${body}
      }
    }`;
  return onOwnDevice(async ({ device }) => {
    const buffers = [first, second, rows * width].map((contents) => storageBuffer(device, contents));
    await runOnce(device, code, buffers);
    return readFloats(device, buffers[2]);
  });
}

/** Draws a strip whose pixel i holds the mean and log Z at logits (i, 0, absent). */
export function callFromFragment(width) {
  const code = `${wgsl({ parts: 3 })}
    @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0);
    }
    @fragment fn pixel(@builtin(position) at: vec4f) -> @location(0) vec4f {
      let eta = array(floor(at.x), 0.0, cc_absent());
      let mean = cc_mean(eta);
      return vec4f(mean[0], mean[1], mean[2], cc_logNormalizer(eta));
    }`;
  return onOwnDevice(async ({ device }) => {
    const [module, format, size] = [device.createShaderModule({ code }), 'rgba32float', [width, 1]];
    const pipeline = await device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
    const texture = device.createTexture({ size, format, usage: RENDER_ATTACHMENT | TEXTURE_COPY_SRC });
    const buffer = storageBuffer(device, 4 * width);
    submit(device, (encoder) => {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(pipeline);
      pass.draw(3);
      pass.end();
      encoder.copyTextureToBuffer({ texture }, { buffer }, size);
    });
    return readFloats(device, buffer);
  });
}
