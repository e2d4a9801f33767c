/** How a row is divided: `lanes` threads each take `blocks` blocks of `quads` groups of four parts. */
export interface Tiling {
  lanes: number;
  blocks: number;
  quads: number;
  /** So many of the lanes reach each other by subgroup shuffles, and the others through workgroup memory. */
  shuffledLanes: number;
  /** Whether a thread keeps its gaps in registers, instead of reading its parts again in each pass. */
  resident: boolean;
  /** Whether it keeps them at all: if not in registers, then in private memory. */
  keepsGaps: boolean;
  /** Whether a workgroup's rows pass through its own memory, the tile. */
  tiled: boolean;
  /** In a workgroup. */
  threads: number;
}

/** What an adapter does best with. */
export interface TilingPolicy {
  /** In a workgroup, unless a row takes more or their tile would not fit. */
  threads: number;
  /** In a workgroup whose rows have several threads each, if that should be fewer. */
  sharingThreads?: number;
  /** A row gets more threads until each has at most so many parts. */
  partsPerThread: number;
  /** The most parts that a thread keeps in registers. */
  residentParts: number;
  /** The most whose gaps it keeps in private memory. */
  privateParts: number;
  /** The most groups of four parts in a block, which is unrolled. Past 8, its product could leave the range of float32. */
  quadsPerBlock: number;
  /** The most lanes that use subgroup shuffles, where the device's subgroups are that large. */
  shuffledLanes: number;
  /** The most parts in a row that passes through the tile. */
  tileParts: number;
  /** In a longer row, so many threads read neighbouring words that only f16 outputs need the tile. */
  scatteredParts: number;
}

/** Threads are plentiful, registers are scarce, and neighbouring threads should read neighbouring words. */
export const HARDWARE_POLICY: TilingPolicy = {
  threads: 64,
  partsPerThread: 32,
  residentParts: 32,
  privateParts: 0,
  quadsPerBlock: 4,
  shuffledLanes: 128,
  tileParts: 1024,
  scatteredParts: 128,
};

/** On a software adapter, barriers, idle threads, loads and long shaders are slow. Longer runs than 512 parts would cost a thread's sums their accuracy. */
export const SOFTWARE_POLICY: TilingPolicy = {
  threads: 64,
  sharingThreads: 8,
  partsPerThread: 512,
  residentParts: 64,
  privateParts: 512,
  quadsPerBlock: 4,
  shuffledLanes: 128,
  tileParts: 0,
  scatteredParts: 0,
};

/** Compatibility mode allows no more threads in a workgroup. */
const MAX_LANES = 128;

/** An Apple compiler is reported to drop barriers in workgroups of up to 32 threads: KhronosGroup/MoltenVK#2711. */
const MIN_THREADS = 64;

/** The workgroup memory that every device has. */
const WORKGROUP_BYTES = 16_384;

/** That less the lanes' exchange and counters, in the smallest workgroup. */
const TILE_BYTES = WORKGROUP_BYTES - 16 * MIN_THREADS - 48;

/** The most that a thread's quad takes in each section of a tile that is nearly full, with its share of the spare words. */
const QUAD_BYTES = 17;

/** The product of a longer block could leave the range of float32. */
const MAX_QUADS = 8;

/** `sections`: how many buffers would be in the tile at once. */
export function tilingFor(parts: number, policy: TilingPolicy, sections = 0): Tiling {
  const wantsTile = sections > 0 && parts <= policy.tileParts;
  const tileQuads = Math.floor(TILE_BYTES / (MIN_THREADS * sections * QUAD_BYTES));
  const partsPerThread = Math.min(policy.partsPerThread, wantsTile ? 4 * tileQuads : Infinity);
  let lanes = 1;
  while (lanes < MAX_LANES && parts > lanes * partsPerThread) lanes *= 2;
  const needed = Math.ceil(parts / (4 * lanes));
  const resident = 4 * needed <= policy.residentParts;
  const blocks = needed <= MAX_QUADS ? 1 : Math.ceil(needed / policy.quadsPerBlock);
  const tiled = wantsTile && resident && blocks === 1 && lanes <= MIN_THREADS;
  let threads = Math.max(lanes, (lanes > 1 && policy.sharingThreads) || policy.threads);
  while (tiled && threads > MIN_THREADS && workgroupBytes(parts, { threads, lanes }, sections) > WORKGROUP_BYTES)
    threads /= 2;
  return {
    lanes,
    shuffledLanes: Math.min(lanes, policy.shuffledLanes),
    blocks,
    quads: Math.ceil(needed / blocks),
    resident,
    keepsGaps: resident || 4 * needed <= policy.privateParts,
    tiled,
    threads,
  };
}

/** The shape of a section of the tile, as shaders/lib/rows/tile.wgsl describes it. */
export function tileConstants(
  parts: number,
  { threads, lanes }: Pick<Tiling, 'threads' | 'lanes'>,
): Record<string, number> {
  const bandRows = Math.max(1, Math.floor(threads / parts));
  return {
    BAND_ROWS: bandRows,
    BANDS: Math.ceil(threads / lanes / bandRows),
    SWEEPS: Math.ceil(parts / threads),
    TILE_SLOTS: Math.ceil(parts / lanes) | 1,
  };
}

/** With the lanes' exchange and counters. */
function workgroupBytes(parts: number, tiling: Pick<Tiling, 'threads' | 'lanes'>, sections: number): number {
  const { BANDS, BAND_ROWS, TILE_SLOTS } = tileConstants(parts, tiling);
  return 4 * sections * BANDS * BAND_ROWS * TILE_SLOTS * tiling.lanes + 16 * tiling.threads + 48;
}

export function paddedParts({ lanes, blocks, quads }: Tiling): number {
  return 4 * lanes * blocks * quads;
}

export function rowsPerWorkgroup({ threads, lanes }: Tiling): number {
  return threads / lanes;
}
