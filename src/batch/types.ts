/** Flat, row-major numbers. */
export type NumberArray = Float32Array | Float64Array | ArrayLike<number>;
export type FloatArray = Float32Array | Float64Array;

export type Precision = 'float32' | 'float64';

/** An array that the library made. Its memory is never shared, so `Blob` and `writeBuffer` take it. */
export type ResultArray<Values extends FloatArray> = Values extends Float32Array
  ? ReturnType<Float32Array['slice']>
  : ReturnType<Float64Array['slice']>;

export type ParameterName = 'eta' | 'lambda';

/** Rows of parameters, each of which is one distribution. */
export type Distributions = {
  /** K, the number of parts in a row: 2 to 65,536. */
  parts: number;
} & (
  | {
      /** K logits a row, with any offset. `-Infinity` marks an absent part. */
      eta: NumberArray;
      lambda?: undefined;
    }
  | {
      /** K weights a row, of any scale. 0 marks an absent part. */
      lambda: NumberArray;
      eta?: undefined;
    }
);

export interface Progress {
  /** Rows finished so far. */
  done: number;
  /** Rows in the batch; undefined in a stream. */
  total: number | undefined;
}

export interface CallOptions {
  /** `'throw'` (the default) fails at the first invalid row; `'nan'` makes its results NaN. */
  onInvalid?: 'throw' | 'nan' | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface CloseOption {
  /** Divide each row of shares by its sum, whatever that is. Without it the sum must be within 0.0125 of 1. */
  close?: boolean | undefined;
}

/** The options of a method that returns one array. */
export interface MethodOptions<Values extends FloatArray = FloatArray> extends CallOptions {
  /** An array to write the result into, instead of a new one. */
  into?: Values | undefined;
}

export interface DrawOptions {
  /** Draws for each row. The default is 1. */
  count?: number | undefined;
  /** A whole number from 0 to 2⁵³ − 1. The default is a random one. */
  seed?: number | undefined;
  /** The place of the batch's first row in a longer one, whose draws it then gets. The default is 0. */
  firstRow?: number | undefined;
}
