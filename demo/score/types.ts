import type { PlottedShares } from 'continuous-categorical/plot';
import type { Fit, Link } from 'continuous-categorical/regression';
import type { OpenOptions, Shape } from 'continuous-categorical/table';

export interface Source {
  /** They are read as one table. */
  files: File[];
  /** More columns for the same samples, matched by name. */
  metadata: File | undefined;
  /** The column of those names, if it is not to be guessed. */
  key: string | undefined;
  options: Shape & Pick<OpenOptions, 'transpose' | 'decimal' | 'sheet' | 'header' | 'encoding' | 'keepTotals'>;
}

/** Columns are given by their indices. */
export interface Choice {
  parts: number[];
  predictors: number[];
  /** Those numeric predictors that are codes for categories. */
  categorical: number[];
  cluster: number | undefined;
  link: Link;
  /** It takes the place of `predictors`. */
  formula: string | undefined;
  top: number | undefined;
  ridge: number | undefined;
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
  /** Why there are no likely parts. It often names the reading option that the file needs. */
  doubts: string[];
}

export interface UnusualRow {
  /** Its line in the file, and its label. */
  name: string;
  score: number;
  p: number;
  /** The part that is most out of line, with its shares. */
  part: string;
  observed: number;
  expected: number;
}

export const DOWNLOADS = ['scores', 'effects', 'coefficients', 'model'] as const;

export interface Scores {
  fit: Pick<
    Fit,
    | 'parts'
    | 'predictors'
    | 'link'
    | 'rows'
    | 'clusters'
    | 'effects'
    | 'tests'
    | 'spread'
    | 'reference'
    | 'coefficients'
  >;
  plotted: PlottedShares;
  unusual: UnusualRow[];
  /** The place and the cause of each row that was left out. */
  badRows: string[];
  notes: string[];
  downloads: Record<(typeof DOWNLOADS)[number], Blob>;
}
