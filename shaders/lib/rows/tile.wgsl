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

fn bitsAt(section: u32, entry: Entry) -> u32 {
  let row = min(entry.row, TILE_ROWS - 1u);
  return tile[section][row / BAND_ROWS][row % BAND_ROWS][entry.part % LANES][entry.part / LANES];
}

fn ownBits(section: u32, slot: u32) -> u32 {
  let row = thread / LANES;
  return tile[section][row / BAND_ROWS][row % BAND_ROWS][lane()][min(slot, TILE_SLOTS - 1u)];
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

// In a buffer, a planar tile is a line of values for each part, and any other tile is one long line.
fn entryInLine(line: u32, position: u32, planar: bool) -> Entry {
  if (planar) {
    return Entry(position, line);
  }
  return Entry(position / PARTS, position % PARTS);
}

#for $name in TILED_OUTPUTS
#if F16_$name
// A thread stores a whole word of two values where it can, as a single value takes atomics.
fn empty_$name() {
  const lines = select(1u, PARTS, PLANAR_$name);
  // With one to spare for a line that starts in the middle of a word.
  const LINE_WORDS = TILE_ROWS * PARTS / lines / 2u + 1u;
  for (var word = thread; word < lines * LINE_WORDS; word += THREADS) {
    let line = word / LINE_WORDS;
    let position = 2u * (word % LINE_WORDS) - (indexIn_$name(task.firstRow, line) & 1u);
    let low = entryInLine(line, position, PLANAR_$name);
    let high = entryInLine(line, position + 1u, PLANAR_$name);
    let at = vec2u(indexIn_$name(task.firstRow + low.row, low.part), indexIn_$name(task.firstRow + high.row, high.part));
    let halves = vec2u(roundToHalf(bitsAt(SECTION_$name, low)), roundToHalf(bitsAt(SECTION_$name, high)));
    let stored = vec2u(low.row, high.row) < vec2u(task.rows);
    if (all(stored) && at.y == (at.x ^ 1u) && at.x < at.y) {
      atomicStore(&$name[at.x >> 1u], (halves.x >> 16u) | halves.y);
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
