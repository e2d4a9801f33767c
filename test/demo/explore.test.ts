import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BAND_COLOURS, densityOf } from '../../demo/explore/bands.js';
import { parseWeight } from '../../demo/explore/weights.js';
import { pointOf, stepped } from '../../demo/ui/triangle.js';
import { evaluateSync } from '../../src/index.js';
import {
  cellsOf,
  expectAllNamed,
  expectNoSidewaysScroll,
  onlyInChrome,
  press,
  textOf,
  usePlayground,
} from './support.js';

const playground = usePlayground();
const PARTS = [0, 1, 2];

/** The normalised density and its first two moments, by the centroid rule on small triangles. */
function integrate(unnormalised) {
  const cells = 300;
  const [mean, squares] = [PARTS.map(() => 0), PARTS.map(() => 0)];
  let total = 0;
  for (let i = 0; i < cells; i++) {
    for (let k = 0; i + k < cells; k++) {
      for (const offset of i + k < cells - 1 ? [1 / 3, 2 / 3] : [1 / 3]) {
        const x = [i + offset, k + offset, cells - i - k - 2 * offset].map((steps) => steps / cells);
        const mass = unnormalised(x) / (2 * cells ** 2);
        total += mass;
        for (const part of PARTS) {
          mean[part] += mass * x[part];
          squares[part] += mass * x[part] ** 2;
        }
      }
    }
  }
  return {
    density: (x) => unnormalised(x) / total,
    mean: mean.map((sum) => sum / total),
    variance: squares.map((sum, part) => sum / total - (mean[part] / total) ** 2),
  };
}

const ccOf = (lambda) => integrate((x) => lambda[0] ** x[0] * lambda[1] ** x[1] * lambda[2] ** x[2]);
const dirichletOf = ([a, b, c]) => integrate((x) => x[0] ** (a - 1) * x[1] ** (b - 1) * x[2] ** (c - 1));
const sharesAt = (across, down) => [1 - down, 0.5 + down / 2 - across, across - 0.5 + down / 2];

const settled = (page) => page.waitForSelector('#densities[aria-busy=false]');
const lambdaOf = (page) => page.$$eval('.weights input', (fields) => fields.map((field) => Number(field.value)));
const sharesOf = (page, name) =>
  Promise.all(PARTS.map(async (part) => Number.parseFloat(await textOf(page, `#${name}-${part}`)) / 100));

function expectNear(actual, expected, tolerance) {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(Math.abs(actual[i] - value)).toBeLessThan(tolerance);
}

async function typeInto(page, selector, text) {
  await page.$eval(selector, (field) => field.select());
  await page.type(selector, text);
}

async function typeLambda(page, lambda) {
  for (const part of PARTS) await typeInto(page, `#lambda-${part}`, String(lambda[part]));
  await settled(page);
}

/** Each of some thousands of pixels has the colour of the band that its density is nearest to. */
async function expectPicture(page, family, density) {
  const pixels = await page.$eval(`#${family}-density`, (canvas) => {
    const { data, width, height } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return Array.from({ length: 6000 }, (_, i) => {
      const at = Math.floor((i * width * height) / 6000);
      const colour = Array.from(data.subarray(4 * at, 4 * at + 3), (byte) => byte.toString(16).padStart(2, '0'));
      return [((at % width) + 0.5) / width, (Math.floor(at / width) + 0.5) / height, `#${colour.join('')}`];
    });
  });
  const inside = pixels.filter(([across, down]) => Math.min(...sharesAt(across, down)) > 1e-3);
  const [lowest, highest] = [densityOf(0), densityOf(BAND_COLOURS.length - 1)];
  const misses = inside.map(([across, down, colour]) => {
    const expected = Math.min(Math.max(density(sharesAt(across, down)), lowest), highest);
    return Math.abs(Math.log(densityOf(BAND_COLOURS.indexOf(colour)) / expected) / Math.log(densityOf(1) / lowest));
  });
  expect(new Set(inside.map(([, , colour]) => colour)).size).toBeGreaterThan(8);
  expect(Math.max(...misses)).toBeLessThan(0.502);
}

const referenceDensity = (lambda) => (x) =>
  Math.exp(evaluateSync({ parts: 3, lambda, x }, ['logLikelihood']).logLikelihood[0]);

describe.each([
  { webgpu: true, says: /^Drawn by a fragment shader on / },
  { webgpu: false, says: /^WebGPU is not available here, so the densities are drawn on the CPU/ },
])('with WebGPU: $webgpu', ({ webgpu, says }) => {
  it('draws both densities, and gives the mean and the values on the edges', async () => {
    const page = await playground.open('explore', { webgpu });
    const lambda = [3, 20, 1];
    await typeLambda(page, lambda);
    const { density, mean } = ccOf(lambda);
    const alpha = mean.map((share) => 8 * share);

    expect(await textOf(page, '#explore-backend')).toMatch(says);
    await expectPicture(page, 'cc', referenceDensity(lambda));
    await expectPicture(page, 'dirichlet', dirichletOf(alpha).density);
    expectNear(await sharesOf(page, 'mean'), mean, 6e-4);
    expectNear((await textOf(page, '#alpha')).split(', ').map(Number), alpha, 6e-3);
    const [, ...edges] = await cellsOf(page, '#edge-table');
    const middles = PARTS.map((edge) => density(PARTS.map((part) => (part === edge ? 0 : 0.5))));
    expectNear(
      edges.map(([, cc]) => Number(cc)),
      middles,
      6e-3,
    );
    expect(edges.map(([, , dirichlet]) => dirichlet)).toEqual(['0', '0', '0']);

    // At a concentration of 1, every alpha is below 1.
    await press(page, '#concentration', 'Home');
    expect((await cellsOf(page, '#edge-table')).slice(1).map(([, , dirichlet]) => dirichlet)).toEqual(['∞', '∞', '∞']);
  });
});

it('goes on, on the CPU, when the device is lost', async () => {
  // Firefox runs this on the blank page too, which has no WebGPU.
  const before = `const prototype = globalThis.GPUAdapter?.prototype ?? {};
    const { requestDevice } = prototype;
    prototype.requestDevice = async function (options) {
      return (globalThis.device = await requestDevice.call(this, options));
    };`;
  const page = await playground.open('explore', { before });
  await page.evaluate('device.destroy()');
  await typeLambda(page, [30, 2, 1]);
  expect(await textOf(page, '#explore-backend')).toMatch(/^WebGPU failed .* drawn on the CPU/);
  await expectPicture(page, 'cc', referenceDensity([30, 2, 1]));
});

it('follows a drag of λ or of the mean, and the arrow keys', async () => {
  const page = await playground.open('explore');
  const box = await (await page.$('#cc-density')).boundingBox();
  const drag = async (handle, across, down) => {
    await page.hover(handle);
    await page.mouse.down();
    await page.mouse.move(box.x + across * box.width, box.y + down * box.height, { steps: 2 });
    await page.mouse.up();
    await settled(page);
  };

  await drag('#lambda-handle', 0.25, 0.9);
  expectNear(await lambdaOf(page), [0.1, 0.7, 0.2], 5e-3);
  expectNear(await sharesOf(page, 'mean'), ccOf([0.1, 0.7, 0.2]).mean, 5e-3);
  for (const key of ['ArrowUp', 'ArrowRight']) await page.keyboard.press(key);
  expectNear(await lambdaOf(page), [0.12, 0.67, 0.21], 5e-3);

  await drag('#cc-mean-handle', 0.55, 0.3);
  expectNear(await sharesOf(page, 'mean'), [0.7, 0.1, 0.2], 5e-3);
  expectNear(ccOf(await lambdaOf(page)).mean, [0.7, 0.1, 0.2], 5e-3);

  await drag('#lambda-handle', 1.2, 1.1);
  expectNear(await lambdaOf(page), [0.001, 0.001, 0.998], 1e-6);
});

it('shows draws from each distribution, and keeps drawing when asked', async () => {
  const page = await playground.open('explore', { webgpu: false });
  await press(page, '#presets button:last-child');
  await settled(page);
  const cc = ccOf(await lambdaOf(page));
  for (const [family, { variance }] of Object.entries({ cc, dirichlet: dirichletOf(cc.mean.map((m) => 8 * m)) })) {
    const path = await page.$eval(`#${family}-draws`, (node) => node.getAttribute('d'));
    const draws = [...path.matchAll(/M([\d.]+) ([\d.]+)/g)].map(([, x, y]) => sharesAt(x / 1000, y / 866));
    const average = (value) => draws.reduce((sum, draw) => sum + value(draw), 0) / draws.length;
    const means = PARTS.map((part) => average((draw) => draw[part]));
    expect(draws).toHaveLength(250);
    expectNear(means, cc.mean, 4 * Math.sqrt(variance[1] / 250));
    expect(Math.abs(Math.log(average((draw) => (draw[1] - means[1]) ** 2) / variance[1]))).toBeLessThan(0.35);
    if (family === 'cc') expectNear(await sharesOf(page, 'average'), means, 7e-4);
  }
  await press(page, '#keep-drawing', ' ');
  await page.waitForFunction(() => Number(document.querySelector('#draw-count').textContent) > 250);
});

it('refuses a weight that is not above 0, and fits a phone', async () => {
  const page = await playground.open('explore', { webgpu: false, width: 360 });
  const mean = await sharesOf(page, 'mean');
  await typeInto(page, '#lambda-1', '-3');
  expect(await textOf(page, '#explore-error')).toMatch(/must be a number above 0/);
  expect(await sharesOf(page, 'mean')).toEqual(mean);
  await press(page, '#presets button');
  expect(await textOf(page, '#explore-error')).toBe('');
  expect(await sharesOf(page, 'mean')).toEqual([1, 1, 1].map(() => 33.3 / 100));
  await expectNoSidewaysScroll(page);
  await expectAllNamed(page);
});

it('keeps the weights when a scroll starts on a triangle, and follows a tap', async (context) => {
  onlyInChrome(context, 'scroll by touch');
  const page = await playground.open('explore', { webgpu: false, width: 360, touch: true });
  const first = await lambdaOf(page);
  const middleOf = async (canvas) => {
    await page.$eval(canvas, (node) => node.scrollIntoView({ block: 'center' }));
    const { x, y, width, height } = await (await page.$(canvas)).boundingBox();
    return [x + width / 2, y + 0.4 * height];
  };
  for (const canvas of ['#cc-density', '#dirichlet-density']) {
    const [x, y] = await middleOf(canvas);
    const scrolled = await page.evaluate('scrollY');
    const finger = await page.touchscreen.touchStart(x, y);
    for (const up of [20, 60, 100, 101, 101]) await finger.move(x, y - up);
    await finger.end();
    await page.waitForFunction(`scrollY > ${scrolled + 40}`);
    expect(await lambdaOf(page)).toEqual(first);
  }

  const still = await playground.open('explore', { webgpu: false, width: 360, touch: true });
  await still.tap('#cc-density');
  await still.waitForFunction(`document.querySelector('#lambda-0').value !== '0.0600'`);
  expectNear(await lambdaOf(still), [0.5, 0.25, 0.25], 0.01);
});

it('reads a decimal comma or a fraction, and names what it cannot read', async () => {
  const read = ['0,5', '1/3', ' 1,5 / 3 ', '.5', '2E-3', '0,125', '1234,567'].map(parseWeight);
  expect(read).toEqual([0.5, 1 / 3, 0.5, 0.5, 0.002, 0.125, 1234.567]);
  for (const text of ['', '0', '1/0', '1/', '1/2/3', '1 3', '0x10', '1.2.3', '1e999', '-1/-2']) {
    expect(parseWeight(text)).toMatch(/must be a number above 0/);
  }
  expect(parseWeight('1,500')).toBe('Write 1,500 as 1500 or as 1.500.');

  const page = await playground.open('explore', { webgpu: false });
  await typeLambda(page, ['0,5', '1/3', '6']);
  expect(await textOf(page, '#explore-error')).toBe('');
  expectNear(await sharesOf(page, 'mean'), ccOf([0.5, 1 / 3, 6]).mean, 6e-4);
});

it('never moves a marker against its arrow key, nor sideways at an edge', async () => {
  const weight = fc.oneof(fc.constantFrom(1e-22, 1e-6, 0.001), fc.double({ min: 0.01, max: 1, noNaN: true }));
  const arrow = fc.constantFrom([-1, 0], [1, 0], [0, -1], [0, 1]);
  await fc.assert(
    fc.property(fc.tuple(weight, weight, weight), arrow, fc.constantFrom(0.001, 0.02), (weights, [x, y], least) => {
      const shares = weights.map((value) => value / (weights[0] + weights[1] + weights[2]));
      const next = stepped(shares, { across: 0.02 * x, down: 0.02 * y }, least);
      const [from, to] = [shares, next].map(pointOf);
      const [across, down] = [to.across - from.across, to.down - from.down];
      expect(Math.min(...next)).toBeGreaterThan(0);
      expect(across * x + down * y).toBeGreaterThan(Math.min(...shares) > least + 0.02 ? 0.0199 : -1e-12);
      // Only a step up may slide along an edge.
      if (y >= 0) expect(Math.abs(across * y + down * x)).toBeLessThan(1e-12);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('shows whole weights, both markers and plain ticks on a phone', async () => {
  const page = await playground.open('explore', { webgpu: false, width: 360 });
  // Each of these keys counts, though they come with no pause between them.
  await page.$eval('#cc-mean-handle', (marker) => {
    for (let step = 0; step < 40; step++) marker.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowUp' }));
  });
  await settled(page);
  const fields = await page.$$eval('.weights input', (inputs) =>
    inputs.map(({ value, scrollWidth, clientWidth }) => [value, scrollWidth <= clientWidth]),
  );
  expect(fields).toEqual(['1.00', '1.93e-22', '1.93e-22'].map((value) => [value, true]));
  const atTheCorner = await lambdaOf(page);
  for (const key of ['ArrowUp', 'ArrowLeft']) await press(page, '#lambda-handle', key);
  expect(await lambdaOf(page)).toEqual(atTheCorner);

  await typeLambda(page, [40, 1, 1]);
  const ticks = await page.$$eval('#edge-chart [aria-label="y-axis tick label"] text', (all) =>
    all.map((tick) => tick.textContent),
  );
  expect(ticks).toContain('10');

  // Equal weights put λ and the mean on the same spot.
  await press(page, '#presets button');
  const onTop = await page.$eval('#cc-mean-handle', (marker) => {
    marker.scrollIntoView({ block: 'center' });
    const { x, y, width, height } = marker.getBoundingClientRect();
    return [0, 16].map((right) => document.elementFromPoint(x + width / 2 + right, y + height / 2).id);
  });
  expect(onTop).toEqual(['cc-mean-handle', 'lambda-handle']);
});
