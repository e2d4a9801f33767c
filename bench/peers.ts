// The closed form on each back end, in the formulation and at the batch size that it does best with.

import { type ClosedForm, openClosedForm } from './closed-form.js';
import { tfjsClosedForm } from './closed-form-tfjs.js';
import type { Settings } from './findings.js';
import { errorsOf, rowsFor } from './rig.js';
import { hostTimer } from './timing.js';

export const AUTOMATIC_ON_WEBGPU = 'Closed form, jax-js, WebGPU, automatic gradient';
export const JAX_ON_WEBGPU = 'Closed form, jax-js, WebGPU';
export const JAX_ON_WASM = 'Closed form, jax-js, wasm';

interface Peer {
  name: string;
  open(): Promise<Record<string, ClosedForm>>;
  /** Whether it holds K² values a row. */
  storesPairs?: boolean;
  /** On a software adapter it is many times slower than the same library on wasm. */
  needsHardware?: boolean;
  onWasm?: boolean;
}

const PEERS: Peer[] = [
  { name: AUTOMATIC_ON_WEBGPU, open: async () => ({ plain: await openClosedForm() }), storesPairs: true },
  // There jax-js 0.1.25 gives wrong results for `byHand`.
  { name: JAX_ON_WEBGPU, open: async () => ({ unrolled: await openClosedForm('webgpu', 'unrolled') }) },
  {
    name: JAX_ON_WASM,
    onWasm: true,
    open: async () => ({
      plain: await openClosedForm('wasm', 'byHand'),
      unrolled: await openClosedForm('wasm', 'unrolled'),
    }),
  },
  ...Object.entries({ wasm: 'wasm', webgpu: 'WebGPU', webgl: 'WebGL' }).map(([backend, label]) => ({
    name: `Closed form, TensorFlow.js, ${label}`,
    open: async () => ({ plain: tfjsClosedForm(backend) }),
    storesPairs: true,
    needsHardware: backend !== 'wasm',
    onWasm: backend === 'wasm',
  })),
];

const FEWEST_VALUES = 2 ** 14;
const GROWTH = 8;
const MAX_PAIRS = 2 ** 24;

/** Past this, a larger batch has no overhead left to hide. */
const LONG_CALL_MS = 80;

export interface TunedPeer {
  name: string;
  formulation: string;
  parts: number;
  rows: number;
  compute(): ReturnType<ClosedForm>;
}

/** On logits so far apart that the closed form does not cancel. */
async function checkFormulation(name: string, closedForm: ClosedForm): Promise<void> {
  const [rows, parts] = [4, 5];
  const eta = new Float32Array(rows * parts).map((_, i) => 3 * (i % parts) + Math.sin(i));
  const errors = errorsOf({ parts, eta }, await closedForm(eta, parts), rows);
  if (!Object.values(errors).every((error) => error < 1e-3)) throw new Error(`${name} is wrong.`);
}

async function tune(
  { name, storesPairs }: Peer,
  formulations: Record<string, ClosedForm>,
  eta: Float32Array<ArrayBuffer>,
  parts: number,
  { values, sampleMs }: Settings,
): Promise<TunedPeer> {
  const mostValues = Math.min(values, storesPairs ? MAX_PAIRS / parts : Infinity);
  const trials: { rate: number; peer: TunedPeer }[] = [];
  for (const [formulation, closedForm] of Object.entries(formulations)) {
    for (let size = FEWEST_VALUES, ms = 0; ms < LONG_CALL_MS && size < GROWTH * mostValues; size *= GROWTH) {
      const rows = rowsFor(Math.min(size, mostValues), parts);
      const compute = () => closedForm(eta.subarray(0, rows * parts), parts);
      // The first call compiles for this shape.
      await compute();
      // The better of two, so that a slow spell of the machine does not cost the peer its best size.
      const time = hostTimer(compute, sampleMs);
      ms = Math.min(await time(), await time());
      trials.push({ rate: rows / ms, peer: { name, formulation, parts, rows, compute } });
    }
  }
  return trials.reduce((best, trial) => (trial.rate > best.rate ? trial : best)).peer;
}

export async function tunePeers(
  settings: Settings,
  eta: Float32Array<ArrayBuffer>,
  onHardware: boolean,
  peers = PEERS,
): Promise<TunedPeer[]> {
  const tuned: TunedPeer[] = [];
  for (const peer of settings.parts.length > 0 ? peers : []) {
    // Node has no WebGL.
    if ((peer.needsHardware && !onHardware) || (peer.name.endsWith('WebGL') && !globalThis.document)) continue;
    const formulations = await peer.open();
    for (const closedForm of Object.values(formulations)) await checkFormulation(peer.name, closedForm);
    for (const parts of settings.parts) tuned.push(await tune(peer, formulations, eta, parts, settings));
  }
  return tuned;
}

export function tuneWasmPeers(settings: Settings, eta: Float32Array<ArrayBuffer>): Promise<TunedPeer[]> {
  return tunePeers(
    settings,
    eta,
    false,
    PEERS.filter(({ onWasm }) => onWasm),
  );
}
