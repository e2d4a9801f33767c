/** How a row is divided: `lanes` threads each take `blocks` blocks of `quads` groups of four parts. */
export interface Tiling {
  lanes: number;
  blocks: number;
  quads: number;
  /** So many of the lanes reach each other by subgroup shuffles, and the others through workgroup memory. */
  shuffledLanes: number;
  /** Whether a thread keeps its gaps in registers, instead of reading its parts again in each pass. */
  resident: boolean;
  /** Whether first-order kernels pass a workgroup's rows through its memory. */
  staged: boolean;
  /** In a workgroup. */
  threads: number;
}

/** What an adapter does best with. */
export interface TilingPolicy {
  /** A row gets more threads until each has at most so many parts. */
  partsPerThread: number;
  /** The most parts that a thread keeps in registers. */
  residentParts: number;
  /** The most groups of four parts in a block, which is unrolled. Past 8, its product could leave the range of float32. */
  quadsPerBlock: number;
  /** The most lanes that use subgroup shuffles, where the device's subgroups are that large. */
  shuffledLanes: number;
  /** The most parts, over all its rows, that a workgroup passes through its own memory. Three such tiles must fit there. */
  tileParts: number;
  /** The fewest threads in a workgroup whose rows are shared and have no tile. Such rows wait for each other in every loop. */
  sharingThreads: number;
}

/** Threads are plentiful, registers are scarce, and neighbouring threads should read neighbouring words. */
export const HARDWARE_POLICY: TilingPolicy = {
  partsPerThread: 32,
  residentParts: 32,
  quadsPerBlock: 4,
  shuffledLanes: 128,
  tileParts: 1024,
  sharingThreads: 64,
};

/** Barriers, loads and long code are dear. Longer runs than 512 parts would cost a thread's sums their accuracy. */
export const SOFTWARE_POLICY: TilingPolicy = {
  partsPerThread: 512,
  residentParts: 64,
  quadsPerBlock: 4,
  shuffledLanes: 128,
  tileParts: 0,
  sharingThreads: 8,
};

/** Compatibility mode allows no more threads in a workgroup. */
const MAX_THREADS = 128;
const THREADS_WITH_OWN_ROWS = 64;

/** The product of a longer block could leave the range of float32. */
const MAX_QUADS = 8;

export function tilingFor(parts: number, policy: TilingPolicy): Tiling {
  let lanes = 1;
  while (lanes < MAX_THREADS && parts > lanes * policy.partsPerThread) lanes *= 2;
  const needed = Math.ceil(parts / (4 * lanes));
  const resident = 4 * needed <= policy.residentParts;
  const blocks = needed <= MAX_QUADS ? 1 : Math.ceil(needed / policy.quadsPerBlock);
  const staged = resident && blocks === 1 && parts <= policy.tileParts;
  const tileThreads = Math.min(MAX_THREADS, lanes * 2 ** Math.floor(Math.log2(policy.tileParts / parts)));
  return {
    lanes,
    shuffledLanes: Math.min(lanes, policy.shuffledLanes),
    blocks,
    quads: Math.ceil(needed / blocks),
    resident,
    staged,
    threads: staged ? tileThreads : lanes === 1 ? THREADS_WITH_OWN_ROWS : Math.max(lanes, policy.sharingThreads),
  };
}

export function paddedParts({ lanes, blocks, quads }: Tiling): number {
  return 4 * lanes * blocks * quads;
}
