// Every feature through each interface, beside value plus gradient.
import { continuousBernoulli, createEngine, type Engine, type FloatArray, type KernelOf } from '../src/index.js';
import { BASELINE, bernoulliFeatures, categoricalFeatures, type Feature, type Inputs } from './feature-cases.js';
import { atMost, type Findings } from './findings.js';
import { type Contender, race } from './race.js';
import { CPU_VALUES, type Rig } from './rig.js';
import { hostTimer } from './timing.js';

/** The most that a draw may cost, in rows of value plus gradient, at each K that is measured. */
const DRAW_TARGETS: Record<number, number> = { 10: 5, 1000: 15 };

/** Stands for the continuous Bernoulli. */
const ONE_PART = 1;

const STREAMED_BATCHES = 8;

/** The engine or its continuous Bernoulli, with outputs that are only known at run time. */
interface Distribution {
  evaluate(batch: object, outputs: string[]): Promise<unknown>;
  stream?(batches: object[], outputs: string[]): AsyncIterable<unknown>;
  prepare(options: object): Promise<unknown>;
}

function mapValues<From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));
}

async function contendersFor(
  rig: Rig,
  cpu: Engine<FloatArray>,
  parts: number,
  allRows: number,
  feature: Feature,
): Promise<Contender[]> {
  const { name, inputs, outputs, shared = {}, thinning = 1, call, prepare } = feature;
  const distributionOn = (engine: Engine<FloatArray>): Distribution =>
    (parts === ONE_PART ? continuousBernoulli(engine) : engine) as unknown as Distribution;
  const gpu = distributionOn(rig.engine);
  const shape = parts === ONE_PART ? {} : { parts };
  const names = Object.keys(outputs);
  const rows = Math.ceil(allRows / thinning);
  const cpuRows = Math.ceil(Math.min(allRows, CPU_VALUES / parts) / thinning);
  const rowsFrom = (first: number, end: number): Inputs =>
    mapValues(inputs, (input) => input.subarray((first * input.length) / allRows, (end * input.length) / allRows));
  const callTimer = (engine: Engine<FloatArray>, given: Inputs) =>
    hostTimer(
      () => call?.(engine, given) ?? distributionOn(engine).evaluate({ ...shape, ...given }, names),
      rig.sampleMs,
    );

  const parameter = ['eta', 'logits'].find((key) => key in inputs);
  const kernel = (await (prepare?.(rig.engine) ??
    gpu.prepare({ ...shape, parameter, outputs: names }))) as KernelOf<object>;
  const buffers = {
    rows,
    ...('sample' in outputs && { seed: 1 }),
    ...mapValues({ ...rowsFrom(0, rows), ...shared }, rig.buffer),
    ...mapValues(outputs, (width) => rig.buffer(rows * width)),
  };

  const step = Math.ceil(rows / STREAMED_BATCHES);
  const batches = Array.from({ length: Math.ceil(rows / step) }, (_, i) => ({
    ...shape,
    ...rowsFrom(i * step, Math.min(rows, (i + 1) * step)),
  }));
  const stream = async (): Promise<void> => {
    for await (const _ of gpu.stream?.(batches, names) ?? []);
  };
  return [
    { name, column: 'GPU, arrays', rows, time: callTimer(rig.engine, rowsFrom(0, rows)) },
    ...(gpu.stream && !call ? [{ name, column: 'GPU, stream', rows, time: hostTimer(stream, rig.sampleMs) }] : []),
    { name, column: 'GPU, encode', rows, time: rig.passTimer((pass) => kernel.encode(pass, buffers)) },
    { name, column: 'CPU', rows: cpuRows, time: callTimer(cpu, rowsFrom(0, cpuRows)) },
  ];
}

/** The values of a feature's widest array, of which it has several. */
const MAX_VALUES = 2 ** 22;

export async function measureFeatures(rig: Rig): Promise<Findings> {
  const findings: Findings = { figures: [], checks: [] };
  const cpu = await createEngine({ backend: 'cpu' });
  for (const parts of [...rig.parts.filter((parts) => parts in DRAW_TARGETS), ONE_PART]) {
    const rows = Math.ceil(Math.min(rig.comparedValues, MAX_VALUES) / parts);
    const features = parts === ONE_PART ? bernoulliFeatures(rows) : categoricalFeatures(parts, rows);
    const contenders: Contender[] = [];
    for (const feature of features) contenders.push(...(await contendersFor(rig, cpu, parts, rows, feature)));
    const label = parts === ONE_PART ? 'Continuous Bernoulli' : `K = ${parts.toLocaleString('en-US')}`;
    const { figures, rateOf } = await race(`${label}, rows a second`, contenders, rig.rounds);
    findings.figures.push(...figures);
    for (const { name, mostCost } of features) {
      if (!mostCost?.[parts]) continue;
      const cost = rateOf(BASELINE, 'GPU, encode') / rateOf(name, 'GPU, encode');
      findings.checks.push(atMost(`GPU, encode: cost of ${name} ÷ value plus gradient`, cost, mostCost[parts], parts));
    }
    for (const column of parts in DRAW_TARGETS ? ['GPU, encode', 'CPU'] : []) {
      const draws = features.filter(({ outputs }) => 'sample' in outputs).map(({ name }) => rateOf(name, column));
      const cost = rateOf(BASELINE, column) / Math.min(...draws);
      findings.checks.push(
        atMost(`${column}: cost of the dearest draw ÷ value plus gradient`, cost, DRAW_TARGETS[parts], parts),
      );
    }
  }
  return findings;
}
