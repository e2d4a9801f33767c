// What a section of the benchmark takes and gives.
import type { AdapterSummary } from '../src/index.js';

export interface DeviceSummary extends AdapterSummary {
  features: string[];
}

export interface Settings {
  parts: number[];
  /** Logits in a large batch. */
  values: number;
  /** Logits for a kernel that is only compared with another, which needs fewer on a software adapter. */
  comparedValues: number;
  rounds: number;
  /** Shorter work is repeated until it has taken so long. */
  sampleMs: number;
}

/** One cell of a table. */
export interface Figure {
  table: string;
  row: string;
  /** A number is K. */
  column: number | string;
  value: number;
  spread?: number;
  isError?: boolean;
}

export interface Check {
  name: string;
  parts?: number | undefined;
  value: number;
  target: string;
  met: boolean;
}

export interface Findings {
  figures: Figure[];
  checks: Check[];
  notes?: string[];
}

export function atMost(name: string, value: number, most: number, parts?: number): Check {
  return { name, parts, value, target: `≤ ${most}`, met: value <= most };
}

export function atLeast(name: string, value: number, least: number, parts?: number): Check {
  return { name, parts, value, target: `≥ ${least}`, met: value >= least };
}
