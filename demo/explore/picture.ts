import { HEIGHT_OVER_WIDTH } from '../ui/triangle.js';
import type { Family, Scene } from './scene.js';

/** A multiple of 64, as a texture's rows are copied in units of 256 bytes. */
export const PICTURE_WIDTH = 768;
export const PICTURE_HEIGHT = Math.round(PICTURE_WIDTH * HEIGHT_OVER_WIDTH);

/** No pixel is taken to be on an edge, where the Dirichlet has no density. */
export const LEAST_SHARE = 1e-4;

/** Draws a density over the triangle's bounding box. Each call must end before the next begins. */
export type Painter = (scene: Scene, family: Family) => Promise<ImageData>;
