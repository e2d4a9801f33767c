import { isModerate } from '../../batch/limits.js';
import type { FloatArray } from '../../batch/types.js';

export function isValidVector(vector: FloatArray, start: number, parts: number): boolean {
  for (let i = 0; i < parts; i++) if (!isModerate(vector[start + i])) return false;
  return true;
}
