import { fileURLToPath } from 'node:url';
import { type AdapterSummary, createEngine, type Engine, type FloatArray } from '../index.js';
import { isFilePath, statsOf } from './paths.js';
import { filesIn } from './sources.js';

export type Backend = 'auto' | 'webgpu' | 'cpu';

/** A smaller file is done before a GPU is ready. */
const GPU_FILE_BYTES = 2 ** 26;
const PROBE_MS = 30_000;

export async function probeGpu(): Promise<{ adapter?: AdapterSummary; problem?: string }> {
  const { spawnSync } = await import('node:child_process');
  const probe = fileURLToPath(new URL('probe.js', import.meta.url));
  const { status, stdout } = spawnSync(process.execPath, [probe], { encoding: 'utf8', timeout: PROBE_MS });
  return status === 0
    ? JSON.parse(stdout.trim().split('\n').at(-1) as string)
    : { problem: 'WebGPU is not available: its driver failed.' };
}

export function inputBytes(paths: string[]): number {
  return filesIn(paths)
    .filter(isFilePath)
    .reduce((size, path) => size + (statsOf(path, 0)?.size ?? 0), 0);
}

export function isLargeInput(paths: string[]): boolean {
  return inputBytes(paths) >= GPU_FILE_BYTES;
}

/** `'auto'` takes a hardware adapter if the work is large enough to gain from one. The CPU keeps float64. */
export async function withEngine<Result>(
  backend: Backend,
  isLarge: boolean,
  work: (engine: Engine<FloatArray>) => Promise<Result>,
): Promise<Result> {
  const onGpu = backend === 'auto' ? isLarge && (await probeGpu()).adapter?.software === false : backend === 'webgpu';
  const engine = await createEngine({ backend: onGpu ? 'webgpu' : 'cpu' });
  try {
    return await work(engine);
  } finally {
    engine.destroy();
  }
}

export function describeAdapter(adapter: AdapterSummary | undefined): string {
  return adapter
    ? `webgpu, float32, on ${adapter.name}${adapter.software ? ' (a software adapter)' : ''}`
    : 'cpu, float64';
}
