import type { AdapterSummary, Engine } from 'continuous-categorical';

export interface BenchmarkRequest {
  largestParts: number;
  useGpu: boolean;
}

export interface Engines {
  gpu: Engine | undefined;
  /** What `createEngine()` gives where there is no hardware GPU. */
  cpuFloat32: Engine;
  cpuFloat64: Engine<Float64Array>;
}

export interface Verdict {
  /** The worst error of log Z. */
  error: number;
  /** The outputs that went past their bounds. */
  failed: string[];
}

/** The fixtures with one number of parts. */
export interface Conformance {
  parts: number;
  rows: number;
  gpu: Verdict | undefined;
  cpuFloat32: Verdict;
  cpuFloat64: Verdict;
  /** In float32, on ordinary rows. An error is infinite where it gives no number. */
  closedForm: { rows: number; wrong: number; medianError: number } | undefined;
}

export type Contender = 'kernel' | 'arrays' | 'cpuFloat32' | 'cpuFloat64' | 'closedFormGpu' | 'closedFormCpu';

export interface Rate {
  contender: Contender;
  /** How the closed form was written. */
  form?: string | undefined;
  parts: number;
  rows: number;
  rowsPerSecond: number;
  /** (slowest − fastest) / median */
  spread: number;
}

export interface BenchmarkResult {
  /** Undefined without WebGPU. */
  adapter: AdapterSummary | undefined;
  /** The cores that the browser reports. */
  cores: number;
  conformance: Conformance[];
  rates: Rate[];
  /** What could not be measured, and why. */
  notes: string[];
}
