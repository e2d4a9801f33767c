// All that the kernels need of a machine, here for one lane of plain numbers. The WebAssembly builds use
// simd/lanes.ts in this file's place, with four lanes of float32 or two of float64. Addresses count bytes.

export const FLOAT32: boolean = false;
export const LANES: i32 = 1;
export const REAL_BYTES: i32 = 8;

let reals = new Float64Array(0);
let words = new Int32Array(0);

export const memory = { buffer: reals.buffer };

export function growMemory(bytes: i32): void {
  if (bytes <= reals.byteLength) return;
  const grown = new Float64Array(Math.ceil(bytes / 8));
  grown.set(reals);
  reals = grown;
  words = new Int32Array(grown.buffer);
  memory.buffer = grown.buffer;
}

// Single numbers in memory. A real is a number of the lanes' precision.

export const loadReal = (address: i32): f64 => reals[address >> 3];
export const loadFloat64 = loadReal;
export const loadInteger = (address: i32): i32 => words[address >> 2];

export function storeReal(address: i32, value: f64): void {
  reals[address >> 3] = value;
}
export const storeFloat64 = storeReal;

export function storeInteger(address: i32, value: i32): void {
  words[address >> 2] = value;
}

/** The low 32 bits of a number's whole part. */
export const toInteger = (value: f64): i32 => value | 0;

// Lanes in memory.

/** An entry of an array of lanes. */
export const get = (array: i32, index: i32): Lanes => reals[(array >> 3) + index];

export function set(array: i32, index: i32, value: Lanes): void {
  reals[(array >> 3) + index] = value;
}

/** Reads one real for each lane, each so many bytes after the one before. */
export const gather = (address: i32, _laneBytes: i32): Lanes => loadReal(address);

export function scatter(address: i32, _laneBytes: i32, value: Lanes): void {
  storeReal(address, value);
}

/** Gathers LANES neighbouring reals for each lane, into an array's entries from `index` on. */
export function gatherTile(address: i32, _laneBytes: i32, array: i32, index: i32): void {
  set(array, index, loadReal(address));
}

export function scatterTile(address: i32, _laneBytes: i32, array: i32, index: i32, invalid: Mask): void {
  storeReal(address, nanWhere(invalid, get(array, index)));
}

// Arithmetic.

/** The same number in every lane. */
export const all = (value: f64): Lanes => value;
export const laneNumbers = (): Lanes => 0;
export const abs = (value: Lanes): Lanes => Math.abs(value);
export const sqrt = (value: Lanes): Lanes => Math.sqrt(value);
export const round = (value: Lanes): Lanes => Math.round(value);

/** These two give `a` if either is NaN. */
export const min = (a: Lanes, b: Lanes): Lanes => (b < a ? b : a);
export const max = (a: Lanes, b: Lanes): Lanes => (a < b ? b : a);

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);
const SQRT_HALF_WORD = 0x3fe6a09e;

/** A positive, normal number is its mantissa, from √½ to √2, times 2 to its exponent. */
export function exponentOf(value: Lanes): Lanes {
  float[0] = value;
  return (floatWords[1] - SQRT_HALF_WORD) >> 20;
}

export function mantissaOf(value: Lanes): Lanes {
  float[0] = value;
  floatWords[1] = ((floatWords[1] - SQRT_HALF_WORD) & 0xfffff) + SQRT_HALF_WORD;
  return float[0];
}

/** For a whole exponent. It is 0 below the normal numbers, and infinite above them. */
export function twoTo(exponent: Lanes): Lanes {
  floatWords[0] = 0;
  floatWords[1] = (min(max(exponent, -1023), 1024) + 1023) << 20;
  return float[0];
}

/** Swaps lanes 0 and 1, and lanes 2 and 3. */
export const swapNeighbours = (value: Lanes): Lanes => value;

/** Swaps lanes 0 and 1 with lanes 2 and 3. */
export const swapPairs = (value: Lanes): Lanes => value;

// Masks.

export const maskOf = (condition: boolean): Mask => condition;
export const any = (mask: Mask): boolean => mask;
export const not = (mask: Mask): Mask => !mask;
export const both = (a: Mask, b: Mask): Mask => a && b;
export const either = (a: Mask, b: Mask): Mask => a || b;
export const select = (mask: Mask, ifTrue: Lanes, ifFalse: Lanes): Lanes => (mask ? ifTrue : ifFalse);

/** The value where the mask holds, and 0 elsewhere. */
export const keep = (mask: Mask, value: Lanes): Lanes => (mask ? value : 0);
export const nanWhere = (mask: Mask, value: Lanes): Lanes => (mask ? NaN : value);

// Words, for random numbers.

export const allWords = (word: i32): Words => word;
export const loadWords = (address: i32): Words => loadInteger(address);
export const addWords = (a: Words, b: Words): Words => (a + b) | 0;
export const xor = (a: Words, b: Words): Words => a ^ b;
export const shiftLeft = (word: Words, bits: i32): Words => word << bits;
export const rotateLeft = (word: Words, bits: i32): Words => (word << bits) | (word >>> (32 - bits));

/** The number that the top bits make, up to 31 of them. */
export const topBits = (word: Words, bits: i32): Lanes => word >>> (32 - bits);
