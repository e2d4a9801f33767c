import { checkPairedRows } from '../batch/checks.js';
import { checkDraws, DRAW_OPTIONS } from '../batch/draws.js';
import { type Role, widthOfInput } from '../batch/job.js';
import { isTotal, widthOf } from '../batch/outputs.js';
import { checkInteger, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import type { GpuContext } from './context.js';
import { STORAGE, WORD_BYTES } from './flags.js';
import type { Signature } from './operation.js';
import type { Extent, Spans } from './record-rows.js';
import { bytesOf, type Span } from './span.js';
import type { BufferArgument } from './types.js';

const PLACEMENT_KEYS = ['buffer', 'offset', 'stride'];
const MAX_STRIDE = 2 ** 32 - WORD_BYTES;

/** What the caller calls the bindings that it knows by another name. */
export type ArgumentNames = Record<string, string>;

/** Fills `spans`. */
type ArgumentChecker = (buffers: object, spans: Spans) => Extent;

/** One buffer argument of a kernel. */
interface Slot {
  name: string;
  key: string;
  values: number;
  /** Other buffers have a row for each result: a pair of a row of the batch and one of parameters, or a draw. */
  isInput: boolean;
  /** Whether it has a row for each row of parameters instead. */
  shared: boolean;
  written: boolean;
  optional: boolean;
}

function isBuffer(value: unknown): value is GPUBuffer {
  return typeof (value as GPUBuffer | undefined)?.mapAsync === 'function';
}

function checkBytes(name: string, field: string, value: number, most: number): number {
  if (!Number.isInteger(value) || value < 0 || value > most || value % WORD_BYTES !== 0) {
    throw new RangeError(`${name}.${field} must be a number of bytes that is a multiple of 4; got ${show(value)}.`);
  }
  return value;
}

function spanOf({ name, values, written }: Slot, argument: BufferArgument, rows: number): Span {
  const width = values * WORD_BYTES;
  const placement = isBuffer(argument) ? { buffer: argument } : argument;
  if (!isBuffer(placement?.buffer)) {
    throw new TypeError(`${name} must be a GPUBuffer or { buffer, offset, stride }; got ${show(argument)}.`);
  }
  if (placement === argument) checkKeys(name, placement, PLACEMENT_KEYS);
  const { buffer } = placement;
  const offset = checkBytes(name, 'offset', placement.offset ?? 0, Number.MAX_SAFE_INTEGER);
  const stride = checkBytes(name, 'stride', placement.stride ?? width, MAX_STRIDE);
  if (stride < width && (written || stride > 0)) {
    const broadcast = written ? '' : ', or 0 to broadcast one row';
    throw new RangeError(`${name}.stride must be at least the ${width} bytes of a row${broadcast}; got ${stride}.`);
  }
  if (!(buffer.usage & STORAGE)) throw new TypeError(`The buffer of ${name} needs the usage GPUBufferUsage.STORAGE.`);
  const span = { buffer, offset, stride, width };
  if (rows > 0 && offset + bytesOf(span, rows) > buffer.size) {
    throw new RangeError(
      `The buffer of ${name} is too short: ${rows} rows at offset ${offset} and stride ${stride} need ${offset + bytesOf(span, rows)} bytes; got ${buffer.size}.`,
    );
  }
  return span;
}

function slotsOf(signature: Signature, names: ArgumentNames): Slot[] {
  const { parts, inputs, outputs, allPairs } = signature;
  const keys = [...inputs, ...(outputs.some(isTotal) ? ['weights'] : []), ...outputs, 'status'];
  return keys.map((key) => {
    const isInput = inputs.includes(key as Role);
    return {
      name: names[key] ?? key,
      key,
      values: isInput ? widthOfInput(key as Role, signature) : widthOf(key, parts),
      isInput,
      shared: isTotal(key) || (allPairs && key === 'parameters'),
      written: !isInput && key !== 'weights',
      optional: !isInput && !outputs.includes(key),
    };
  });
}

/** Checks the arguments of `encode`, so that a mistake throws with its name instead of spoiling a whole submit. */
export function argumentChecker(context: GpuContext, signature: Signature, names: ArgumentNames): ArgumentChecker {
  const { allPairs, parts, outputs } = signature;
  const slots = slotsOf(signature, names);
  const makesDraws = outputs.includes('sample');
  const counts = ['rows', ...(allPairs ? ['parameterRows'] : []), ...(makesDraws ? DRAW_OPTIONS : [])];
  // x may come to a kernel that has no use for it, so that one set of inputs serves several kernels.
  const known = [...new Set([...counts, 'x', ...slots.map(({ name }) => name)])];
  const maxSpanBytes = context.maxBindingBytes - context.offsetAlignment;
  return (buffers, spans) => {
    checkKeys("this kernel's arguments", buffers, known);
    const given = buffers as Record<string, BufferArgument | undefined>;
    const rows = checkInteger('rows', given.rows);
    const fanOut = allPairs ? checkInteger('parameterRows', given.parameterRows) : 1;
    const draws = makesDraws ? checkDraws(buffers, rows) : undefined;
    const repeats = draws?.count ?? 1;
    checkPairedRows(fanOut, parts);
    for (const slot of slots) {
      const argument = given[slot.name];
      if (argument === undefined && slot.optional) continue;
      const count = slot.shared ? fanOut : slot.isInput ? rows : rows * fanOut * repeats;
      const span = spanOf(slot, argument as BufferArgument, count);
      if ((slot.shared || !slot.isInput) && bytesOf(span, fanOut) > maxSpanBytes) {
        throw new RangeError(
          `${slot.name} is too wide: ${fanOut} of its rows, at stride ${span.stride}, must fit in ${maxSpanBytes} bytes.`,
        );
      }
      // The inputs come first, so each output meets every argument that it could clash with.
      const other = slot.written && slots.find(({ key }) => spans[key]?.buffer === span.buffer);
      if (other) throw new TypeError(`${slot.name} shares its buffer with ${other.name}; each output needs its own.`);
      spans[slot.key] = span;
    }
    return { rows: rows * repeats, fanOut, draws };
  };
}
