import type { Content, OpenOptions } from '../types.js';
import type { Input } from './input.js';

export interface Reading extends Content {
  /** If the file states how many it has. */
  rows?: number;
  prefersPoints?: boolean;
}

/** Tells the user what was assumed or left out. */
export type Note = (sentence: string) => void;

export interface Format {
  name: string;
  /** What a row is called in messages. */
  unit: 'line' | 'row';
  load(): Promise<(input: Input, options: OpenOptions, note: Note) => Promise<Reading>>;
}
