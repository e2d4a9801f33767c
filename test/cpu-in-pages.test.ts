// The CPU back end needs no file beside the library, and works whatever a page allows.
import { availableParallelism } from 'node:os';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { bundle, openSite } from '../harness/browser.js';

const POLICIES = {
  open: 'img-src *',
  'no-workers': "script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'",
  strict: "default-src 'self'; worker-src 'none'; require-trusted-types-for 'script'",
};
const RIGHT = { same: true, pastBounds: {} };

let site;

beforeAll(async () => {
  const files = {
    '/page.js': await bundle("import * as cpu from './test/page/cpu.ts'; globalThis.cpu = cpu;"),
    '/service.js': await bundle(`import { computeLargeCalls } from './test/page/cpu.ts';
      addEventListener('message', (event) => event.waitUntil(computeLargeCalls(3).then((r) => event.source.postMessage(r))));`),
  };
  for (const [name, policy] of Object.entries(POLICIES)) {
    files[`/${name}`] =
      `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><script type="module" src="/page.js"></script>`;
  }
  site = await openSite(files);
});
afterAll(() => site?.close());

async function inPage(name, expression) {
  await site.page.goto(new URL(name, site.page.url()).href);
  // A policy does not apply to what the debugger runs at once.
  return site.page.evaluate(`new Promise((resolve) => setTimeout(resolve)).then(async () => ${expression})`);
}

it('uses workers in a page without cross-origin isolation', async () => {
  const usedWorkers = availableParallelism() > 1;
  expect(await inPage('open', 'cpu.computeLargeCalls(500)')).toEqual({ ...RIGHT, usedWorkers, hasWebAssembly: true });
});

it.each([
  ['no-workers', true],
  ['strict', false],
])('works under the policy %s', async (name, hasWebAssembly) => {
  expect(await inPage(name, 'cpu.computeLargeCalls(4)')).toEqual({ ...RIGHT, usedWorkers: false, hasWebAssembly });
});

it('works in a service worker', async () => {
  const ask = `{
    await navigator.serviceWorker.register('/service.js', { type: 'module' });
    (await navigator.serviceWorker.ready).active.postMessage(null);
    return new Promise((resolve) => (navigator.serviceWorker.onmessage = ({ data }) => resolve(data)));
  }`;
  expect(await inPage('open', ask)).toEqual({ ...RIGHT, usedWorkers: false, hasWebAssembly: true });
});

it('keeps small calls from a hardware GPU of its own, except draws', async () => {
  expect(await inPage('open', 'cpu.callsOnGpu()')).toEqual({
    backend: 'webgpu',
    small: false,
    large: true,
    smallDraws: true,
    smallOnGivenDevice: true,
  });
});
