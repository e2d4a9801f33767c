import type { Coefficient } from 'continuous-categorical/regression';
import type { OpenOptions } from 'continuous-categorical/table';

export interface Source {
  file: File;
  /** More columns for the same samples, matched by name. */
  metadata: File | undefined;
  options: Pick<OpenOptions, 'transpose' | 'decimal' | 'sheet' | 'header' | 'encoding' | 'keepTotals'>;
}

/** Columns by their indices. */
export interface Choice {
  parts: number[];
  predictors: number[];
  /** Those numeric predictors that are codes for categories. */
  categorical: number[];
  ridge: number;
  skipInvalid: boolean;
}

/** Without a choice, the table is only looked at. */
export interface ScoreRequest {
  source: Source;
  choice?: Choice;
}

export interface Outline {
  names: string[];
  possibleParts: number[];
  /** Empty if the table leaves it in doubt. */
  likelyParts: number[];
  /** The first cells of the first rows. */
  corner: string[][];
  notes: string[];
}

export interface UnlikelyRow {
  /** In the file, from 1. */
  line: number;
  label: string;
  logLikelihood: number;
  /** The part whose share is furthest from its fitted one. */
  part: string;
  observed: number;
  fitted: number;
}

/** Shares of the largest parts, largest first, for rows spread evenly over the table. */
export interface PlottedRows {
  parts: string[];
  observed: number[][];
  fitted: number[][];
}

export interface Scores {
  rows: number;
  parts: number;
  logLikelihood: number;
  /** The root mean square of the residuals, each over the model's standard deviation. */
  relativeSpread: number;
  reference: string;
  coefficients: Coefficient[];
  /** The column that names the rows, if there is one. */
  labelName: string | undefined;
  leastLikely: UnlikelyRow[];
  plotted: PlottedRows;
  notes: string[];
  csv: Blob;
  model: string;
}
