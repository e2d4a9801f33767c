// The library's kernels that the functions and their gradients use. Every tensor here is a matrix, with a row for each
// distribution.
import type { Tensor } from '@tensorflow/tfjs-core';

/** Each kernel's outputs, and whether they have one value for each row or for each part. */
export const KERNELS = {
  likelihood: { logLikelihood: 'row', logLikelihoodGradient: 'part' },
  mean: { mean: 'part' },
  entropy: { entropy: 'row' },
  covarianceProduct: { covarianceProduct: 'part' },
  klDivergence: { klDivergence: 'row' },
} as const;

export type KernelName = keyof typeof KERNELS;

export type Inputs = { eta: Tensor; x?: Tensor; vector?: Tensor; q?: Tensor };

export function outputsOf(kernel: KernelName): string[] {
  return Object.keys(KERNELS[kernel]);
}

export function outputShapes(kernel: KernelName, { eta }: Inputs): [name: string, shape: number[]][] {
  return Object.entries(KERNELS[kernel]).map(([name, per]) => [name, per === 'row' ? [eta.shape[0], 1] : eta.shape]);
}

export function partsOf(tensor: Tensor): number {
  return tensor.shape.at(-1) ?? 0;
}
