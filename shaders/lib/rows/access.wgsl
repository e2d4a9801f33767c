// A thread's loads and guarded stores, through the tile for the buffers that have a section there.
// Needs from its importer: what rows/task and rows/buffers need, and the binding `status`.
#import rows/task
#import rows/buffers
#import rows/status
#if SECTIONS > 0
#import rows/tile
#endif

#for $name in INPUTS
fn loadQuad_$name(row: u32, quad: u32, padding: u32) -> vec4u {
  var bits = vec4u();
  // The slots are added last, so that a driver keeps no register for each part's index.
  let at = indexIn_$name(row, lane()) + clampedSlotsOf(quad) * LANES * partStep_$name();
  @unroll for (var i = 0u; i < 4; i++) {
#if TILED_$name
    bits[i] = ownBits(SECTION_$name, slotsOf(quad)[i]);
#else
    bits[i] = readAt_$name(at[i]);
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
  let at = indexIn_$name(task.row, lane()) + slotsOf(quad) * LANES * partStep_$name();
  let stored = vec4(storesParts()) & !isPadding(quad);
  @unroll for (var i = 0u; i < 4; i++) {
#if TILED_$name
    // Idle rows and the padding of a row's last slot have places too, which are never emptied.
    if (!isSurelyPadding(quad)[i]) {
      setOwnBits(SECTION_$name, slotsOf(quad)[i], encode_$name(poisoned[i]));
    }
#else
    if (stored[i]) {
      writeAt_$name(at[i], poisoned[i]);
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
