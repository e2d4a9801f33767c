import type { ErrorCode, NoteCode, Table } from './types.js';

/** A fault in a table or in what was asked of it. The message names the place and the cause. */
export class TableError extends Error {
  override readonly name = 'TableError';
  readonly code: ErrorCode;
  /** The message without its remedy. */
  readonly problem: string;
  /** What to do, in the terms of the command line. */
  readonly remedy: string | undefined;

  constructor(code: ErrorCode, problem: string, remedy?: string) {
    super(remedy ? `${problem} ${remedy}` : problem);
    this.code = code;
    this.problem = problem;
    this.remedy = remedy;
  }
}

export type Notes = Pick<Table, 'notes' | 'noteDetails'>;

/** Tells the user what was assumed or left out. */
export function addNote({ notes, noteDetails }: Notes, code: NoteCode, text: string, remedy?: string): void {
  notes.push(remedy ? `${text} ${remedy}` : text);
  noteDetails.push({ code, text, remedy });
}
