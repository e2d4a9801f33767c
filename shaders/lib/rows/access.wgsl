// A thread's loads and guarded stores, through the tile for the buffers that have a section there.
// Needs from its importer: what rows/task and rows/buffers need, and the binding `status`.
#import rows/task
#import rows/buffers
#import rows/status
#if SECTIONS > 0
#import rows/tile
#endif

#for $name in BOUND
// The slot is added last, so that a driver keeps no register for each part's index.
fn ownIndexIn_$name(row: u32, slot: u32) -> u32 {
  return indexIn_$name(row, lane()) + slot * LANES * partStep_$name();
}

#endfor
#for $name in INPUTS
fn loadQuad_$name(row: u32, quad: u32, padding: u32) -> vec4u {
  var bits = vec4u();
  @unroll for (var i = 0u; i < 4; i++) {
#if TILED_$name
    bits[i] = ownBits(SECTION_$name, slotsOf(quad)[i]);
#else
    bits[i] = readAt_$name(ownIndexIn_$name(row, clampedSlotsOf(quad)[i]));
#endif
  }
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
  let poisoned = bits | vec4u(poisonOf(rowStatus));
  @unroll for (var i = 0u; i < 4; i++) {
#if TILED_$name
    // Idle rows and the padding of a row's last slot have places too, which are never emptied.
    if (!isSurelyPadding(quad)[i]) {
      setOwnBits(SECTION_$name, slotsOf(quad)[i], poisoned[i]);
    }
#else
    if (storesParts() & !isPadding(quad)[i]) {
      writeAt_$name(ownIndexIn_$name(task.row, slotsOf(quad)[i]), poisoned[i]);
    }
#endif
  }
}

#endfor
#if HAS_status
fn storeStatus(rowStatus: u32) {
  // A step of 0 marks the placeholder that is bound when the caller wants no status.
  if (rowStep_status() != 0u) {
    storeValue_status(rowStatus, STATUS_valid);
  }
}
#endif
