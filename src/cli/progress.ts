import type { SingleBar } from 'cli-progress';
import type { ReadProgress } from '../table/index.js';

/** A run that ends sooner shows no bar. */
const DELAY_MS = 700;
const STEPS = 1000;

/** A bar on standard error, if that is a terminal. */
export class Progress {
  private readonly start = performance.now();
  private bar: Promise<SingleBar> | undefined;
  private visible: boolean;

  /** It would garble rows that go to the same terminal. */
  constructor(writesStandardOutput: boolean) {
    this.visible = process.stderr.isTTY && !(writesStandardOutput && process.stdout.isTTY);
  }

  readonly update = ({ rows, fraction }: ReadProgress): void => {
    if (!this.visible || performance.now() - this.start < DELAY_MS) return;
    const state = [STEPS * (fraction ?? 0), { rows: rows.toLocaleString('en-US') }] as const;
    this.bar ??= import('cli-progress').then(({ default: { SingleBar } }) => {
      const format =
        fraction === undefined
          ? '{rows} rows, {duration_formatted}'
          : '[{bar}] {percentage}%, {rows} rows, {eta_formatted} left';
      // With line wrapping left alone, Ctrl-C leaves the terminal as it was.
      const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true, etaBuffer: 200, barsize: 30 });
      bar.start(STEPS, ...state);
      return bar;
    });
    this.bar.then((bar) => bar.update(...state));
  };

  async stop(): Promise<void> {
    this.visible = false;
    (await this.bar)?.stop();
  }
}
