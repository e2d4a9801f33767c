/** A fault in a table or in what was asked of it. The message names the place and the cause. */
export class TableError extends Error {
  override readonly name = 'TableError';
  /** The message without its remedy. */
  readonly problem: string;
  /** What to do, in the terms of the command line. */
  readonly remedy: string | undefined;

  constructor(problem: string, remedy?: string) {
    super(remedy ? `${problem} ${remedy}` : problem);
    this.problem = problem;
    this.remedy = remedy;
  }
}
