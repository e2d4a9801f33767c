import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type OpenModule, openModule } from '../harness/browser.js';
import { ISOLATED } from '../harness/isolation.js';
import { ROOT } from '../scripts/set-up.mjs';
import type * as Cases from './cases.js';

export function tfjsWasmUrls(): Record<string, string> {
  const folder = join(ROOT, 'node_modules/@tensorflow/tfjs-backend-wasm/dist');
  const names = readdirSync(folder).filter((name) => name.endsWith('.wasm'));
  return Object.fromEntries(
    names.map((name) => [name, `data:application/wasm;base64,${readFileSync(join(folder, name), 'base64')}`]),
  );
}

export async function openInChrome(): Promise<OpenModule<typeof Cases>> {
  const opened = await openModule<typeof Cases>('bench/cases.ts', { headers: ISOLATED });
  await opened.remote.locateTfjsWasm(tfjsWasmUrls());
  return opened;
}

export async function openInNode(): Promise<OpenModule<typeof Cases>> {
  // The peers look for WebGPU where a browser has it.
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', {
    value: { gpu: create([]), userAgent: 'Node.js' },
    configurable: true,
  });
  return { remote: (await import('./cases.js')) as OpenModule<typeof Cases>['remote'], close: async () => {} };
}
