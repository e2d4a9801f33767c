import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from '../scripts/set-up.mjs';
import { parseVectors, type VectorBatch } from './vectors.js';

export const ORACLE_FILE = join(ROOT, 'test/fixtures/oracle.jsonl');

/** The project's own file, and those that CC_VECTORS lists. */
export function vectorFiles(): string[] {
  return [ORACLE_FILE, ...(process.env.CC_VECTORS ?? '').split(delimiter).filter(Boolean)];
}

export function readVectors(path: string): VectorBatch[] {
  return parseVectors(readFileSync(path, 'utf8'));
}
