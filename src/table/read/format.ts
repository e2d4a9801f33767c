import { TableError } from '../errors.js';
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

const WASM_REMEDY = "Add 'wasm-unsafe-eval' to script-src in its Content-Security-Policy.";

/** The file is not to blame if its reader does not load. */
export function refuseUnloaded({ name, message }: Error, remedy?: string): never {
  throw name === 'CompileError'
    ? new TableError('unavailable', 'reading this format needs WebAssembly, which the page forbids.', WASM_REMEDY)
    : new TableError('unavailable', `the code that reads this format did not load (${message}).`, remedy);
}
