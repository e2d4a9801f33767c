// Reads and writes a kernel's buffers in whatever layout each has. Values travel as the bits of f32.
// Needs from its importer: the bindings, each output with the type Words_name, and the uniform `view`, with
// `spans: Spans`.
#import math/half

// For each bound buffer, counted in its own values: where the first row starts, the step to the next row, and the step
// to the next part.
alias Spans = array<vec4u, 8>;

#for $name in BOUND
fn rowStep_$name() -> u32 {
  return view.spans[SLOT_$name].y;
}

fn partStep_$name() -> u32 {
  return select(1u, view.spans[SLOT_$name].z, PLANAR_$name);
}

fn indexIn_$name(row: u32, part: u32) -> u32 {
  return view.spans[SLOT_$name].x + rowStep_$name() * row + partStep_$name() * part;
}

#endfor
#for $name in INPUTS
fn readAt_$name(at: u32) -> u32 {
#if F16_$name
  let word = $name[at >> 1u];
  // The product moves the lower half up.
  return widenHalf(select(word * 0x10000u, word, (at & 1u) == 1u));
#else
  return $name[at];
#endif
}

fn read_$name(row: u32, part: u32) -> u32 {
  return readAt_$name(indexIn_$name(row, part));
}

#endfor
#for $name in DECLARED_OUTPUTS
#if F16_$name
alias Words_$name = array<atomic<u32>>;
#else
alias Words_$name = array<u32>;
#endif
#endfor

#for $name in OUTPUTS
// As the buffer holds it.
fn encode_$name(bits: u32) -> u32 {
#if F16_$name
  return roundToHalf(bits);
#else
  return bits;
#endif
}

#if F16_$name
// The word's other half is another thread's, or the application's.
fn writeHalf_$name(at: u32, half: u32) {
  let word = &$name[at >> 1u];
  let before = atomicLoad(word);
  atomicXor(word, select((before ^ (half >> 16u)) & ~UPPER_HALF, (before ^ half) & UPPER_HALF, (at & 1u) == 1u));
}

// For an even `at` and the index after it.
fn writeHalves_$name(at: u32, first: u32, second: u32) {
  atomicStore(&$name[at >> 1u], (first >> 16u) | second);
}
#endif

fn writeAt_$name(at: u32, bits: u32) {
#if F16_$name
  writeHalf_$name(at, encode_$name(bits));
#else
  $name[at] = bits;
#endif
}

fn write_$name(row: u32, part: u32, bits: u32) {
  writeAt_$name(indexIn_$name(row, part), bits);
}

#endfor
