import { evaluateSync } from 'continuous-categorical';
import { closed, type Triple, tripleOf } from '../ui/triangle.js';
import { Dirichlet } from './dirichlet.js';

export const PART_NAMES = ['sand', 'silt', 'clay'];
export const FAMILIES = ['cc', 'dirichlet'] as const;
export type Family = (typeof FAMILIES)[number];

/** A CC, and the Dirichlet with the same mean. */
export interface Scene {
  eta: Triple;
  lambda: Triple;
  mean: Triple;
  dirichlet: Dirichlet;
}

export function sceneOf(logits: Triple, concentration: number): Scene {
  const eta = tripleOf((part) => logits[part] - Math.max(...logits));
  const { mean: means } = evaluateSync({ parts: 3, eta }, ['mean']);
  const mean = tripleOf((part) => means[part]);
  const lambda = closed(tripleOf((part) => Math.exp(eta[part])));
  return { eta, lambda, mean, dirichlet: new Dirichlet(mean, concentration) };
}

/** One value for each three shares of `x`. */
export function logDensities({ eta, dirichlet }: Scene, family: Family, x: Float64Array | number[]): Float64Array {
  if (family === 'cc') return evaluateSync({ parts: 3, eta, x }, ['logLikelihood']).logLikelihood;
  return new Float64Array(x.length / 3).map((_, row) => dirichlet.logDensity(x, 3 * row));
}
