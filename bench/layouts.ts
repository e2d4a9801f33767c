// Value plus gradient of a model's planar f16 logits: as they are, and after a pass that turns them into f32 rows.
import { readFloats, submit } from '../harness/gpu.js';
import { Random } from '../harness/random.js';
import { atLeast, type Findings } from './findings.js';
import { perElement, race } from './race.js';
import { type Rig, rowsFor, VALUE_AND_GRADIENT } from './rig.js';

const DIRECT = 'Planar f16 in and out';
const TRANSPOSED = 'A transposing pass, then the f32 kernel';
const BOTH_WAYS = 'The same, and a pass back to planar f16';

const PLANAR_F16 = { format: 'f16', planar: true } as const;
const MEASURED_PARTS = [3, 10, 32, 100];
const THREADS = 256;

/** A thread takes one part of two neighbouring rows, which share a word of f16 values. */
function transposingCode(rows: number, parts: number, move: string): string {
  return `
@group(0) @binding(0) var<storage, read_write> planes: array<u32>;
@group(0) @binding(1) var<storage, read_write> rows: array<f32>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pair = id.x / ${parts}u;
  let part = id.x % ${parts}u;
  if (pair < ${rows / 2}u) {
    let word = part * ${rows / 2}u + pair;
    let at = (2u * pair + vec2u(0u, 1u)) * ${parts}u + part;
    ${move}
  }
}`;
}

const TO_ROWS = 'let values = unpack2x16float(planes[word]); rows[at.x] = values.x; rows[at.y] = values.y;';
const TO_PLANES = 'planes[word] = pack2x16float(vec2f(rows[at.x], rows[at.y]));';

type Step = (pass: GPUComputePassEncoder) => void;

function transposer(device: GPUDevice, rows: number, parts: number, move: string, buffers: GPUBuffer[]): Step {
  const module = device.createShaderModule({ code: transposingCode(rows, parts, move) });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(Math.ceil((rows * parts) / 2 / THREADS));
  };
}

function inOrder(...steps: Step[]): Step {
  return (pass) => {
    for (const step of steps) step(pass);
  };
}

/** Runs a step, and reads the f16 values that it leaves in a cleared buffer. */
async function halvesFrom(device: GPUDevice, step: Step, buffer: GPUBuffer): Promise<Float32Array> {
  submit(device, (encoder) => {
    encoder.clearBuffer(buffer);
    const pass = encoder.beginComputePass();
    step(pass);
    pass.end();
  });
  return new Float32Array(new Float16Array((await readFloats(device, buffer)).buffer));
}

async function stepsFor(rig: Rig, parts: number, rows: number): Promise<Record<string, Step>> {
  const { engine, device, buffer } = rig;
  const values = rows * parts;
  const halves = new Float16Array(new Random(parts).floats(values, -6, 6));
  const [planarEta, planarGradient] = [buffer(new Float32Array(halves.buffer)), buffer(values / 2)];
  const [eta, gradient, logNormalizer] = [values, values, rows].map(buffer);
  const options = { parts, parameter: 'eta', outputs: VALUE_AND_GRADIENT } as const;
  const onRows = await engine.prepare(options);
  const onPlanes = await engine.prepare({
    ...options,
    layouts: { eta: PLANAR_F16, logNormalizerGradient: PLANAR_F16 },
  });
  const direct: Step = (pass) =>
    onPlanes.encode(pass, { rows, eta: planarEta, logNormalizer, logNormalizerGradient: planarGradient });
  const transposed = inOrder(transposer(device, rows, parts, TO_ROWS, [planarEta, eta]), (pass) =>
    onRows.encode(pass, { rows, eta, logNormalizer, logNormalizerGradient: gradient }),
  );
  const bothWays = inOrder(transposed, transposer(device, rows, parts, TO_PLANES, [planarGradient, gradient]));

  const expected = await halvesFrom(device, bothWays, planarGradient);
  const got = await halvesFrom(device, direct, planarGradient);
  // pack2x16float may round either way.
  if (!got.every((value, i) => value > 0 && Math.abs(value / expected[i] - 1) <= 2 ** -9)) {
    throw new Error(`The two ways to planar f16 gradients disagree at K = ${parts}.`);
  }
  return { [DIRECT]: direct, [TRANSPOSED]: transposed, [BOTH_WAYS]: bothWays };
}

export async function measureLayouts(rig: Rig): Promise<Findings> {
  const findings: Findings = { figures: [], checks: [] };
  for (const parts of rig.parts.filter((parts) => MEASURED_PARTS.includes(parts))) {
    // So that the transposing pass fits one dispatch.
    const rows = rowsFor(Math.min(rig.comparedValues, 2 ** 24), parts);
    const steps = Object.entries(await stepsFor(rig, parts, rows));
    const contenders = steps.map(([name, step]) => ({ name, column: parts, rows, time: rig.passTimer(step) }));
    const { figures, rateOf } = await race('Value plus gradient, ns an element', contenders, rig.rounds);
    findings.figures.push(...perElement(figures));
    const gain = rateOf(DIRECT, parts) / rateOf(TRANSPOSED, parts);
    findings.checks.push(atLeast('Planar f16 ÷ a transposing pass and the f32 kernel', gain, 1, parts));
  }
  return findings;
}
