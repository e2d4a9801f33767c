import type { Content, NoteCode } from '../types.js';

/** What the reader of a format gives. */
export interface FileContent extends Content {
  /** If the file states how many it has. */
  rows?: number;
  /** Of a text file. */
  delimiter?: string;
}

/** Tells the user what was assumed or left out. */
export type Note = (code: NoteCode, text: string, remedy?: string) => void;

/** For what a sound file cannot break. The reader's caller names the file and the format. */
export function expectSound(holds: boolean, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}
