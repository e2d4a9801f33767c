// The engines that the CPU benchmark compares.
import * as current from '../../src/index.js';

export type Library = typeof current;

export interface Entrant {
  name: string;
  library: Library;
  engine: current.Engine<current.FloatArray>;
  /** The type of its inputs. */
  Values: Float32ArrayConstructor | Float64ArrayConstructor;
}

export const FLOAT32 = 'float32';
export const FLOAT64 = 'float64';
export const BASELINE = 'Baseline';

let baseline: Library | undefined;

/** Another build of the library, such as an earlier release, to time beside this one. */
export async function loadBaseline(url: string): Promise<void> {
  baseline = await import(url);
}

export async function openEntrants(threads?: number): Promise<Entrant[]> {
  const open = (precision: 'float32' | 'float64') => current.createEngine({ backend: 'cpu', precision, threads });
  const entrants: Entrant[] = [
    { name: FLOAT32, library: current, engine: await open('float32'), Values: Float32Array },
    { name: FLOAT64, library: current, engine: await open('float64'), Values: Float64Array },
  ];
  if (!baseline) return entrants;
  const engine = await baseline.createEngine({ backend: 'cpu' });
  return [...entrants, { name: BASELINE, library: baseline, engine, Values: Float64Array }];
}
