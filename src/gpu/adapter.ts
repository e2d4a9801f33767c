import type { AdapterSummary } from './types.js';
import { inNode } from './workarounds/dawn-polling.js';

/** Kept for good: Node crashes if it is collected while its objects are in use (dawn-gpu/node-webgpu#18). */
let dawn: Promise<GPU> | undefined;

/** The name is an argument, so that bundlers leave this optional, Node-only package alone. Vite sees through a constant. */
async function loadDawn(specifier: string): Promise<GPU> {
  const { create } = await import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
  return create([]);
}

async function findGpu(): Promise<GPU> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  if (!inNode()) {
    throw new Error('navigator.gpu is missing. WebGPU needs a browser that has it and a page from https or localhost');
  }
  dawn ??= loadDawn('webgpu');
  return dawn.catch((cause) => {
    throw new Error('in Node it comes from the package webgpu, which did not load. Run: npm install webgpu', {
      cause,
    });
  });
}

/** Any adapter, a software one too. Rejects with the reason if there is none. */
export async function requestAdapter(): Promise<GPUAdapter> {
  try {
    const adapter = await (await findGpu()).requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter) throw new Error('no adapter was found. Check the graphics driver');
    return adapter;
  } catch (cause) {
    throw new Error(`WebGPU is not available: ${(cause as Error).message}.`, { cause });
  }
}

export function summariseAdapter(info: GPUAdapterInfo | undefined): AdapterSummary {
  const words = [info?.vendor, info?.architecture, info?.device, info?.description].filter(Boolean);
  const name = [...new Set(words)].join(' ') || 'unnamed adapter';
  // Only SwiftShader is sure to call itself a fallback.
  const software =
    Boolean(info?.isFallbackAdapter) || /swiftshader|llvmpipe|lavapipe|software|basic render|\bwarp\b/i.test(name);
  return { name, software };
}
