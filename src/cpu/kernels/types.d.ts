// AssemblyScript's types, as TypeScript sees them. simd/vector.ts defines the last three for WebAssembly.

type i32 = number;
type f64 = number;

/** One number in each lane. The operators + − * / and the comparisons work lane by lane. */
type Lanes = number;

/** The outcome of a comparison in each lane. */
type Mask = boolean;

/** 32 bits in each lane. */
type Words = number;
