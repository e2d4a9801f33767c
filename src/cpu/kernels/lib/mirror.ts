import { gatherTile, get, LANES, loadReal, REAL_BYTES, set, storeReal } from '../lanes.js';
import { TILE } from './memory.js';

/** A band of so many rows fills whole lines of the cache. */
const BAND: i32 = 16;

/** Copies a square matrix's upper triangle to its lower one. */
export function mirror(matrix: i32, size: i32): void {
  const rowBytes = size * REAL_BYTES;
  for (let first = 0; first < size; first += BAND) {
    const end = size - first > BAND ? first + BAND : size;
    // Left of the diagonal, a full band is copied in tiles.
    const tiled = end - first === BAND ? first : 0;
    for (let k = 0; k < tiled; k += LANES) {
      for (let i = first; i < end; i += LANES) {
        gatherTile(matrix + k * rowBytes + i * REAL_BYTES, rowBytes, TILE, 0);
        for (let n = 0; n < LANES; n++) set(matrix + (i + n) * rowBytes + k * REAL_BYTES, 0, get(TILE, n));
      }
    }
    for (let i = first; i < end; i++) {
      for (let k = tiled; k < i; k++) {
        storeReal(matrix + i * rowBytes + k * REAL_BYTES, loadReal(matrix + k * rowBytes + i * REAL_BYTES));
      }
    }
  }
}
