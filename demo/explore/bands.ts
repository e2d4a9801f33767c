import { scale } from '@observablehq/plot';

/** Densities are coloured in bands, whose borders are contour lines. The uniform density, 2, is in the middle of one. */
export const BANDS = 19;
export const BANDS_PER_DOUBLING = 3;
export const LOWEST_DOUBLING = -2;

const viridis = scale({ color: { type: 'linear', scheme: 'viridis', domain: [0, BANDS - 1] } });

/** As #rrggbb. */
export const BAND_COLOURS: string[] = Array.from({ length: BANDS }, (_, band) => viridis.apply(band));

/** Red, green, blue and alpha for each band. */
export const BAND_BYTES = Uint8Array.from(
  BAND_COLOURS.flatMap((colour) => [...[1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16)), 255]),
);

export function bandOf(logDensity: number): number {
  const band = Math.round((logDensity / Math.LN2 - LOWEST_DOUBLING) * BANDS_PER_DOUBLING);
  return Math.min(Math.max(band, 0), BANDS - 1);
}

export function densityOf(band: number): number {
  return 2 ** (LOWEST_DOUBLING + band / BANDS_PER_DOUBLING);
}
