import type { Fit } from 'continuous-categorical/regression';
import type { Rows } from 'continuous-categorical/table';
import type { PlottedRows, UnlikelyRow } from './types.js';

const LEAST_LIKELY = 10;
const PLOTTED_ROWS = 1500;
const PLOTTED_PARTS = 6;

export interface BlockScores {
  mean: ArrayLike<number>;
  logLikelihood: ArrayLike<number>;
  standardisedResiduals: Iterable<number>;
}

/** Keeps what the page shows of the scores, as they stream past. */
export class Tally {
  readonly leastLikely: UnlikelyRow[] = [];
  readonly plotted: PlottedRows;
  logLikelihood = 0;
  private readonly fit: Fit;
  private readonly labelColumn: number | undefined;
  private readonly plottedParts: number[];
  private scoredRows = 0;
  private squares = 0;

  constructor(fit: Fit, labelColumn: number | undefined) {
    this.fit = fit;
    this.labelColumn = labelColumn;
    this.plottedParts = [...fit.parts.keys()].sort((a, b) => fit.totals[b] - fit.totals[a]).slice(0, PLOTTED_PARTS);
    this.plotted = { parts: this.plottedParts.map((part) => fit.parts[part]), observed: [], fitted: [] };
  }

  get relativeSpread(): number {
    return Math.sqrt(this.squares / (this.scoredRows * this.fit.parts.length));
  }

  add(rows: Rows, { mean, logLikelihood, standardisedResiduals }: BlockScores): void {
    for (const residual of standardisedResiduals) if (Number.isFinite(residual)) this.squares += residual ** 2;
    const stride = Math.ceil(this.fit.rows / PLOTTED_ROWS);
    for (let i = 0; i < rows.length; i++) {
      this.logLikelihood += logLikelihood[i];
      if (this.scoredRows++ % stride === 0) {
        const { observed, fitted } = this.sharesOf(rows, mean, i);
        this.plotted.observed.push(this.plottedParts.map((part) => observed[part]));
        this.plotted.fitted.push(this.plottedParts.map((part) => fitted[part]));
      }
      if (logLikelihood[i] < (this.leastLikely[LEAST_LIKELY - 1]?.logLikelihood ?? Infinity)) {
        const inBlock = rows.indices?.[i] ?? i;
        const label = this.labelColumn === undefined ? '' : String(rows.block.columns[this.labelColumn][inBlock] ?? '');
        const miss = this.largestMiss(this.sharesOf(rows, mean, i));
        this.leastLikely.push({ line: rows.block.lines[inBlock], label, logLikelihood: logLikelihood[i], ...miss });
        this.leastLikely.sort((a, b) => a.logLikelihood - b.logLikelihood).splice(LEAST_LIKELY);
      }
    }
  }

  private sharesOf({ x }: Rows, mean: ArrayLike<number>, row: number): Shares {
    const start = row * this.fit.parts.length;
    const amounts = this.fit.parts.map((_, part) => x[start + part]);
    const sum = amounts.reduce((a, b) => a + b);
    return { observed: amounts.map((amount) => amount / sum), fitted: amounts.map((_, part) => mean[start + part]) };
  }

  private largestMiss({ observed, fitted }: Shares): Pick<UnlikelyRow, 'part' | 'observed' | 'fitted'> {
    const misses = observed.map((share, part) => Math.abs(share - fitted[part]));
    const part = misses.reduce((worst, miss, other) => (miss > misses[worst] ? other : worst), 0);
    return { part: this.fit.parts[part], observed: observed[part], fitted: fitted[part] };
  }
}

type Shares = Record<'observed' | 'fitted', number[]>;
