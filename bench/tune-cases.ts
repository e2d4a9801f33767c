// What tune.ts runs beside the GPU.
import type { RowOutputName, RowResults } from '../harness/errors.js';
import { Random } from '../harness/random.js';
import { engineOn } from '../src/engine/engine.js';
import { referenceFor } from '../src/engine/evaluate-sync.js';
import { gpuBackend } from '../src/gpu/backend.js';
import { DeviceKeeper } from '../src/gpu/device-keeper.js';
import type { Batch, Engine } from '../src/index.js';
import type { Operation } from '../src/operations/operation.js';
import { CANDIDATES } from './candidates.js';
import { fastestCopyKernel } from './copy-kernel.js';
import type { Figure, Settings } from './findings.js';
import { type Contender, race } from './race.js';
import {
  checkedErrors,
  mostValues,
  type Rig,
  rowBuffers,
  rowsFor,
  sharedEngine,
  valueAndGradientKernel,
  withRig,
} from './rig.js';

export { describeDevice } from './rig.js';

const COPY = 'copy kernel';

const engines = new Map<string, Engine>();

async function engineFor(candidate: string): Promise<Engine> {
  const device = (await sharedEngine()).device as GPUDevice;
  const open = () =>
    engineOn(gpuBackend<Operation>(new DeviceKeeper(device, false, CANDIDATES[candidate]), referenceFor));
  const engine = engines.get(candidate) ?? (open() as Engine);
  engines.set(candidate, engine);
  return engine;
}

export async function evaluate(candidate: string, batch: Batch, outputs: RowOutputName[]): Promise<RowResults> {
  return (await engineFor(candidate)).evaluate(batch, outputs);
}

export interface Trial {
  parts: number;
  candidates: string[];
}

export interface TrialTimes {
  /** Rows a second, by candidate and K. */
  rates: Figure[];
  copyRates: Figure[];
  copyVariants: Figure[];
  failures: { candidate: string; parts: number; message: string }[];
}

async function timeOn(rig: Rig, trials: Trial[]): Promise<TrialTimes> {
  const eta = new Random(1).floats(mostValues(rig.values, rig.parts), -6, 6);
  const buffers = rowBuffers(rig, eta, Math.min(...rig.parts));
  const { copy, figures: copyVariants } = await fastestCopyKernel(rig, 'Copy', rig.values);
  const times: TrialTimes = { rates: [], copyRates: [], copyVariants, failures: [] };
  for (const { parts, candidates } of trials) {
    const rows = rowsFor(rig.values, parts);
    const contenders: Contender[] = [
      { name: COPY, column: parts, rows, time: rig.passTimer(copy(buffers, rows, parts)) },
    ];
    for (const candidate of candidates) {
      try {
        const kernel = await valueAndGradientKernel(
          { ...rig, engine: await engineFor(candidate) },
          parts,
          'eta',
          rows,
          buffers,
        );
        checkedErrors({ parts, eta }, await kernel.results(), rows);
        contenders.push({ name: candidate, column: parts, rows, time: kernel.time });
      } catch (error) {
        times.failures.push({ candidate, parts, message: (error as Error).message });
      }
    }
    const [copyRate, ...rates] = (await race('Rows a second', contenders, rig.rounds)).figures;
    times.copyRates.push(copyRate);
    times.rates.push(...rates);
  }
  return times;
}

/** Value plus gradient by each candidate whose results on the timed batch agree with the CPU's. */
export function timeTrials(settings: Settings, trials: Trial[]): Promise<TrialTimes> {
  return withRig(settings, (rig) => timeOn(rig, trials));
}
