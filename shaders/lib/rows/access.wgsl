// A thread's loads and guarded stores, through the tile for the buffers that have a section there.
// Needs from its importer: what rows/task and rows/buffers need, and the binding `status`.
#import rows/task
#import rows/buffers
#import rows/status
#if SECTIONS > 0
#import rows/tile
#endif

#for $name in INPUTS
fn load_$name(row: u32, part: u32) -> u32 {
#if TILED_$name
  return tile[ownPlace(SECTION_$name, part)];
#else
  return read_$name(row, part);
#endif
}

fn loadQuad_$name(row: u32, quad: u32, padding: u32) -> vec4u {
  let at = clampedPartsOf(quad);
  let bits = vec4u(load_$name(row, at.x), load_$name(row, at.y), load_$name(row, at.z), load_$name(row, at.w));
  return select(bits, vec4u(padding), isPadding(quad));
}

#endfor
#for $name in OUTPUTS
// For an output with one value a row.
fn storeValue_$name(bits: u32, rowStatus: u32) {
  if (leadsRow()) {
    write_$name(task.row, 0u, bits | poisonOf(rowStatus));
  }
}

// For an output with a value for each part.
fn storeQuad_$name(quad: u32, bits: vec4u, rowStatus: u32) {
  let parts = partsOf(quad);
  let stored = !isPadding(quad) & vec4(storesParts());
  @unroll for (var i = 0u; i < 4; i++) {
    if (stored[i]) {
#if TILED_$name
      tile[ownPlace(SECTION_$name, parts[i])] = bits[i] | poisonOf(rowStatus);
#else
      write_$name(task.row, parts[i], bits[i] | poisonOf(rowStatus));
#endif
    }
  }
}

#endfor
#if HAS_status
fn storeStatus(rowStatus: u32) {
  // A step of 0 marks the placeholder that is bound when the caller wants no status.
  if (view.spans[SLOT_status].y != 0u) {
    storeValue_status(rowStatus, STATUS_valid);
  }
}
#endif
