// What the host says about a job, and where it puts the job's arrays.
import { abs, all, loadInteger, storeInteger } from '../lanes.js';
import { Port } from '../ports.js';
import { allocate, freeAll, PORT_TABLE } from './memory.js';

export let largestMagnitude: Lanes = all(0);
export let sumTolerance: f64 = 0;
export let smallestMean: f64 = 0;

export let parts: i32 = 0;
/** The parameter rows that every row of x meets, or 0 if each row has parameters of its own. */
export let sharedRows: i32 = 0;
export let closes = false;
/** Otherwise the parameters are weights or probabilities. */
export let inLogits = true;
export let qInLogits = true;

/** What the outputs are made from, as their descriptions say. */
export let needsMeans = false;
export let needsSecondOrder = false;

export function setMoments(means: boolean, secondOrder: boolean): void {
  needsMeans = means;
  needsSecondOrder = secondOrder;
}

export function setLimits(magnitude: f64, tolerance: f64, mean: f64): void {
  largestMagnitude = all(magnitude);
  sumTolerance = tolerance;
  smallestMean = mean;
}

/** Finite, and no larger than a spread of logits may be. */
export function isModerate(value: Lanes): Mask {
  return abs(value) <= largestMagnitude;
}

function entryOf(port: Port): i32 {
  return PORT_TABLE + (port << 4);
}

/** Forgets the last job. The host then binds the ports, and lets the kernel prepare. */
export function beginJob(partCount: i32, shared: i32, close: boolean, logits: boolean, qLogits: boolean): void {
  freeAll();
  for (let port = 0; port < Port.COUNT; port++) storeInteger(entryOf(port), 0);
  parts = partCount;
  sharedRows = shared;
  closes = close;
  inLogits = logits;
  qInLogits = qLogits;
}

/** Makes room for a port, whose rows and slots lie so far apart. A slot belongs to one shared parameter row. */
export function bind(port: Port, bytes: i32, rowBytes: i32, slotBytes: i32): i32 {
  const address = allocate(bytes);
  storeInteger(entryOf(port), address);
  storeInteger(entryOf(port) + 4, rowBytes);
  storeInteger(entryOf(port) + 8, slotBytes);
  return address;
}

export function has(port: Port): boolean {
  return loadInteger(entryOf(port)) !== 0;
}

/** 0 if one row is broadcast. */
export function rowBytesOf(port: Port): i32 {
  return loadInteger(entryOf(port) + 4);
}

export function addressOf(port: Port, row: i32, slot: i32): i32 {
  return loadInteger(entryOf(port)) + row * rowBytesOf(port) + slot * loadInteger(entryOf(port) + 8);
}
