// Sets a job up on the calling thread.
import { floatsOf, isFloat32, isShared } from '../batch/chunk.js';
import { inputOf, widthOf } from '../batch/description.js';
import type { Input, Job } from '../batch/job.js';
import { valuesPerRow } from '../batch/run.js';
import { costOf, widthOfInput } from '../batch/signature.js';
import type { Precision } from '../batch/types.js';
import { type Build, instanceFor } from './build.js';
import type { Instance } from './instance.js';
import { MAX_SHORT_PARTS } from './kernels/lib/group.js';
import type { Plan, PlannedInput, PlannedOutput } from './plan.js';
import { buildOf, plainInstanceOf } from './program.js';
import type { Twin } from './twins.js';

export interface Session {
  plan: Plan;
  /** Undefined where WebAssembly cannot run. */
  build: Build | undefined;
  instance(): Instance;
  /** It does not depend on the number of threads, so neither do the totals. */
  chunkValues: number;
}

/** About a millisecond of work. */
const CHUNK_VALUES = 2 ** 17;
/** A shorter job has chunks of half the size, so that the threads finish together. */
const LONG_JOB_VALUES = 16 * CHUNK_VALUES;
/** A few milliseconds of work in plain JavaScript. */
const PLAIN_CHUNK_VALUES = 2 ** 15;

/** Short rows are computed up to so many at a time. */
const GROUP_ROWS = 4;

/** The kernels read these as float64 at either precision. */
const FLOAT64_ROLES = ['weights', 'logPrior'];
/** A linear model's logits are formed at the engine's precision. */
const ROUNDED_ROLES = ['predictors', 'coefficients'];
/** By the form of an input. */
const NARROWINGS: Record<string, PlannedInput['narrow']> = {
  eta: 'narrowLogits',
  x: 'narrowShares',
  mean: 'narrowShares',
};
const LOGIT_FORMS = ['eta', 'logits'];

let plansMade = 0;

const isInLogits = (input: Input | undefined): boolean => !input || LOGIT_FORMS.includes(input.form);

function planInput(job: Job, role: string): PlannedInput {
  const { values } = job.inputs[role] as Input;
  const width = widthOfInput(job, role);
  const fixed = values.length === width || isShared(job, role) ? floatsOf(values) : undefined;
  const slots = !fixed && inputOf(job.description, role)?.per === 'result' ? job.fanOut : 1;
  return { role, width: width * slots, fixed, float64: FLOAT64_ROLES.includes(role), narrow: undefined };
}

function planOutputs({ outputs, parts }: Job): PlannedOutput[] {
  const planned: PlannedOutput[] = [];
  for (const output of outputs) {
    const name = output.sumOf ?? output.name;
    const known = planned.find((other) => other.name === name);
    const entry = known ?? { name, width: widthOf(output, parts), wanted: false, total: undefined };
    if (!known) planned.push(entry);
    if (output.sumOf) entry.total = output.name;
    else entry.wanted = true;
  }
  return planned;
}

function planOf(job: Job, { prepare, compute }: Twin): Plan {
  return {
    id: plansMade++,
    prepare,
    compute,
    parts: job.parts,
    terms: job.terms ?? 0,
    fanOut: job.fanOut,
    sharedRows: job.sharesParameters ? job.parameterRows : 0,
    needsMeans: job.outputs.some(({ order }) => order === 1),
    needsSecondOrder: job.outputs.some(({ order }) => order === 2),
    close: job.close,
    inLogits: isInLogits(job.inputs.parameters),
    qInLogits: isInLogits(job.inputs.q),
    inputs: job.roles.map((role) => planInput(job, role)),
    outputs: planOutputs(job),
  };
}

/** Whether float32 can compute the job within its bounds. Otherwise it is computed in float64, and then rounded. */
function fitsFloat32({ inputs, parts }: Job, { narrows }: Twin, plan: Plan): boolean {
  // The difference of two near rows is exact only between logits, or between the weights of several parts.
  if (inputs.q && (plan.inLogits !== plan.qInLogits || (parts === 1 && !plan.inLogits))) return false;
  return plan.inputs.every(({ role, float64 }) => {
    const { form, values } = inputs[role] as Input;
    return float64 || isFloat32(values) || ROUNDED_ROLES.includes(role) || (narrows && form in NARROWINGS);
  });
}

function narrowWideInputs({ inputs }: Job, plan: Plan): void {
  for (const input of plan.inputs) {
    const { form, values } = inputs[input.role] as Input;
    if (!isFloat32(values)) input.narrow = NARROWINGS[form];
    if (input.narrow) input.float64 = true;
  }
}

function chunkValuesOf(job: Job, build: Build | undefined): number {
  const [rowValues, cost] = [valuesPerRow(job), costOf(job)];
  const isLong = job.rows * rowValues * cost > LONG_JOB_VALUES;
  const work = build ? CHUNK_VALUES / (isLong ? 1 : 2) : PLAIN_CHUNK_VALUES;
  const groupValues = rowValues * (job.parts > MAX_SHORT_PARTS ? 1 : GROUP_ROWS);
  return groupValues * Math.ceil(work / cost / groupValues);
}

export function openSession(job: Job, twin: Twin, precision: Precision): Session {
  const plan = planOf(job, twin);
  const build = buildOf(twin.program, precision === 'float32' && fitsFloat32(job, twin, plan));
  if (build?.float32) narrowWideInputs(job, plan);
  let own: Instance | undefined;
  return {
    plan,
    build,
    instance() {
      own ??= build && instanceFor(build, plan);
      return own ?? plainInstanceOf(twin.program);
    },
    chunkValues: chunkValuesOf(job, build),
  };
}
