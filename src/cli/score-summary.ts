import type { AdapterSummary } from '../index.js';
import type { Outliers } from '../regression/index.js';
import { type Rows, rowNamer, type Table } from '../table/index.js';
import { counted, quoted } from '../util/wording.js';
import { describeAdapter } from './engines.js';
import { aligned, figure } from './figures.js';
import { FLOAT32_DIGITS } from './precision.js';
import { MOST_UNUSUAL, type Results } from './results.js';

const FLOAT64_DIGITS = 12;

const percent = (share: number): string => `${figure(100 * share, 3)}%`;

export class ScoreSummary {
  private readonly nameOf: (rows: Rows, row: number) => string;
  private readonly partNames: readonly string[];
  private readonly unusual: { score: number; cells: string[] }[] = [];
  private rows = 0;
  private total = 0;
  private impossible = 0;

  constructor(table: Table, parts: readonly number[], partNames: readonly string[]) {
    this.nameOf = rowNamer(table, parts);
    this.partNames = partNames;
  }

  readonly add = (rows: Rows, { values: [logLikelihoods], outliers }: Results): void => {
    const { row, score, p, part, observed, expected } = outliers as Outliers;
    let sum = 0;
    let bar = this.unusual[MOST_UNUSUAL - 1]?.score ?? -1;
    for (let i = 0; i < rows.length; i++) {
      sum += logLikelihoods[i];
      if (logLikelihoods[i] === -Infinity) this.impossible++;
    }
    for (let i = 0; i < row.length; i++) {
      if (!(score[i] > bar)) continue;
      const cause = `${quoted(this.partNames[part[i]])} is ${percent(observed[i])}, expected ${percent(expected[i])}`;
      this.unusual.push({
        score: score[i],
        cells: [figure(score[i], 3), figure(p[i], 2), `${this.nameOf(rows, row[i])}: ${cause}`],
      });
      this.unusual.sort((a, b) => b.score - a.score || 0).splice(MOST_UNUSUAL);
      bar = this.unusual[MOST_UNUSUAL - 1]?.score ?? -1;
    }
    this.rows += rows.length;
    this.total += sum;
  };

  /** `yardstick` says what the rows were unusual against. */
  describe(adapter: AdapterSummary | undefined, yardstick: string): string {
    const { rows, total, impossible, unusual } = this;
    const rounded = (value: number): number => Number(value.toPrecision(adapter ? FLOAT32_DIGITS : FLOAT64_DIGITS));
    const lines = aligned([['score', 'p', ''], ...unusual.map(({ cells }) => cells)], [2]);
    return [
      `Scored ${counted(rows, 'row')} (${describeAdapter(adapter)}), each closed to sum to 1.`,
      `Total log-likelihood: ${rounded(total)}`,
      ...(rows > 0 ? [`Mean log-likelihood: ${rounded(total / rows)}`] : []),
      ...(impossible > 0
        ? [`${counted(impossible, 'row')} had a share in a part whose weight is 0, which is impossible.`]
        : []),
      ...(rows > 1 ? [`Most unusual, against ${yardstick}:`, ...lines] : []),
    ].join('\n');
  }
}
