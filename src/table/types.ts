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
  /** Set in a table of several files, where each block has its own file's notation. */
  isPerBlock?: boolean | undefined;
  /** What separates the cells of a text file. */
  delimiter?: string | undefined;
}

export interface Field {
  name: string;
  type: CellType;
  /** Of a timestamp: the digits of its fractions of a second, and its time zone if it has one. */
  clock?: { digits: 3 | 6 | 9; zone: string | undefined } | undefined;
  notation?: Notation | undefined;
  /** The lines on which a sheet shows the column's number as a percentage. */
  percentLines?: ReadonlySet<number> | undefined;
  /** Set on a part that the file lists only if it occurs: one of a long or transposed table, or a taxon. */
  isListedPart?: boolean | undefined;
  /** Set on a column that comes from the names of a file's folders. */
  isPartition?: boolean | undefined;
  /** Set on a column that pandas saved as its index. */
  isIndex?: boolean | undefined;
  /** Set on a column that was added from a second table. */
  isMetadata?: boolean | undefined;
  /** A part's taxonomy, if that is not in its name. */
  lineage?: string | undefined;
}

/** Consecutive rows, by column. */
export interface Block {
  length: number;
  columns: Cells[];
  /** Each row's line in the file, from 1. */
  lines: ArrayLike<number>;
  /** What is wrong with a row as a whole, by its index in the block. */
  faults?: Map<number, string> | undefined;
  /** In a table of several files, the index of each row's file. */
  files?: ArrayLike<number> | undefined;
  /** In a table of several files, how the block's own file writes numbers. */
  notation?: Notation | undefined;
  /** Set once parts have been added up: what was wrong with the cells that went into the sums. */
  partFaults?: Map<number, Fault> | undefined;
}

/** Why a row is invalid. It is put into words only if it is shown. */
export interface Fault {
  code: ErrorCode;
  describe(): { problem: string; remedy?: string | undefined };
}

/** The kinds of `TableError`. docs/tables.md says what mends each. */
export type ErrorCode =
  | 'damaged'
  | 'unsupported'
  | 'unavailable'
  | 'limit'
  | 'empty'
  | 'encoding'
  | 'header'
  | 'decimal'
  | 'sheet'
  | 'different-columns'
  | 'unknown-column'
  | 'column-name'
  | 'parts'
  | 'transpose'
  | 'long'
  | 'rank'
  | 'zero'
  | 'below-limit'
  | 'invalid-row'
  | 'malformed'
  | 'categorical'
  | 'key';

export type NoteCode =
  | 'encoding'
  | 'header'
  | 'sheet'
  | 'hidden-cells'
  | 'totals-left-out'
  | 'totals-read'
  | 'notes-left-out'
  | 'columns-left-out'
  | 'files'
  | 'long'
  | 'rank'
  | 'top'
  | 'parts'
  | 'absent-parts'
  | 'metadata'
  | 'renamed'
  | 'invalid-rows';

export interface NoteDetail {
  code: NoteCode;
  /** The note without its remedy. */
  text: string;
  /** What to do if the assumption is wrong, in the terms of the command line. */
  remedy: string | undefined;
}

/** The options that give a table its shape. */
export type Shape = {
  /** The columns of a table that has one row for each sample and part: the sample, the part and the value. */
  long?: string | undefined;
  /** Cells of parts that mean 0. `'blank'` stands for an empty one. */
  zero?: readonly string[] | undefined;
  /** A part's `<0.01` is read as this times 0.01. */
  belowLimit?: number | undefined;
  /** Parts that are named by lineage are taken at, or added up to, this rank. */
  rank?: string | undefined;
};

/** What a model remembers of its table, so that new rows are read alike. It is plain JSON. */
export type TableReading = Shape & {
  /** The parts that were added up as `other`. */
  other?: readonly string[] | undefined;
  /** The columns of numbers that were no parts. */
  unused?: readonly string[] | undefined;
};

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
  /** The same notes in the same order, each with its code. */
  noteDetails: NoteDetail[];
  /** The options that shaped the table. */
  shape: Shape;
  /** Whether rows and columns that look like totals are read as data. */
  keepsTotals: boolean;
  /** Where a row or cell is in the file, in words. */
  place(block: Block, row: number, column?: number): string;
}

export type Bytes = AsyncIterable<Uint8Array>;

export type TableSource = Blob | ArrayBuffer | Uint8Array | ReadableStream<Uint8Array> | Bytes;

/** One of several files. Folders such as `year=2020/` in its name give it further columns. */
export interface NamedSource {
  name: string;
  source: TableSource;
}

export interface ReadProgress {
  rows: number;
  /** The share of the file that has been read. Undefined for a stream. */
  fraction: number | undefined;
}

export interface OpenOptions extends Shape {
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
  /** A model's `reading`. It stands in for the options that are not given, as far as it fits the table. */
  reading?: unknown;
  /** Unpacks a gzipped file, in place of the reader's own code. */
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
  /** Is told the place and the cause of each row that is skipped or kept. The table's note names only the first few. */
  onInvalidRow?: ((problem: string) => void) | undefined;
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
