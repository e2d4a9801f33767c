import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';

/** A page has to be told where the wasm back end's files are. */
export const locateTfjsWasm = setWasmPaths;

export async function useTfjsBackend(backend: string): Promise<void> {
  // It looks for WebGPU when it is loaded, which in Node is not there at the start.
  if (backend === 'webgpu') await import('@tensorflow/tfjs-backend-webgpu');
  if (tf.getBackend() !== backend && !(await tf.setBackend(backend))) {
    throw new Error(`TensorFlow.js cannot use ${backend} here.`);
  }
}
