import { version } from '../../package.json';
import { describeAdapter, probeGpu } from './engines.js';

export async function info(): Promise<void> {
  const { adapter, problem } = await probeGpu();
  const forLargeWork = adapter?.software === false ? `; for large work ${describeAdapter(adapter)}` : '';
  console.log(`continuous-categorical ${version} on Node ${process.version}`);
  console.log(`--backend auto:   ${describeAdapter(undefined)}${forLargeWork}`);
  console.log(`--backend webgpu: ${problem ?? describeAdapter(adapter)}`);
}
