// The random numbers of a group of draws. They depend on the seed, the draw's row and its place in the row alone.
import {
  addWords,
  all,
  allWords,
  FLOAT32,
  LANES,
  loadInteger,
  loadWords,
  min,
  rotateLeft,
  shiftLeft,
  storeInteger,
  toInteger,
  topBits,
  xor,
} from '../lanes.js';
import { blockRows, lanesShareRow, row } from './group.js';
import { DRAW_TABLE } from './memory.js';

const WORD: f64 = 4294967296.0;

// Each has a word for each lane.
const PARAMETER_ROWS: i32 = DRAW_TABLE;
const ROW_LOW: i32 = DRAW_TABLE + 16;
const ROW_HIGH: i32 = DRAW_TABLE + 32;
const DRAW_INDEX: i32 = DRAW_TABLE + 48;
const STREAM: i32 = DRAW_TABLE + 64;

let seed: f64 = 0;
let firstRow: f64 = 0;
let firstDraw: f64 = 0;
let drawsPerRow: f64 = 1;

// The generator's state.
export let a: Words = allWords(0);
export let b: Words = allWords(0);
export let c: Words = allWords(0);
export let d: Words = allWords(0);

/** Says where the next block's draws start. */
export function setDraws(givenSeed: f64, givenRow: f64, givenDraw: f64, count: f64): void {
  seed = givenSeed;
  firstRow = givenRow;
  firstDraw = givenDraw;
  drawsPerRow = count;
}

export function setState(first: Words, second: Words, third: Words, fourth: Words): void {
  a = first;
  b = second;
  c = third;
  d = fourth;
}

function twoRounds(first: i32, second: i32, third: i32, fourth: i32): void {
  const left = addWords(a, b);
  const right = addWords(c, d);
  const mixedLeft = xor(rotateLeft(b, first), left);
  const mixedRight = xor(rotateLeft(d, second), right);
  a = addWords(left, mixedRight);
  c = addWords(right, mixedLeft);
  d = xor(rotateLeft(mixedRight, third), a);
  b = xor(rotateLeft(mixedLeft, fourth), c);
}

/** Encrypts the state with Threefry-4x32 (Salmon, Moraes, Dror and Shaw, 2011), in so many times four rounds. */
export function threefry(key0: Words, key1: Words, key2: Words, key3: Words, passes: i32): void {
  let key4 = xor(xor(xor(key0, key1), xor(key2, key3)), allWords(0x1bd11bda));
  for (let pass = 0; ; pass++) {
    setState(addWords(a, key0), addWords(b, key1), addWords(c, key2), addWords(addWords(d, key3), allWords(pass)));
    if (pass === passes) return;
    if (pass & 1) {
      twoRounds(6, 20, 17, 11);
      twoRounds(25, 10, 18, 20);
    } else {
      twoRounds(10, 26, 11, 21);
      twoRounds(13, 27, 23, 5);
    }
    const used = key0;
    key0 = key1;
    key1 = key2;
    key2 = key3;
    key3 = key4;
    key4 = used;
  }
}

/** Starts a stream for each lane of the group. */
export function seedGroup(): void {
  for (let lane = 0; lane < LANES; lane++) {
    const wanted = lanesShareRow ? row : row + lane;
    const draw = firstDraw + (wanted < blockRows ? wanted : blockRows - 1);
    const parameterRow = Math.floor(draw / drawsPerRow);
    storeInteger(PARAMETER_ROWS + 4 * lane, toInteger(parameterRow));
    storeInteger(ROW_LOW + 4 * lane, toInteger(firstRow + parameterRow));
    storeInteger(ROW_HIGH + 4 * lane, toInteger((firstRow + parameterRow) / WORD));
    storeInteger(DRAW_INDEX + 4 * lane, toInteger(draw - parameterRow * drawsPerRow));
    storeInteger(STREAM + 4 * lane, lanesShareRow ? lane : 0);
  }
  setState(loadWords(STREAM), allWords(0), loadWords(DRAW_INDEX), allWords(0));
  threefry(allWords(toInteger(seed)), allWords(toInteger(seed / WORD)), loadWords(ROW_LOW), loadWords(ROW_HIGH), 3);
}

/** Which of the block's parameter rows a lane draws from. */
export function parameterRowOf(lane: i32): i32 {
  return loadInteger(PARAMETER_ROWS + 4 * lane);
}

/** xoshiro128+ (Blackman and Vigna), at a third of Threefry's cost a word. */
function nextWord(): Words {
  const word = addWords(a, d);
  const third = xor(c, a);
  const fourth = xor(d, b);
  setState(xor(a, fourth), xor(b, third), xor(third, shiftLeft(b, 9)), rotateLeft(fourth, 11));
  return word;
}

/** Strictly between 0 and 1, with 31 random bits in float32 and 52 in float64. */
export function nextUniform(): Lanes {
  if (FLOAT32) return min((topBits(nextWord(), 31) + all(0.5)) * all(2 / WORD), all(0.99999994));
  const upper = topBits(nextWord(), 26);
  return (upper + (topBits(nextWord(), 26) + all(0.5)) * all(64 / WORD)) * all(64 / WORD);
}
