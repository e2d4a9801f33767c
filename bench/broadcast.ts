// The log-likelihoods of many x under one λ, beside a kernel that only moves their bytes.
import { readFloats, submit } from '../harness/gpu.js';
import { Random } from '../harness/random.js';
import { evaluateSync } from '../src/index.js';
import { fastestCopyKernel } from './copy-kernel.js';
import { atLeast, type Findings } from './findings.js';
import { perElement, race } from './race.js';
import { CPU_VALUES, checkedErrors, mostValues, type Rig, rowBuffers, rowsFor } from './rig.js';
import { hostTimer } from './timing.js';

const OUTPUTS = ['logLikelihood'] as const;
const KERNEL = 'GPU, kernel alone';
const COPY = 'Copy kernel, same bytes';

export async function measureBroadcast(rig: Rig): Promise<Findings> {
  const { engine, device, values, sampleMs } = rig;
  const { copy, figures: copyVariants } = await fastestCopyKernel(rig, 'Read', values);
  const findings: Findings = { figures: [], checks: [] };
  const buffers = rowBuffers(rig, new Float32Array(mostValues(values, rig.parts)), Math.min(...rig.parts));
  const [x, , logLikelihood] = buffers;
  for (const parts of rig.parts) {
    const [rows, cpuRows] = [values, Math.min(values, CPU_VALUES)].map((most) => rowsFor(most, parts));
    const random = new Random(parts);
    const batch = { parts, lambda: random.floats(parts, 0, 1), x: random.compositions(rows, parts) };
    const kernel = await engine.prepare({ parts, parameter: 'lambda', outputs: OUTPUTS });
    const given = { rows, lambda: { buffer: rig.buffer(batch.lambda), stride: 0 }, x, logLikelihood };
    device.queue.writeBuffer(x, 0, batch.x);
    submit(device, (encoder) => kernel.encode(encoder, given));
    checkedErrors(batch, { logLikelihood: (await readFloats(device, logLikelihood)).subarray(0, rows) }, rows);

    const onGpu = hostTimer(() => engine.evaluate(batch, OUTPUTS), sampleMs);
    const onCpu = hostTimer(
      () => evaluateSync({ ...batch, x: batch.x.subarray(0, cpuRows * parts) }, OUTPUTS),
      sampleMs,
    );
    const contenders = [
      { name: 'GPU, arrays in to arrays out', column: parts, rows, time: onGpu },
      { name: KERNEL, column: parts, rows, time: rig.passTimer((pass) => kernel.encode(pass, given)) },
      { name: COPY, column: parts, rows, time: rig.passTimer(copy(buffers, rows, parts)) },
      { name: 'CPU reference, float64', column: parts, rows: cpuRows, time: onCpu },
    ];
    const { figures, rateOf } = await race('One λ against many x, ns an element', contenders, rig.rounds);
    findings.figures.push(...perElement(figures));
    if (engine.adapter?.software) continue;
    findings.checks.push(
      atLeast('One λ: kernel ÷ copy kernel', rateOf(KERNEL, parts) / rateOf(COPY, parts), 0.8, parts),
    );
  }
  findings.figures.push(...copyVariants);
  return findings;
}
