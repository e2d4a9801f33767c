// A workgroup's rows pass through its own memory, the tile, so that neighbouring threads read and write neighbouring
// words of the buffers. Each tiled input has a section, which a tiled output takes over.
#import rows/task
#import rows/buffers

// Rows move between a buffer and the tile in bands: as many at once as the workgroup has a thread for each part of.
// The indices are section, band, row, lane and slot. A thread's accesses then differ only in the band, or only in the
// slot, by a constant, which costs no arithmetic. TILE_SLOTS is odd, so that threads start in different memory banks.
var<workgroup> tile: array<array<array<array<array<u32, TILE_SLOTS>, LANES>, BAND_ROWS>, BANDS>, SECTIONS>;

const TILE_ROWS = THREADS / LANES;

struct Entry {
  // Within the tile, or within a band.
  row: u32,
  part: u32,
}

fn bitsAt(section: u32, row: u32, ofLane: u32, slot: u32) -> u32 {
  return tile[section][row / BAND_ROWS][row % BAND_ROWS][ofLane][slot];
}

fn ownBits(section: u32, slot: u32) -> u32 {
  return bitsAt(section, thread / LANES, lane(), min(slot, TILE_SLOTS - 1u));
}

fn setOwnBits(section: u32, slot: u32, bits: u32) {
  let row = thread / LANES;
  tile[section][row / BAND_ROWS][row % BAND_ROWS][lane()][slot] = bits;
}

// What the thread moves in every band. A row that has more parts than the workgroup has threads takes several sweeps.
fn entryInBand(sweep: u32) -> Entry {
  let order = sweep * THREADS + thread;
  return Entry(order / PARTS, order % PARTS);
}

#for $name in TILED_INPUTS
fn fill_$name(entry: Entry) {
  let first = indexIn_$name(task.firstRow + entry.row, entry.part);
  // Idle rows repeat the last one. A test in place of this clamp would make each load wait for the one before it.
  let last = indexIn_$name(task.firstRow + task.rows - 1u, entry.part);
  @unroll for (var band = 0u; band < BANDS; band++) {
    let bits = readAt_$name(min(first + band * BAND_ROWS * rowStep_$name(), last));
    tile[SECTION_$name][band][entry.row][entry.part % LANES][entry.part / LANES] = bits;
  }
}

#endfor
fn fillTile() {
  @unroll for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let entry = entryInBand(sweep);
    if (entry.row < BAND_ROWS) {
#for $name in TILED_INPUTS
      fill_$name(entry);
#endfor
    }
  }
  workgroupBarrier();
}

// A single f16 takes atomics, so the two in a word are stored together wherever the tile has both.
#for $name in TILED_OUTPUTS
#if F16_$name && PLANAR_$name
// A value's word is shared with the same part of the row before or after it.
fn empty_$name() {
  let row = thread / LANES;
  let pairsBefore = rowStep_$name() == 1u && row > 0u;
  let pairsAfter = rowStep_$name() == 1u && row + 1u < task.rows;
  var at = indexIn_$name(task.row, lane());
  @rolled for (var slot = 0u; slot < TILE_SLOTS; slot++) {
    let half = ownBits(SECTION_$name, slot);
    let isLow = (at & 1u) == 0u;
    if (!task.idle && slot * LANES + lane() < PARTS) {
      if (isLow && pairsAfter) {
        writeHalves_$name(at, half, bitsAt(SECTION_$name, row + 1u, lane(), slot));
      } else if (isLow || !pairsBefore) {
        writeHalf_$name(at, half);
      }
    }
    at += LANES * partStep_$name();
  }
}
#elif F16_$name
// Neighbouring threads take neighbouring words. The first word may start before the tile's first value.
fn empty_$name() {
  let early = indexIn_$name(task.firstRow, 0u) & 1u;
  for (var word = thread; word <= TILE_ROWS * PARTS / 2u; word += THREADS) {
    let order = 2u * word + vec2u(0u, 1u) - early;
    let rows = order / PARTS;
    let parts = order % PARTS;
    var at = vec2u();
    var halves = vec2u();
    @unroll for (var i = 0u; i < 2; i++) {
      at[i] = indexIn_$name(task.firstRow + rows[i], parts[i]);
      halves[i] = bitsAt(SECTION_$name, min(rows[i], TILE_ROWS - 1u), parts[i] % LANES, parts[i] / LANES);
    }
    let stored = rows < vec2u(task.rows);
    if (all(stored) && at.y == (at.x ^ 1u) && at.x < at.y) {
      writeHalves_$name(at.x, halves.x, halves.y);
      continue;
    }
    @unroll for (var i = 0u; i < 2; i++) {
      if (stored[i]) {
        writeHalf_$name(at[i], halves[i]);
      }
    }
  }
}
#else
fn empty_$name() {
  @unroll for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let entry = entryInBand(sweep);
    let first = indexIn_$name(task.firstRow + entry.row, entry.part);
    let rowsLeft = select(0, i32(task.rows) - i32(entry.row), entry.row < BAND_ROWS);
    @unroll for (var band = 0u; band < BANDS; band++) {
      let bits = tile[SECTION_$name][band][min(entry.row, BAND_ROWS - 1u)][entry.part % LANES][entry.part / LANES];
      if (i32(band * BAND_ROWS) < rowsLeft) {
        writeAt_$name(first + band * BAND_ROWS * rowStep_$name(), bits);
      }
    }
  }
}
#endif

#endfor
fn emptyTile() {
#if TILED_OUTPUTS
  workgroupBarrier();
#endif
#for $name in TILED_OUTPUTS
  empty_$name();
#endfor
}
