import { sharesAt } from '../ui/triangle.js';
import { BAND_BYTES, bandOf } from './bands.js';
import { LEAST_SHARE, type Painter, PICTURE_HEIGHT, PICTURE_WIDTH } from './picture.js';
import { logDensities } from './scene.js';

/** Coarser than the shader's picture, so that dragging stays smooth. */
const COARSENESS = 0.625;

export function cpuPainter(): Painter {
  const [width, height] = [PICTURE_WIDTH, PICTURE_HEIGHT].map((pixels) => Math.round(pixels * COARSENESS));
  const colours = new Uint32Array(BAND_BYTES.buffer);
  const x = new Float64Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const centre = { across: ((pixel % width) + 0.5) / width, down: (Math.floor(pixel / width) + 0.5) / height };
    x.set(sharesAt(centre, LEAST_SHARE), 3 * pixel);
  }
  return async (scene, family) => {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const values = logDensities(scene, family, x);
    for (let pixel = 0; pixel < pixels.length; pixel++) pixels[pixel] = colours[bandOf(values[pixel])];
    return image;
  };
}
