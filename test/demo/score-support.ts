// What a visitor does on the Score page.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect } from 'vitest';
import { cellsOf, press, resultsOf } from './support.js';

export const parse = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
export const tickedIn = (page, id) => page.$$eval(`#${id} :checked`, (boxes) => boxes.map(({ name }) => name));
export const tick = (page, id, name) => press(page, `#${id} [name=${JSON.stringify(name)}]`, 'Space');
export const rowsOf = async (page, id) => (await cellsOf(page, `#${id} table`)).slice(1);
export const opened = (page) => resultsOf(page, 'score', '#score-choices');

export async function errorOf(page) {
  return (await page.waitForSelector('#score-error:not(:empty)')).evaluate((line) => line.textContent);
}

export async function fitted(page) {
  await press(page, '#fit');
  await resultsOf(page, 'score');
}

/** Replaces a field's text, and leaves the field. */
export async function fill(page, selector, text) {
  await page.focus(selector);
  await page.$eval(selector, (field) => field.select());
  await page.type(selector, text);
  await page.keyboard.press('Tab');
}

/** Drops files, given as their texts by name. */
export function drop(page, files) {
  return page.$eval(
    '#drop-zone',
    (zone, entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
      zone.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    Object.entries(files),
  );
}

/** Files go to and from the page through the playground's scratch folder. */
export function filesOf(playground) {
  return {
    async upload(page, name, contents, input = '#file') {
      writeFileSync(join(playground.scratch, name), contents);
      await (await page.$(input)).uploadFile(join(playground.scratch, name));
    },
    /** `name` is that which the browser must save it under, such as soil-scores.csv. */
    async download(page, name) {
      const path = join(playground.scratch, name);
      await press(page, `#download-${name.match(/(\w+)\.\w+$/)[1]}`);
      // Firefox makes an empty file first.
      await expect.poll(() => existsSync(path) && readFileSync(path).length > 0, { timeout: 60_000 }).toBe(true);
      const text = readFileSync(path, 'utf8');
      rmSync(path);
      return text;
    },
  };
}
