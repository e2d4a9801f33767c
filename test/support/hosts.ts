import { afterAll, beforeAll, vi } from 'vitest';
import { openModule } from '../../harness/browser.js';

/** Where the GPU tests run: chrome, firefox, or dawn for Node itself. */
export const HOST = process.env.CC_HOST ?? 'chrome';

/** The functions of a module of this repository, run beside the GPU for as long as the enclosing suite lasts. */
export function onGpuHost(path, options = {}) {
  let opened;
  beforeAll(async () => {
    opened =
      HOST === 'dawn'
        ? { remote: await import(/* @vite-ignore */ `../../${path}`) }
        : await openModule(path, { browser: HOST, ...options });
  });
  afterAll(() => opened?.close?.());
  return new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...args) =>
          opened.remote[name](...args),
    },
  );
}

/** As in a page whose policy forbids it, so that the CPU's kernels run as JavaScript. */
export function forbidWebAssembly() {
  beforeAll(() => {
    class Refused {
      constructor() {
        throw new WebAssembly.CompileError('Refused');
      }
    }
    const refusal = vi.spyOn(WebAssembly, 'Module').mockImplementation(Refused);
    return () => refusal.mockRestore();
  });
}
