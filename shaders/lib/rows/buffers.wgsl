// Reads and writes a kernel's buffers in whatever layout each has. Values travel as the bits of f32.
// Needs from its importer: the bindings, each output with the type Words_name, and the uniform `view`, with
// `spans: Spans`.
#import math/half

// For each bound buffer, counted in its own values: where the first row starts, the step to the next row, and the step
// to the next part.
alias Spans = array<vec4u, 8>;

#for $name in BOUND
fn indexIn_$name(row: u32, part: u32) -> u32 {
  let span = view.spans[SLOT_$name];
#if PLANAR_$name
  return span.x + span.y * row + span.z * part;
#else
  return span.x + span.y * row + part;
#endif
}

#endfor
#for $name in INPUTS
fn read_$name(row: u32, part: u32) -> u32 {
  let at = indexIn_$name(row, part);
#if F16_$name
  return widenHalf($name[at >> 1u] >> (16u * (at & 1u)));
#else
  return $name[at];
#endif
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
fn write_$name(row: u32, part: u32, bits: u32) {
  let at = indexIn_$name(row, part);
#if F16_$name
  // The word's other half is another thread's, or the application's.
  let shift = 16u * (at & 1u);
  atomicAnd(&$name[at >> 1u], ~(0xffffu << shift));
  atomicOr(&$name[at >> 1u], roundToHalf(bits) << shift);
#else
  $name[at] = bits;
#endif
}

#endfor
