// ../lanes.ts, which describes these functions, for WebAssembly SIMD. The build defines REAL_BITS as 32 or 64.

export const FLOAT32: bool = REAL_BITS === 32;
export const LANES: i32 = 128 / REAL_BITS;
export const REAL_BYTES: i32 = REAL_BITS / 8;

const PAGE_BITS = 16;

export function growMemory(bytes: i32): void {
  const pages = (bytes >>> PAGE_BITS) + 1 - memory.size();
  if (pages > 0 && memory.grow(pages) < 0) unreachable();
}

export function loadReal(address: i32): f64 {
  return FLOAT32 ? f64(load<f32>(address)) : load<f64>(address);
}

export function loadFloat64(address: i32): f64 {
  return load<f64>(address);
}

export function loadInteger(address: i32): i32 {
  return load<i32>(address);
}

export function storeReal(address: i32, value: f64): void {
  if (FLOAT32) store<f32>(address, f32(value));
  else store<f64>(address, value);
}

export function storeFloat64(address: i32, value: f64): void {
  store<f64>(address, value);
}

export function storeInteger(address: i32, value: i32): void {
  store<i32>(address, value);
}

export function toInteger(value: f64): i32 {
  return i32(i64(value));
}

export function get(array: i32, index: i32): Lanes {
  return v128.load(array + (index << 4));
}

export function set(array: i32, index: i32, value: Lanes): void {
  v128.store(array + (index << 4), value);
}

export function gather(address: i32, laneBytes: i32): Lanes {
  if (!FLOAT32) return v128.load64_lane(address + laneBytes, v128.load64_zero(address), 1);
  const two = v128.load32_lane(address + laneBytes, v128.load32_zero(address), 1);
  return v128.load32_lane(address + 3 * laneBytes, v128.load32_lane(address + 2 * laneBytes, two, 2), 3);
}

export function scatter(address: i32, laneBytes: i32, value: Lanes): void {
  if (FLOAT32) {
    v128.store32_lane(address, value, 0);
    v128.store32_lane(address + laneBytes, value, 1);
    v128.store32_lane(address + 2 * laneBytes, value, 2);
    v128.store32_lane(address + 3 * laneBytes, value, 3);
  } else {
    v128.store64_lane(address, value, 0);
    v128.store64_lane(address + laneBytes, value, 1);
  }
}

function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<u64>(a, b, 0, 2);
}

function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<u64>(a, b, 1, 3);
}

/** Transposes a square of LANES vectors, and makes the invalid lanes of those that it reads NaN. */
function transpose(from: i32, fromBytes: i32, to: i32, toBytes: i32, invalid: Mask): void {
  const first = nanWhere(invalid, v128.load(from));
  const second = nanWhere(invalid, v128.load(from + fromBytes));
  if (!FLOAT32) {
    v128.store(to, lowHalves(first, second));
    v128.store(to + toBytes, highHalves(first, second));
    return;
  }
  const third = nanWhere(invalid, v128.load(from + 2 * fromBytes));
  const fourth = nanWhere(invalid, v128.load(from + 3 * fromBytes));
  const upperLeft = v128.shuffle<u32>(first, second, 0, 4, 1, 5);
  const upperRight = v128.shuffle<u32>(first, second, 2, 6, 3, 7);
  const lowerLeft = v128.shuffle<u32>(third, fourth, 0, 4, 1, 5);
  const lowerRight = v128.shuffle<u32>(third, fourth, 2, 6, 3, 7);
  v128.store(to, lowHalves(upperLeft, lowerLeft));
  v128.store(to + toBytes, highHalves(upperLeft, lowerLeft));
  v128.store(to + 2 * toBytes, lowHalves(upperRight, lowerRight));
  v128.store(to + 3 * toBytes, highHalves(upperRight, lowerRight));
}

export function gatherTile(address: i32, laneBytes: i32, array: i32, index: i32): void {
  inline.always(transpose(address, laneBytes, array + (index << 4), 16, maskOf(false)));
}

export function scatterTile(address: i32, laneBytes: i32, array: i32, index: i32, invalid: Mask): void {
  inline.always(transpose(array + (index << 4), 16, address, laneBytes, invalid));
}

export function all(value: f64): Lanes {
  return FLOAT32 ? f32x4.splat(f32(value)) : f64x2.splat(value);
}

export function laneNumbers(): Lanes {
  return FLOAT32 ? f32x4(0, 1, 2, 3) : f64x2(0, 1);
}

export function abs(value: Lanes): Lanes {
  return FLOAT32 ? f32x4.abs(value) : f64x2.abs(value);
}

export function sqrt(value: Lanes): Lanes {
  return FLOAT32 ? f32x4.sqrt(value) : f64x2.sqrt(value);
}

export function round(value: Lanes): Lanes {
  return FLOAT32 ? f32x4.nearest(value) : f64x2.nearest(value);
}

export function min(a: Lanes, b: Lanes): Lanes {
  return FLOAT32 ? f32x4.pmin(a, b) : f64x2.pmin(a, b);
}

export function max(a: Lanes, b: Lanes): Lanes {
  return FLOAT32 ? f32x4.pmax(a, b) : f64x2.pmax(a, b);
}

// These work on the upper 32 bits of each real, which hold its exponent.
const FRACTION_BITS: i32 = FLOAT32 ? 23 : 20;
const SQRT_HALF_WORD: i32 = FLOAT32 ? 0x3f3504f3 : 0x3fe6a09e;

function upperWords(word: i32): v128 {
  return FLOAT32 ? i32x4.splat(word) : i64x2.splat(i64(word) << 32);
}

export function exponentOf(value: Lanes): Lanes {
  const exponents = i32x4.shr_s(i32x4.sub(value, upperWords(SQRT_HALF_WORD)), FRACTION_BITS);
  if (FLOAT32) return f32x4.convert_i32x4_s(exponents);
  return f64x2.convert_low_i32x4_s(v128.shuffle<u32>(exponents, exponents, 1, 3, 1, 3));
}

export function mantissaOf(value: Lanes): Lanes {
  return i32x4.sub(value, v128.and(i32x4.sub(value, upperWords(SQRT_HALF_WORD)), upperWords(-1 << FRACTION_BITS)));
}

export function twoTo(exponent: Lanes): Lanes {
  // Beside 2²³, or 2⁵², a whole number lands in the lowest bits.
  if (FLOAT32) return i32x4.shl(min(max(exponent, all(-127)), all(128)) + all(2 ** 23 + 127), 23);
  return i64x2.shl(min(max(exponent, all(-1023)), all(1024)) + all(2 ** 52 + 1023), 52);
}

export function swapNeighbours(value: Lanes): Lanes {
  return FLOAT32 ? v128.shuffle<u32>(value, value, 1, 0, 3, 2) : swapPairs(value);
}

export function swapPairs(value: Lanes): Lanes {
  return v128.shuffle<u32>(value, value, 2, 3, 0, 1);
}

export function maskOf(condition: bool): Mask {
  return i32x4.splat(-i32(condition));
}

export function any(mask: Mask): bool {
  return v128.any_true(mask);
}

export function not(mask: Mask): Mask {
  return v128.not(mask);
}

export function both(a: Mask, b: Mask): Mask {
  return v128.and(a, b);
}

export function either(a: Mask, b: Mask): Mask {
  return v128.or(a, b);
}

export function select(mask: Mask, ifTrue: Lanes, ifFalse: Lanes): Lanes {
  return v128.bitselect(ifTrue, ifFalse, mask);
}

export function keep(mask: Mask, value: Lanes): Lanes {
  return v128.and(mask, value);
}

export function nanWhere(mask: Mask, value: Lanes): Lanes {
  return v128.or(mask, value);
}

export function allWords(word: i32): Words {
  return i32x4.splat(word);
}

export function loadWords(address: i32): Words {
  return v128.load(address);
}

export function addWords(a: Words, b: Words): Words {
  return i32x4.add(a, b);
}

export function xor(a: Words, b: Words): Words {
  return v128.xor(a, b);
}

export function shiftLeft(word: Words, bits: i32): Words {
  return i32x4.shl(word, bits);
}

export function rotateLeft(word: Words, bits: i32): Words {
  return v128.or(i32x4.shl(word, bits), i32x4.shr_u(word, 32 - bits));
}

export function topBits(word: Words, bits: i32): Lanes {
  const top = i32x4.shr_u(word, 32 - bits);
  return FLOAT32 ? f32x4.convert_i32x4_s(top) : f64x2.convert_low_i32x4_s(top);
}
