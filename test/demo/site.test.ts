import { createServer } from 'node:http';
import { expect, it } from 'vitest';
import { onlyInChrome, press, resultsOf, usePlayground } from './support.js';

const playground = usePlayground();

it('takes the library from its built entry points alone', () => {
  const edges = Object.entries(playground.metafile.inputs).flatMap(([from, { imports }]) =>
    imports.map(({ path, original }) => ({ from, path, original })),
  );
  const entering = (folder) => edges.filter(({ from, path }) => path.startsWith(folder) && !from.startsWith(folder));
  const ownImports = entering('dist/').filter(({ from }) => from.startsWith('demo/'));
  expect(new Set(ownImports.map(({ original }) => original))).toEqual(
    new Set(['', '/wgsl', '/regression', '/plot', '/table'].map((entry) => `continuous-categorical${entry}`)),
  );
  expect(entering('src/')).toEqual([]);
});

it('is served on the loopback address', () => {
  expect(new URL(playground.url).hostname).toBe('127.0.0.1');
});

it('lets neither the page nor its workers reach another origin', async (context) => {
  onlyInChrome(context, 'run code in a worker');
  const reached = [];
  const other = createServer(({ url }, response) => {
    reached.push(url);
    response.end();
  });
  await new Promise((resolve) => other.listen(0, '127.0.0.1', resolve));
  const attempt = `fetch('http://127.0.0.1:${other.address().port}/', { mode: 'no-cors' }).then(() => 'sent', () => 'refused')`;
  try {
    // The worker that has read the file is kept, to be asked.
    const page = await playground.open('score', {
      before: 'Worker.prototype.terminate = function () { window.kept = this; }',
    });
    page.removeAllListeners('console').removeAllListeners('request');
    const started = new Promise((resolve) => page.once('workercreated', resolve));
    await press(page, '#use-sample');
    await resultsOf(page, 'score', '#score-choices');
    expect([await page.evaluate(attempt), await (await started).evaluate(attempt)]).toEqual(['refused', 'refused']);
    expect(reached).toEqual([]);
  } finally {
    other.close();
  }
});

it('moves between the parts by the keyboard and by Back', async () => {
  const page = await playground.open('explore', { webgpu: false });
  const shown = () => page.$$eval('main > section:not([hidden]), [aria-current]', (nodes) => nodes.map(({ id }) => id));
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.waitForSelector('#benchmark-part[aria-busy=false]');
  expect(await shown()).toEqual(['benchmark-link', 'benchmark-part']);
  await page.goBack();
  await page.waitForSelector('#explore-part:not([hidden])');
  expect(await shown()).toEqual(['explore-link', 'explore-part']);
});

it.for(['light', 'dark'])('follows the %s theme', async (theme, context) => {
  onlyInChrome(context, 'change the colour scheme');
  const page = await playground.open('benchmark', { webgpu: false, theme });
  const [ink, paper] = await page.$eval('body', (body) => {
    const { color, backgroundColor } = getComputedStyle(body);
    return [color, backgroundColor].map((colour) => Number(colour.match(/\d+/g)[1]));
  });
  expect(theme === 'dark' ? ink - paper : paper - ink).toBeGreaterThan(180);
});
