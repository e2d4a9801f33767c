import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { buildSite, serveSite } from '../../demo/site.js';
import { openSite } from '../../harness/browser.js';

/** Builds and serves the playground for one test file. Any fault in a page, or request to another origin, fails the test. */
export function usePlayground() {
  const playground = { scratch: '', metafile: undefined, url: '', open };
  const pages = [];
  const faults = [];
  let server;
  let site;

  beforeAll(async () => {
    playground.scratch = mkdtempSync(join(tmpdir(), 'playground-'));
    playground.metafile = await buildSite(join(playground.scratch, 'hosted', 'here'));
    server = await serveSite(playground.scratch, 0);
    playground.url = `${server.url}hosted/here/`;
    site = await openSite({ '/': '<!doctype html>' });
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

  async function open(part, { webgpu = true, width = 1200, theme = 'light', before } = {}) {
    const page = await site.page.browser().newPage();
    pages.push(page);
    page.setDefaultTimeout(150_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => {
      if (!request.url().replace('blob:', '').startsWith(server.url) && !request.url().startsWith('data:')) {
        faults.push(`A request for ${request.url()}`);
      }
    });
    await page.setViewport({ width, height: 1000 });
    await page.emulateMediaFeatures([
      { name: 'prefers-color-scheme', value: theme },
      { name: 'prefers-reduced-motion', value: 'reduce' },
    ]);
    if (!webgpu) await page.evaluateOnNewDocument('delete Navigator.prototype.gpu');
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

export async function expectNoSidewaysScroll(page) {
  const [content, window] = await page.$eval('html', (html) => [html.scrollWidth, html.clientWidth]);
  expect(content).toBe(window);
}

/** Every control and picture that is shown has a name for a screen reader. */
export async function expectAllNamed(page) {
  const named = ['button', 'link', 'checkbox', 'combobox', 'slider', 'spinbutton', 'textbox', 'searchbox', 'image'];
  const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
  const controls = flatten(await page.accessibility.snapshot()).filter(({ role }) => named.includes(role));
  expect(controls.length).toBeGreaterThan(4);
  expect(controls.filter(({ name }) => !name?.trim())).toEqual([]);
}
