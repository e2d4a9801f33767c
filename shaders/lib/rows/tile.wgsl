// A workgroup's rows pass through its own memory, the tile, so that neighbouring threads read and write neighbouring
// words of the buffers. Each tiled input has a section, which a tiled output takes over.
// Needs from its importer: for each input with WIDE_name, the same buffer bound again as wide_name: array<vec4u>.
#import rows/task
#import rows/buffers

const TILE_ROWS = THREADS / LANES;
const TILE_WORDS = TILE_ROWS * PARTS;
const SECTION_WORDS = THREADS * QUADS * 33u / 8u;

var<workgroup> tile: array<u32, SECTIONS * SECTION_WORDS>;

// Rows of an even length would start in the same memory banks, so one word in 33 is left empty.
fn placeOf(section: u32, word: u32) -> u32 {
  return section * SECTION_WORDS + word + select(word >> 5u, 0u, PARTS % 2u == 1u);
}

fn ownPlace(section: u32, part: u32) -> u32 {
  return placeOf(section, thread / LANES * PARTS + part);
}

#for $name in TILED_INPUTS
fn fill_$name() {
#if WIDE_$name
  // Loads of 16 bytes need packed, aligned rows, and cannot reach the last words of every buffer.
  let start = indexIn_$name(task.firstRow, 0u);
  if (view.spans[SLOT_$name].y == PARTS && task.rows == TILE_ROWS && (start | TILE_WORDS) % 4u == 0u) {
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let word = 4u * (quad * THREADS + thread);
      // A test in place of this clamp would make each load wait for the one before it.
      let bits = wide_$name[(start + min(word, TILE_WORDS - 1u)) / 4u];
      @unroll for (var i = 0u; i < 4; i++) {
        tile[placeOf(SECTION_$name, word) + i] = bits[i];
      }
    }
    return;
  }
#endif
  for (var word = thread; word < task.rows * PARTS; word += THREADS) {
    tile[placeOf(SECTION_$name, word)] = read_$name(task.firstRow + word / PARTS, word % PARTS);
  }
}

#endfor
fn fillTile() {
#for $name in TILED_INPUTS
  fill_$name();
#endfor
  workgroupBarrier();
}

struct Entry {
  // Within the tile.
  row: u32,
  part: u32,
}

// The tile's entries in the order that they have in a buffer.
fn entryAt(order: u32, planar: bool) -> Entry {
  if (planar) {
    return Entry(order % TILE_ROWS, order / TILE_ROWS);
  }
  return Entry(order / PARTS, order % PARTS);
}

fn bitsAt(section: u32, entry: Entry) -> u32 {
  return tile[placeOf(section, entry.row * PARTS + entry.part)];
}

#for $name in TILED_OUTPUTS
#if F16_$name
// Two values that share a word are stored at once, by the thread of the first.
fn empty_$name() {
  for (var order = thread; order < TILE_WORDS; order += THREADS) {
    let own = entryAt(order, PLANAR_$name);
    let at = indexIn_$name(task.firstRow + own.row, own.part);
    let second = (at & 1u) == 1u;
    let otherOrder = select(order + 1u, order - 1u, second);
    let other = entryAt(otherOrder, PLANAR_$name);
    let inTile = otherOrder < TILE_WORDS && other.row < task.rows;
    if (own.row >= task.rows) {
      continue;
    }
    let bits = bitsAt(SECTION_$name, own);
    if (!inTile || indexIn_$name(task.firstRow + other.row, other.part) != (at ^ 1u)) {
      write_$name(task.firstRow + own.row, own.part, bits);
    } else if (!second) {
      atomicStore(&$name[at >> 1u], roundToHalf(bits) | (roundToHalf(bitsAt(SECTION_$name, other)) << 16u));
    }
  }
}
#else
fn empty_$name() {
  for (var word = thread; word < task.rows * PARTS; word += THREADS) {
    write_$name(task.firstRow + word / PARTS, word % PARTS, tile[placeOf(SECTION_$name, word)]);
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
