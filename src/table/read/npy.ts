import { parse } from 'npyjs';
import { columnsOf, numberedBlock, rowsPerBlock } from '../blocks.js';
import { TableError } from '../errors.js';
import { checkColumns, MAX_ROW_LENGTH } from '../limits.js';
import type { Block, Cells, CellType } from '../types.js';
import { bytesAt, concatenated } from './byte-reader.js';
import { expectSound, type FileContent } from './format.js';
import type { Input } from './input.js';

const PREAMBLE_BYTES = 12;

const TYPES: Record<string, CellType> = {
  ...Object.fromEntries(['i1', 'u1', 'i2', 'u2', 'i4'].map((code) => [code, 'int32'])),
  ...{ u4: 'int64', i8: 'int64', u8: 'uint64', f2: 'float32', f4: 'float32', f8: 'float64' },
};

async function readHeader({ bytes }: Input): Promise<Uint8Array> {
  const preamble = new DataView(concatenated([await bytes.peek(PREAMBLE_BYTES)]).buffer);
  const length = preamble.getUint8(6) === 1 ? 10 + preamble.getUint16(8, true) : 12 + preamble.getUint32(8, true);
  if (length > MAX_ROW_LENGTH) throw new Error('its header is too long');
  const header = await bytes.peek(length);
  if (/'descr': '[<|][iuf][1248]'/.test(new TextDecoder().decode(header))) return header;
  throw new TableError('unsupported', 'the array does not hold plain little-endian numbers. Save array.astype(float).');
}

/** Reads a matrix, whose columns are called 1, 2 and so on. A vector is one row. */
export async function read(input: Input): Promise<FileContent> {
  const header = await readHeader(input);
  const parseWith = (data: Uint8Array): ReturnType<typeof parse> => parse(concatenated([header, data]).buffer);
  const { shape, dtype, fortranOrder } = parseWith(new Uint8Array());
  if (shape.length < 1 || shape.length > 2)
    throw new TableError('unsupported', `the array has ${shape.length} dimensions, and a table has 2.`);
  const [rows, width] = shape.length === 1 ? [1, shape[0]] : shape;
  checkColumns(width);
  const [size, step] = [Number(dtype[1]), rowsPerBlock(width)];
  const valuesOf = (data: Uint8Array): Cells => parseWith(data).data as unknown as Cells;
  const file = fortranOrder ? await input.seekable() : undefined;
  const fields = Array.from({ length: width }, (_, column) => ({ name: `${column + 1}`, type: TYPES[dtype] }));

  async function columnsFrom(first: number, length: number): Promise<Cells[]> {
    if (!file) {
      const values = valuesOf(await input.bytes.take(length * width * size)) as Float64Array;
      return columnsOf(values, width, values.constructor as Float64ArrayConstructor);
    }
    const starts = fields.map((_, column) => header.length + (column * rows + first) * size);
    return Promise.all(starts.map(async (start) => valuesOf(await bytesAt(file, start, start + length * size))));
  }
  async function* blocks(): AsyncGenerator<Block> {
    if (!file) await input.bytes.take(header.length);
    for (let first = 0; first < rows; first += step) {
      const length = Math.min(step, rows - first);
      yield numberedBlock(await columnsFrom(first, length), length, first);
    }
    const isAtEnd = file ? file.size === header.length + rows * width * size : (await input.bytes.peek(1)).length === 0;
    expectSound(isAtEnd, 'it has more values than its header states');
  }
  return { fields, blocks: blocks(), rows };
}
