import { WORD_BYTES } from './flags.js';
import type { Layout } from './types.js';

/** Rows in a buffer. All but `values` are in bytes; a stride of 0 repeats one row. */
export interface Span {
  buffer: GPUBuffer;
  offset: number;
  stride: number;
  /** From one of a row's values to the next. */
  partStride: number;
  /** In a row. */
  values: number;
  valueBytes: number;
}

/** The rows of a span that one dispatch binds. */
export interface Region extends Span {
  rows: number;
}

export function valueBytesOf(layout: Layout | undefined): number {
  return layout?.format === 'f16' ? 2 : WORD_BYTES;
}

export function isDefaultLayout(layout: Layout | undefined): boolean {
  return layout?.format !== 'f16' && !layout?.planar;
}

/** Rows of so many f32, with nothing between them. */
export function packedSpan(buffer: GPUBuffer, values: number): Span {
  return { buffer, offset: 0, stride: values * WORD_BYTES, partStride: WORD_BYTES, values, valueBytes: WORD_BYTES };
}

export function regionOf(span: Span, first: number, rows: number): Region {
  const { buffer, offset, stride, partStride, values, valueBytes } = span;
  return { buffer, offset: offset + first * stride, stride, partStride, values, valueBytes, rows };
}

/** From the start of the first value to the end of the last. */
export function bytesOf({ stride, partStride, values, valueBytes }: Span, rows: number): number {
  return Math.max(0, rows - 1) * stride + (values - 1) * partStride + valueBytes;
}

/** A binding ends on a whole word. */
export function inWholeWords(bytes: number): number {
  return Math.ceil(bytes / WORD_BYTES) * WORD_BYTES;
}
