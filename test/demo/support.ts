import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { buildSite, serveSite } from '../../demo/site.js';
import { openSite } from '../../harness/browser.js';
import { HOST } from '../support/hosts.js';

export const IN_FIREFOX = HOST === 'firefox';

/** For a test that needs a part of Chrome's debugging protocol which Firefox's lacks. */
export function onlyInChrome(context, needed) {
  if (IN_FIREFOX) context.skip(`Puppeteer cannot ${needed} in Firefox.`);
}

/** Keeps Explore from drawing more samples by itself. */
const REDUCED_MOTION = () => {
  const ask = matchMedia.bind(window);
  window.matchMedia = (query) => (query.includes('reduced-motion') ? { matches: true } : ask(query));
};

/** Builds and serves the playground for one test file. Any fault in a page, or request to another origin, fails the test. */
export function usePlayground() {
  const playground = { scratch: '', metafile: undefined, url: '', open };
  const pages = [];
  const faults = [];
  let server;
  let site;
  let context;

  beforeAll(async () => {
    playground.scratch = mkdtempSync(join(tmpdir(), 'playground-'));
    playground.metafile = await buildSite(join(playground.scratch, 'hosted', 'here'));
    server = await serveSite(playground.scratch, 0);
    playground.url = `${server.url}hosted/here/`;
    site = await openSite({ '/': '<!doctype html>' }, IN_FIREFOX ? 'firefox' : 'chrome');
    const downloadBehavior = { policy: 'allow', downloadPath: playground.scratch };
    context = await site.page.browser().createBrowserContext({ downloadBehavior });
  });
  afterEach(async () => {
    for (const page of pages.splice(0)) await page.close();
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await site?.close();
    await server?.close();
    rmSync(playground.scratch, { recursive: true, force: true });
  });

  async function open(part, { webgpu = true, width = 1200, touch = false, theme, before } = {}) {
    const page = await context.newPage();
    pages.push(page);
    page.setDefaultTimeout(150_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => {
      if (!request.url().replace('blob:', '').startsWith(server.url) && !request.url().startsWith('data:')) {
        faults.push(`A request for ${request.url()}`);
      }
    });
    await page.setViewport({ width, height: 1000, hasTouch: touch });
    if (theme) await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: theme }]);
    await page.evaluateOnNewDocument(REDUCED_MOTION);
    if (!webgpu) await page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);
    if (before) await page.evaluateOnNewDocument(before);
    await page.goto(`${playground.url}#${part}`);
    await page.waitForSelector(`#${part}-part[aria-busy=false], #page-error:not(:empty)`);
    expect(await textOf(page, '#page-error')).toBe('');
    return page;
  }
  return playground;
}

export const textOf = (page, selector) => page.$eval(selector, (node) => node.textContent);

/** The header and then each row. */
export const cellsOf = (page, selector) =>
  page.$eval(selector, (table) => Array.from(table.rows, (row) => Array.from(row.cells, (cell) => cell.textContent)));

/** Headline figures, by what they are. */
export const figuresOf = async (page, selector) =>
  Object.fromEntries(
    await page.$$eval(`${selector} div`, (items) =>
      items.map((item) => Array.from(item.children, (child) => child.textContent)),
    ),
  );

/** Works a control by the keyboard. */
export async function press(page, selector, key = 'Enter') {
  await page.focus(selector);
  await page.keyboard.press(key);
}

/** Waits for a part's results, and fails at once on its error. */
export async function resultsOf(page, part, selector = `#${part}-results`) {
  await page.waitForSelector(`${selector}:not([hidden]), #${part}-error:not(:empty)`);
  expect(await textOf(page, `#${part}-error`)).toBe('');
}

/** Keeps the first request that matches waiting, until the returned function is called. */
export async function delayRequest(page, pattern) {
  let onRequest;
  const delayed = new Promise((resolve) => {
    onRequest = (request) => (pattern.test(request.url()) ? resolve(request) : request.continue());
  });
  await page.setRequestInterception(true);
  page.on('request', onRequest);
  return async () => {
    await (await delayed).continue();
    await page.setRequestInterception(false);
    page.off('request', onRequest);
  };
}

/** Goes to another part, whose script does not load until the returned function is called. */
export async function goToSlowPart(page, part) {
  const release = await delayRequest(page, new RegExp(`/${part}-[A-Z\\d]+\\.js$`));
  await press(page, `#${part}-link`);
  await page.waitForSelector(`#${part}-part[aria-busy=true]:not([hidden])`);
  return release;
}

/** Waits until the page has ended every worker that it started. Needs `COUNT_WORKERS` before the page loads. */
export const workersEnded = (page) => page.waitForFunction('workers.started > 0 && workers.ended === workers.started');

export const COUNT_WORKERS = `window.workers = { started: 0, ended: 0 };
  window.Worker = class extends Worker {
    constructor(...args) { super(...args); workers.started++; }
    terminate() { super.terminate(); workers.ended++; }
  };`;

export async function expectNoSidewaysScroll(page) {
  const [content, window] = await page.$eval('html', (html) => [html.scrollWidth, html.clientWidth]);
  expect(content).toBe(window);
}

/** Every control and picture that is shown has a name for a screen reader. */
export async function expectAllNamed(page) {
  const shown = await page.$$eval('button, a, input, select, textarea, [role=img]', (controls) =>
    controls
      .filter((control) => control.checkVisibility())
      .map((control) => ({
        markup: control.outerHTML.slice(0, 80),
        name: control.ariaLabel ?? (control.matches('button, a') ? control : control.labels?.[0])?.textContent ?? '',
      })),
  );
  expect(shown.length).toBeGreaterThan(4);
  expect(shown.filter(({ name }) => !name.trim())).toEqual([]);
}
