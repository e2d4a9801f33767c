// Z = Σ_k t_k, with t_k = exp(eta_k) / Π_{i≠k} (eta_k − eta_i), from Gordon-Rodriguez, Loaiza-Ganem and Cunningham (ICML
// 2020), in float32 under jax-js's `jit`. By hand, ∂Z/∂eta_k = t_k − Σ_{i≠k} (t_k + t_i) / (eta_k − eta_i).
import { defaultDevice, init, jit, numpy as np, type Array as Tensor, vjp } from '@jax-js/jax';

export interface ValueAndGradient {
  logNormalizer: ArrayLike<number>;
  logNormalizerGradient: ArrayLike<number>;
}

export type ClosedForm = (eta: Float32Array<ArrayBuffer>, parts: number) => Promise<ValueAndGradient>;

/** eta_k − eta_i at [row, k, i], and 1 where i = k. */
function differences(eta: Tensor): Tensor {
  const [rows, parts] = eta.shape;
  return eta.ref
    .reshape([rows, parts, 1])
    .sub(eta.reshape([rows, 1, parts]))
    .add(np.eye(parts));
}

function terms(eta: Tensor): Tensor {
  return np.exp(eta.ref).div(np.prod(differences(eta), 2));
}

function automatic(eta: Tensor): Tensor[] {
  const [rows] = eta.shape;
  const [value, pullBack] = vjp((logits: Tensor) => np.log(terms(logits).sum(1)), [eta]);
  const [gradient] = pullBack(np.ones([rows]));
  pullBack.dispose();
  return [value, gradient];
}

/** `jit` fuses each sum over i with its terms, so that nothing of size K² is stored. */
function byHand(eta: Tensor): Tensor[] {
  const [rows, parts] = eta.shape;
  const t = terms(eta.ref);
  const normalizer = t.ref.sum(1);
  const pairs = t.ref.reshape([rows, parts, 1]).add(t.ref.reshape([rows, 1, parts]));
  // The sum takes in i = k, which is 2 t_k.
  const slopes = t.mul(3).sub(pairs.div(differences(eta)).sum(2));
  return [np.log(normalizer.ref), slopes.div(normalizer.reshape([rows, 1]))];
}

/** The same with the loops over i written out, which leaves no mask and no reduction over it. */
function unrolled(eta: Tensor): Tensor[] {
  const [rows, parts] = eta.shape;
  const shifts = Array.from({ length: parts - 1 }, (_, i) => i + 1);
  const rotations = (values: Tensor): Tensor[] => {
    const twice = np.concatenate([values.ref, values], 1);
    const all = shifts.map((shift) => twice.ref.slice([], [shift, shift + parts]));
    twice.dispose();
    return all;
  };
  const gaps = (): Tensor[] => rotations(eta.ref).map((other) => eta.ref.sub(other));
  const t = np.exp(eta.ref).div(gaps().reduce((product, gap) => product.mul(gap)));
  const normalizer = t.ref.sum(1);
  const others = rotations(t.ref);
  const slopes = gaps().reduce((sum, gap, i) => sum.sub(t.ref.add(others[i]).div(gap)), t.ref);
  eta.dispose();
  t.dispose();
  return [np.log(normalizer.ref), slopes.div(normalizer.reshape([rows, 1]))];
}

const FORMULATIONS = { automatic, byHand, unrolled };

/** By default as its authors wrote it, with the automatic gradient, on WebGPU. */
export async function openClosedForm(
  device: 'webgpu' | 'wasm' = 'webgpu',
  formulation: keyof typeof FORMULATIONS = 'automatic',
): Promise<ClosedForm> {
  if (!(await init(device)).includes(device)) throw new Error(`jax-js cannot use ${device} here.`);
  const compiled = jit(FORMULATIONS[formulation]);
  return async (eta, parts) => {
    defaultDevice(device);
    const tensors = compiled(np.array(eta, { shape: [eta.length / parts, parts] }));
    const [value, gradient] = await Promise.all(tensors.map((tensor) => tensor.data()));
    return { logNormalizer: value, logNormalizerGradient: gradient };
  };
}
