// A workgroup's rows pass through its own memory, so that neighbouring threads read and write neighbouring words of the
// buffers. The first section of the tile holds the parameters and the last one x, until the outputs take them over.
#import view

// The same buffers again, for loads of 16 bytes, which cannot reach the last words of every buffer.
@group(0) @binding(16) var<storage, read> wideParameters: array<vec4u>;
@group(0) @binding(17) var<storage, read> wideX: array<vec4u>;

const X_SECTION = SECTIONS - 1u;
const TILE_ROWS = THREADS / LANES;
const TILE_WORDS = TILE_ROWS * PARTS;
const SECTION_WORDS = THREADS * QUADS * 33u / 8u;

var<workgroup> tile: array<u32, SECTIONS * SECTION_WORDS>;

// Rows of an even length would start in the same banks, so one word in 33 is left empty.
fn placeOf(section: u32, word: u32) -> u32 {
  return section * SECTION_WORDS + word + select(word >> 5u, 0u, PARTS % 2u == 1u);
}

fn ownPlace(section: u32, part: u32) -> u32 {
  return placeOf(section, thread / LANES * PARTS + part);
}

fn fillSection(task: Task, ofX: bool) {
  let section = select(0u, X_SECTION, ofX);
  let span = select(view.parameters, view.x, ofX);
#if WIDE_LOADS
  let start = startOf(span, task.firstRow);
  if (span.y == PARTS && task.rows == TILE_ROWS && (start | TILE_WORDS) % 4u == 0u) {
    @unroll for (var quad = 0u; quad < QUADS; quad++) {
      let word = 4u * (quad * THREADS + thread);
      // A test in place of this clamp would make each load wait for the one before it.
      let at = (start + min(word, TILE_WORDS - 1u)) / 4u;
      var bits = vec4u();
#if STAGES_PARAMETERS
      if (!ofX) { bits = wideParameters[at]; }
#endif
#if HAS_x
      if (ofX) { bits = wideX[at]; }
#endif
      @unroll for (var i = 0u; i < 4; i++) {
        tile[placeOf(section, word) + i] = bits[i];
      }
    }
    return;
  }
#endif
  for (var word = thread; word < task.rows * PARTS; word += THREADS) {
    let at = startOf(span, task.firstRow + word / PARTS) + word % PARTS;
#if STAGES_PARAMETERS
    if (!ofX) { tile[placeOf(section, word)] = parameters[at]; }
#endif
#if HAS_x
    if (ofX) { tile[placeOf(section, word)] = x[at]; }
#endif
  }
}

fn fillTile(task: Task) {
#if STAGES_PARAMETERS
  fillSection(task, false);
#endif
#if HAS_x
  fillSection(task, true);
#endif
  workgroupBarrier();
}

// WANTED_ENTRIES has a bit for each of the entries that storeEntries takes.
fn sectionOf(entry: u32) -> u32 {
  return min(countOneBits(WANTED_ENTRIES & ((1u << entry) - 1u)), X_SECTION);
}

fn putEntries(part: u32, entries: vec3u) {
  @unroll for (var i = 0u; i < 3; i++) {
    if (((WANTED_ENTRIES >> i) & 1u) == 1u) {
      tile[ownPlace(sectionOf(i), part)] = entries[i];
    }
  }
}

fn emptyTile(task: Task) {
  workgroupBarrier();
  for (var word = thread; word < task.rows * PARTS; word += THREADS) {
    var entries = vec3u();
    @unroll for (var i = 0u; i < 3; i++) {
      entries[i] = tile[placeOf(sectionOf(i), word)];
    }
    storeEntries(task.firstRow + word / PARTS, word % PARTS, entries);
  }
}
