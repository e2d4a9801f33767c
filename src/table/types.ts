/** Text files hold only strings. Dates, times, exact decimals and nested values are text in every format. */
export type Cell = string | number | bigint | boolean | null;

/** An array, or a typed array where the file has one. */
export type Cells = ArrayLike<Cell> & { slice(start?: number, end?: number): Cells };

export type DecimalMark = '.' | ',';

export type CellType = 'text' | 'boolean' | 'int32' | 'int64' | 'uint64' | 'float32' | 'float64' | 'date' | 'timestamp';

/** How one file writes numbers. Its columns share one, in which the mark is noted once a cell shows it. */
export interface Notation {
  mark: DecimalMark | undefined;
  /** Whether `1.200` is a fraction unless some cell says otherwise. */
  prefersPoints: boolean;
}

export interface Field {
  name: string;
  type: CellType;
  /** Of a timestamp: the digits of its fractions of a second, and its time zone if it has one. */
  clock?: { digits: 3 | 6 | 9; zone: string | undefined } | undefined;
  notation?: Notation | undefined;
  /** The lines on which a sheet shows the column's number as a percentage. */
  percentLines?: ReadonlySet<number> | undefined;
}

/** Consecutive rows, by column. */
export interface Block {
  length: number;
  columns: Cells[];
  /** Each row's line in the file, from 1. */
  lines: ArrayLike<number>;
  /** What is wrong with a row as a whole, by its index in the block. */
  faults?: Map<number, string> | undefined;
}

/** What can be written. */
export interface Content {
  fields: Field[];
  /** They can be read once. */
  blocks: AsyncIterable<Block> | Iterable<Block>;
}

export interface Table extends Content {
  /** The file's name, as messages give it. */
  name: string;
  /** The first of the blocks. */
  preview: Block;
  /** What was assumed or left out, in sentences. It grows as the blocks are read. */
  notes: string[];
  /** Where a row or cell is in the file, in words. */
  place(block: Block, row: number, column?: number): string;
}

/** The part of a Blob that is used. */
export interface Sliceable {
  size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

export type Bytes = AsyncIterable<Uint8Array>;

export type TableSource = Sliceable | ArrayBuffer | Uint8Array | ReadableStream<Uint8Array> | Bytes;

export interface ReadProgress {
  rows: number;
  /** The share of the file that has been read. Undefined for a stream. */
  fraction: number | undefined;
}

export interface OpenOptions {
  /** For messages. The default is a File's own name. The format is told from the content. */
  name?: string | undefined;
  /** Names that the header is expected to hold, which help to find it. */
  expect?: readonly string[] | undefined;
  /** The header's line, from 1, or `'none'`. */
  header?: number | 'none' | undefined;
  decimal?: DecimalMark | undefined;
  encoding?: string | undefined;
  /** A workbook's sheet, by name or from 1. */
  sheet?: string | undefined;
  /** The file has the parts as rows and the samples as columns. */
  transpose?: boolean | undefined;
  /** Read totals like any other row, without a note. */
  keepTotals?: boolean | undefined;
  /** Replaces the platform's DecompressionStream. */
  gunzip?: ((bytes: Bytes) => Bytes) | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: ReadProgress) => void) | undefined;
}

export interface PredictorColumn {
  column: number;
  /** The default is the column's. */
  name?: string | undefined;
  /** `'text'` refuses numbers and missing values, `'levels'` takes every cell as a level, and a list takes only its own. */
  kind: 'numbers' | 'text' | 'levels' | readonly string[];
}

/** The columns to read, by their indices, and what to do with a row where one of them is bad. */
export interface Selection {
  parts?: readonly number[] | undefined;
  lambda?: readonly number[] | undefined;
  eta?: readonly number[] | undefined;
  weights?: number | undefined;
  predictors?: readonly PredictorColumn[] | undefined;
  /** `'stop'` (the default) throws. `'skip'` leaves the row out, and `'keep'` also passes it through without results. */
  onInvalid?: 'stop' | 'skip' | 'keep' | undefined;
}

/** The valid rows of a block. Numbers are flat and row-major, and empty if they were not selected. */
export interface Rows {
  length: number;
  /** As they are in the file, not yet divided by their sum. */
  x: Float64Array;
  lambda: Float64Array;
  eta: Float64Array;
  weights: Float64Array;
  predictors: Record<string, Float64Array | string[]>;
  block: Block;
  /** Each row's index in the block. Undefined if all the block's rows are valid. */
  indices: number[] | undefined;
}

export type OutputFormat = 'csv' | 'tsv' | 'jsonl' | 'parquet' | 'arrow' | 'arrows';
