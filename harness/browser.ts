import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { parse, stringify } from 'devalue';
import { build } from 'esbuild';
import puppeteer, { type Browser, type Page } from 'puppeteer';
import { esbuildKernels } from '../scripts/kernel-loader.mjs';
import { findBrowser, findOnPath, installBrowser, ROOT } from '../scripts/set-up.mjs';
import { esbuildWgsl } from '../scripts/wgsl-loader.mjs';

export type BrowserName = 'chrome' | 'firefox';

/** Longer than any one benchmark case or test. */
const CALL_TIMEOUT_MS = 600_000;

const CHROME_FLAGS = [
  '--enable-unsafe-webgpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** Headless Chrome uses a real GPU only if asked to, and once asked, gives no adapter at all on a machine without one. */
const HARDWARE_FLAGS = ['--enable-gpu', ...(process.platform === 'linux' ? ['--enable-features=Vulkan'] : [])];

/** SwiftShader takes a millisecond a word to compile the clearing of workgroup memory. This makes Dawn clear it in a loop. */
const SOFTWARE_FLAGS = ['--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension'];

/** With no GPU, a canvas that WebGPU draws on loses the device, unless Chrome's compositor is on SwiftShader too. */
export const SOFTWARE_CANVAS_FLAGS =
  process.platform === 'linux'
    ? ['--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader']
    : [];

async function launchBrowser(name: BrowserName, flags: string[]): Promise<Browser> {
  const common = { headless: true, protocolTimeout: CALL_TIMEOUT_MS };
  if (name === 'chrome') {
    await installBrowser();
    const executablePath = (await findBrowser()) as string;
    return puppeteer.launch({ ...common, executablePath, args: [...CHROME_FLAGS, ...flags] });
  }
  const executablePath = findOnPath(['firefox', 'firefox-esr']);
  if (!executablePath) throw new Error('Neither firefox nor firefox-esr is on the PATH.');
  const extraPrefsFirefox = {
    'dom.webgpu.enabled': true,
    'gfx.webgpu.ignore-blocklist': true,
    // The panel of downloads would take the keyboard from the page.
    'browser.download.alwaysOpenPanel': false,
    'browser.download.panel.shown': true,
  };
  return puppeteer.launch({ ...common, browser: 'firefox', executablePath, extraPrefsFirefox });
}

/** Bundles a program, given as source text at the top of the repository, for a page or a worker. */
export async function bundle(contents: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT, loader: 'ts' },
    bundle: true,
    format: 'esm',
    write: false,
    // Without tsconfig's paths, the package's name leads to dist/, as it does for its users.
    tsconfigRaw: {},
    // The package declares no side effects, which is not true of the examples inside it.
    ignoreAnnotations: true,
    plugins: [esbuildWgsl, esbuildKernels],
  });
  return outputFiles[0].text;
}

const CODE_TYPES: Record<string, string | undefined> = { '.js': 'text/javascript', '.wasm': 'application/wasm' };

export interface Site {
  page: Page;
  close(): Promise<void>;
}

/** Opens `/` of a site made of these files. WebGPU needs a secure origin, which about:blank is not. */
export async function openSite(
  files: Record<string, string | Uint8Array>,
  browserName: BrowserName = 'chrome',
  headers: Record<string, string> = {},
  softwareFlags: string[] = [],
): Promise<Site> {
  const server = createServer(({ url = '' }, response) => {
    const codeType = CODE_TYPES[extname(url)];
    const status = codeType && !Object.hasOwn(files, url) ? 404 : 200;
    response.writeHead(status, { ...headers, 'content-type': codeType ?? 'text/html' });
    response.end(Object.hasOwn(files, url) ? files[url] : '');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  let browser: Browser | undefined;
  const close = async (): Promise<void> => {
    await browser?.close();
    server.close();
  };
  const openBlankPage = async (flags: string[]): Promise<Page> => {
    await browser?.close();
    browser = await launchBrowser(browserName, flags);
    const page = await browser.newPage();
    await page.goto(`${origin}/blank`);
    return page;
  };
  try {
    let page = await openBlankPage(HARDWARE_FLAGS);
    if (!(await page.evaluate('navigator.gpu?.requestAdapter().then(Boolean)')))
      page = await openBlankPage([...SOFTWARE_FLAGS, ...softwareFlags]);
    page.on('pageerror', (error) => console.error('In the page:', error));
    await page.goto(`${origin}/`);
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A module's functions, each now asynchronous. */
export type Remote<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface OpenModule<Module> {
  remote: Remote<Module>;
  close(): Promise<void>;
}

interface ModuleOptions {
  browser?: BrowserName;
  files?: Record<string, string>;
  headers?: Record<string, string>;
  /** More flags for Chrome, on a machine with no GPU. */
  softwareFlags?: string[];
}

/** Loads a module of this repository into a page. Typed arrays, NaN and the fields of errors survive the calls. */
export async function openModule<Module>(
  path: string,
  { browser, files, headers, softwareFlags }: ModuleOptions = {},
): Promise<OpenModule<Module>> {
  const script = await bundle(`
    import { parse, stringify } from 'devalue';
    import * as module from ${JSON.stringify(`./${path}`)};
    globalThis.call = async (name, args) => {
      try {
        return stringify({ value: await module[name](...parse(args)) });
      } catch (error) {
        return stringify({ error: { ...error, name: error.name, message: error.message, stack: error.stack } });
      }
    };`);
  const html = '<!doctype html><script type="module" src="/module.js"></script>';
  const { page, close } = await openSite(
    { ...files, '/': html, '/module.js': script },
    browser,
    headers,
    softwareFlags,
  );
  const call = async (name: string, args: unknown[]): Promise<unknown> => {
    const reply = await page.evaluate(`call(${JSON.stringify(name)}, ${JSON.stringify(stringify(args))})`);
    const { value, error } = parse(reply as string);
    if (error) throw Object.assign(new Error(), error);
    return value;
  };
  const remote = new Proxy(
    {},
    {
      get:
        (_, name: string) =>
        (...args: unknown[]) =>
          call(name, args),
    },
  );
  return { remote: remote as Remote<Module>, close };
}
