import caller from '../../shaders/library-check.wgsl';
import { gpuBackend } from '../gpu/backend.js';
import { DeviceKeeper } from '../gpu/device-keeper.js';
import { LIBRARY_POLICY, type WgslOptions, wgsl } from '../gpu/library.js';
import type { Operation } from '../operations/operation.js';
import { stageOfPrepare } from './engine.js';
import { referenceFor } from './evaluate-sync.js';

/** What each of the check's shaders calls the library's functions for. */
const OUTPUTS = [
  ['logNormalizer', 'logLikelihood', 'logNormalizerGradient', 'logLikelihoodGradient'],
  ['entropy', 'mean', 'variance'],
  ['klDivergence'],
  ['sample'],
];

/** Checks every function of `wgsl(options)` against the CPU. Rejects with a `DriverError` if one is wrong on this device. */
export async function checkWgsl(device: GPUDevice, options: WgslOptions): Promise<void> {
  const shader = { ...caller, text: wgsl({ ...options, prefix: undefined }) + caller.text };
  const { parts, parameter = 'eta', close } = options;
  const backend = gpuBackend<Operation>(new DeviceKeeper(device, false, LIBRARY_POLICY), referenceFor);
  try {
    for (const outputs of OUTPUTS) {
      const stage = stageOfPrepare({ parts, parameter, outputs, close: outputs === OUTPUTS[0] ? close : undefined });
      await backend.prepare({ ...stage, operation: { shader, narrow: stage.operation.narrow } });
    }
  } finally {
    backend.destroy?.(new Error('The check has ended.'));
  }
}
