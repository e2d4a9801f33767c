import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createEngine, evaluateSync } from '../dist/index.js';
import { PROTOTYPES } from '../examples/onnx/land-cover.js';
import { ENTROPY_RANGE } from '../examples/onnx/maps.js';
import { COVER_COLOURS, PARTS, SHARPNESS } from '../examples/onnx/model.js';
import { openModule, SOFTWARE_CANVAS_FLAGS } from '../harness/browser.js';
import { Random } from '../harness/random.js';
import { expectClose } from './support/expect.js';

const WASM = 'ort-wasm-simd-threaded.asyncify.wasm';

// Odd sizes, so that no plane or image starts on a boundary that a binding could start on.
const SHAPE = { count: 3, height: 13, width: 21 };
const { count, height, width } = SHAPE;
const range = (length) => Array.from({ length }, (_, i) => i);

/** Each image fades from one cover at its left to another at its right, with noise. */
function imagesOf(seed) {
  const random = new Random(seed);
  const values = range(count).flatMap((image) =>
    range(3).flatMap((channel) =>
      range(height * width).map((pixel) => {
        const [left, right] = [0, 1].map((side) => COVER_COLOURS[(image + seed + side) % PARTS][channel]);
        return left + ((right - left) * (pixel % width)) / width + random.uniform(-0.2, 0.2);
      }),
    ),
  );
  return Float32Array.from(values);
}

function logitsAt(images, image, y, x) {
  const at = (channel, row, column) =>
    row < 0 || row >= height || column < 0 || column >= width
      ? 0
      : images[((image * 3 + channel) * height + row) * width + column];
  const average = range(3).map((channel) =>
    range(9).reduce((sum, tap) => sum + at(channel, y + Math.floor(tap / 3) - 1, x + (tap % 3) - 1) / 9, 0),
  );
  return COVER_COLOURS.map((colour) => -SHARPNESS * Math.hypot(...colour.map((value, i) => value - average[i])) ** 2);
}

/** Returns the prototypes that the picture shows. */
function expectPicture(picture, images, prototypes) {
  const shown = new Set();
  for (let line = 0; line < count * height; line++) {
    for (let x = 0; x < width; x++) {
      const [meanMap, entropyMap, prototypeMap] = range(3).map((map) =>
        range(3).map((channel) => picture[4 * ((3 * line + map) * width + x) + channel] / 255),
      );
      const eta = logitsAt(images, Math.floor(line / height), line % height, x);
      const { mean, entropy } = evaluateSync({ parts: PARTS, eta }, ['mean', 'entropy']);
      const blend = range(3).map((channel) =>
        mean.reduce((sum, share, i) => sum + share * COVER_COLOURS[i][channel], 0),
      );
      expectClose(meanMap, blend, 1 / 255);
      const grey = Math.min(1, (entropy[0] - ENTROPY_RANGE[0]) / (ENTROPY_RANGE[1] - ENTROPY_RANGE[0]));
      expectClose(entropyMap, [grey, grey, grey], 1 / 255);
      const { logLikelihood } = evaluateSync({ parts: PARTS, eta: prototypes, x: mean }, ['logLikelihood']);
      const scores = PROTOTYPES.map(({ prior }, i) => logLikelihood[i] + Math.log(prior));
      const chosen = PROTOTYPES.findIndex(({ colour }) => colour.every((value, i) => value === prototypeMap[i]));
      // The means are kept in f16, which may tip a near tie.
      expect(scores[chosen]).toBeGreaterThan(Math.max(...scores) - 0.02);
      shown.add(chosen);
    }
  }
  return [...shown];
}

it("shows each pixel's mean, entropy and prototype from an ONNX model's logits, and reads nothing back", async () => {
  const files = { [`/${WASM}`]: readFileSync(`node_modules/onnxruntime-web/dist/${WASM}`) };
  const batches = [imagesOf(0), imagesOf(1)];
  const { remote, close } = await openModule('test/page/onnx.ts', { files, softwareFlags: SOFTWARE_CANVAS_FLAGS });
  const { pictures, ...traffic } = await remote.showBatches(SHAPE, batches).finally(close);
  expect(traffic).toEqual({ reads: 0, errors: [] });

  const cpu = await createEngine({ backend: 'cpu' });
  const prototypes = await cpu.etaFromMean({ parts: PARTS, mean: PROTOTYPES.flatMap(({ mean }) => mean) });
  cpu.destroy();
  const shown = batches.flatMap((images, i) => expectPicture(pictures[i], images, prototypes));
  expect(new Set(shown).size).toBe(PROTOTYPES.length);
});
