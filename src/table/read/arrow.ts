import type { DictionaryBatch, RecordBatch, Schema } from '@uwdata/flechette/dist/types/types.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { type Batch, CompressionType, type DataType, setCompressionCodec, Type } from '@uwdata/flechette/src/index.js';
import { decompressZstd } from 'hyparquet-compressors';
import { decompressFrame } from 'lz4js';
import { numberedBlock, rowsPerBlock } from '../blocks.js';
import { DAY_MS, dateText, decimalText, plainCell, timestampText, timeText } from '../exact-text.js';
import { checkColumns } from '../limits.js';
import { PackedText, TextPool } from '../packed-text.js';
import type { Stored } from '../stored.js';
import type { Block, Cell, Cells, Field } from '../types.js';
import { checkBatchBytes, fileMessages, streamMessages } from './arrow-messages.js';
import type { Input } from './input.js';
import type { Reading } from './reading.js';

const EXACT = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };
const STREAM_MARKER = 0xff;

interface ArrowField {
  field: Field;
  cellOf?: (value: never) => Cell;
}

function arrowField(name: string, type: DataType): ArrowField {
  const text: Field = { name, type: 'text' };
  switch (type.typeId) {
    case Type.Dictionary:
      return arrowField(name, type.dictionary);
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return { field: text };
    case Type.Bool:
      return { field: { name, type: 'boolean' } };
    case Type.Float:
      return { field: { name, type: type.precision === 2 ? 'float64' : 'float32' } };
    case Type.Int: {
      const bits = type.bitWidth + (type.signed ? 0 : 1);
      return { field: { name, type: bits <= 32 ? 'int32' : bits <= 64 ? 'int64' : 'uint64' } };
    }
    case Type.Decimal:
      return { field: text, cellOf: (value) => decimalText(BigInt(value), type.scale) };
    case Type.Date:
      return { field: { name, type: 'date' }, cellOf: (ms) => dateText(ms / DAY_MS) };
    case Type.Time:
      return { field: text, cellOf: (ticks) => timeText(BigInt(ticks), 3 * type.unit) };
    case Type.Timestamp: {
      const clock = { digits: (3 * type.unit || 3) as 3 | 6 | 9, zone: type.timezone || undefined };
      return {
        field: { name, type: 'timestamp', clock },
        cellOf: (ticks) => timestampText(ticks, 3 * type.unit, Boolean(clock.zone)),
      };
    }
    default:
      return { field: text, cellOf: plainCell };
  }
}

/** Feather files are compressed by default. */
function setCodec(type: 0 | 1, unpack: (packed: Uint8Array, into: Uint8Array) => unknown): void {
  const decode = (packed: Uint8Array, length: number): Uint8Array => {
    checkBatchBytes(length);
    const bytes = new Uint8Array(length);
    unpack(packed, bytes);
    return bytes;
  };
  setCompressionCodec(type, { decode } as Parameters<typeof setCompressionCodec>[1]);
}

function packedText({ values, offsets }: Batch<unknown>, start: number, end: number): PackedText {
  const own = new Int32Array(end - start + 1);
  const [first, last] = [Number(offsets[start]), Number(offsets[end])];
  for (let i = 0; i < own.length; i++) own[i] = Number(offsets[start + i]) - first;
  return PackedText.at(new TextPool((values as Uint8Array).subarray(first, last)), own);
}

function cellsOf(batch: Batch<unknown>, { cellOf }: ArrowField, start: number, end: number): Stored {
  const { typeId } = batch.type;
  if ((typeId === Type.Utf8 || typeId === Type.LargeUtf8) && !batch.nullCount) return packedText(batch, start, end);
  const cells = batch.slice(start, end) as Cells;
  return cellOf ? Array.from(cells, (value) => (value === null ? null : cellOf(value as never))) : cells;
}

/** Reads Arrow's file format, which is Feather version 2, and its stream format. */
export async function readArrow(input: Input): Promise<Reading> {
  setCodec(CompressionType.LZ4_FRAME, decompressFrame);
  setCodec(CompressionType.ZSTD, decompressZstd);
  const isStream = (await input.peek(1))[0] === STREAM_MARKER;
  const messages = isStream
    ? streamMessages(input.bytes)
    : fileMessages(await input.seekable(), (fraction) => input.reached(fraction));
  const schema: Schema = (await messages.next()).value;
  checkColumns(schema.fields.length);
  const columns = schema.fields.map(({ name, type }) => arrowField(name, type));
  async function* blocks(): AsyncGenerator<Block> {
    let dictionaries: DictionaryBatch[] = [];
    let before = 0;
    for await (const message of messages) {
      if ('isDelta' in message) {
        dictionaries = [...dictionaries.filter(({ id }) => message.isDelta || id !== message.id), message];
        continue;
      }
      const { children, numRows } = createTable(
        { schema, dictionaries, records: [message as RecordBatch], metadata: null },
        EXACT,
      );
      for (let start = 0; start < numRows; ) {
        const length = Math.min(rowsPerBlock(columns.length), numRows - start);
        yield numberedBlock(
          columns.map((column, i) => cellsOf(children[i].data[0], column, start, start + length)),
          length,
          before,
        );
        start += length;
        before += length;
      }
    }
  }
  return { fields: columns.map(({ field }) => field), blocks: blocks() };
}
