// Checks the arguments of `encode`, so that a mistake throws with its name instead of spoiling a whole submit.
import { checkPairedRows } from '../batch/checks.js';
import { checkDraws, DRAW_OPTIONS } from '../batch/draws.js';
import { checkInteger, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import type { GpuContext } from './context.js';
import { STORAGE, WORD_BYTES } from './flags.js';
import type { KernelRequest } from './kernel.js';
import type { Extent, Spans } from './record-rows.js';
import { type Slot, slotsOf } from './slots.js';
import { bytesOf, inWholeWords, type Span, valueBytesOf } from './span.js';
import type { BufferArgument } from './types.js';

const MAX_STRIDE = 2 ** 32 - WORD_BYTES;
const ROWS_KEYS = ['buffer', 'offset', 'stride'];
const PLANAR_KEYS = [...ROWS_KEYS, 'partStride'];

function isBuffer(value: unknown): value is GPUBuffer {
  return typeof (value as GPUBuffer | undefined)?.mapAsync === 'function';
}

function checkBytes(name: string, value: number, multiple: number, most: number): number {
  if (!Number.isInteger(value) || value < 0 || value > most || value % multiple !== 0) {
    throw new RangeError(`${name} must be a number of bytes that is a multiple of ${multiple}; got ${show(value)}.`);
  }
  return value;
}

/** Throws if two values would have the same bytes, other than those of a broadcast input. */
function checkStrides({ name, layout, written }: Slot, span: Span, rows: number): void {
  const { stride, partStride, values, valueBytes } = span;
  const rowBytes = layout?.planar ? valueBytes : values * valueBytes;
  if (stride < rowBytes && (written || stride > 0)) {
    const broadcast = written ? '' : ', or 0 to broadcast one row';
    throw new RangeError(`${name}.stride must be at least the ${rowBytes} bytes of a row${broadcast}; got ${stride}.`);
  }
  const planeBytes = bytesOf({ ...span, values: 1 }, rows);
  if (layout?.planar && values > 1 && rows > 0 && partStride < planeBytes) {
    throw new RangeError(`${name}.partStride must be at least the ${planeBytes} bytes of a plane; got ${partStride}.`);
  }
}

function spanOf(slot: Slot, argument: BufferArgument, rows: number): Span {
  const { name, values, layout } = slot;
  const placement = isBuffer(argument) ? { buffer: argument } : argument;
  if (!isBuffer(placement?.buffer)) {
    throw new TypeError(`${name} must be a GPUBuffer or { buffer, offset, stride }; got ${show(argument)}.`);
  }
  if (placement === argument) checkKeys(name, placement, layout?.planar ? PLANAR_KEYS : ROWS_KEYS);
  const { buffer } = placement;
  const valueBytes = valueBytesOf(layout);
  const offset = checkBytes(`${name}.offset`, placement.offset ?? 0, valueBytes, Number.MAX_SAFE_INTEGER);
  const givenStride = slot.per === 'call' ? 0 : (placement.stride ?? (layout?.planar ? 1 : values) * valueBytes);
  const stride = checkBytes(`${name}.stride`, givenStride, valueBytes, MAX_STRIDE);
  const givenPartStride = placement.partStride ?? ((layout?.planar && rows * stride) || valueBytes);
  const partStride = checkBytes(`${name}.partStride`, givenPartStride, valueBytes, Number.MAX_SAFE_INTEGER);
  const span = { buffer, offset, stride, partStride, values, valueBytes };
  checkStrides(slot, span, rows);
  if (!(buffer.usage & STORAGE)) throw new TypeError(`The buffer of ${name} needs the usage GPUBufferUsage.STORAGE.`);
  const end = inWholeWords(offset + bytesOf(span, rows));
  if (rows > 0 && end > buffer.size) {
    throw new RangeError(
      `The buffer of ${name} is too short: ${rows} rows at offset ${offset} and stride ${stride} need ${end} bytes; got ${buffer.size}.`,
    );
  }
  return span;
}

/** A dispatch can take as little as one row of the batch, and must reach all that belongs to it through one binding. */
function checkReach({ name, per, layout }: Slot, span: Span, rows: number, extent: Extent, maxBytes: number): void {
  const least = layout?.planar || per === 'shared' ? rows : per === 'result' ? extent.fanOut : 1;
  if (bytesOf(span, least) <= maxBytes) return;
  throw new RangeError(
    layout?.planar
      ? `${name} is too large: the planes of a planar buffer must fit in ${maxBytes} bytes; got ${bytesOf(span, least)}. Raise the device's maxStorageBufferBindingSize, or encode one image at a time.`
      : `${name} is too wide: ${least} of its rows, at stride ${span.stride}, must fit in ${maxBytes} bytes.`,
  );
}

export function argumentChecker(context: GpuContext, request: KernelRequest): (buffers: object) => [Spans, Extent] {
  const { description, allPairs, parts } = request.signature;
  const slots = slotsOf(request);
  const counts = ['rows', ...(allPairs ? ['parameterRows'] : []), ...(description.draws ? DRAW_OPTIONS : [])];
  // x may come to a kernel that has no use for it, so that one set of inputs serves several kernels.
  const known = [...new Set([...counts, 'x', ...slots.map(({ name }) => name)])];
  const reduces = description.pairs === 'reduced';
  return (buffers) => {
    checkKeys("this kernel's arguments", buffers, known);
    const given = buffers as Record<string, BufferArgument | undefined>;
    const rows = checkInteger('rows', given.rows);
    const parameterRows = allPairs ? checkInteger('parameterRows', given.parameterRows, Number(reduces)) : 1;
    const draws = description.draws ? checkDraws(buffers, rows) : undefined;
    const extent = { rows: rows * (draws?.count ?? 1), parameterRows, fanOut: reduces ? 1 : parameterRows, draws };
    const rowsPer = { row: rows, result: extent.rows * extent.fanOut, shared: parameterRows, call: 1 };
    checkPairedRows(parameterRows, parts);
    const spans: Spans = {};
    for (const slot of slots) {
      const argument = given[slot.name];
      if (argument === undefined && slot.optional) continue;
      const span = spanOf(slot, argument as BufferArgument, rowsPer[slot.per]);
      checkReach(slot, span, rowsPer[slot.per], extent, context.maxSpanBytes);
      // The inputs come first, so each output meets every argument that it could clash with.
      const other = slot.written && slots.find(({ binding }) => spans[binding]?.buffer === span.buffer);
      if (other) throw new TypeError(`${slot.name} shares its buffer with ${other.name}; each output needs its own.`);
      spans[slot.binding] = span;
    }
    return [spans, extent];
  };
}
