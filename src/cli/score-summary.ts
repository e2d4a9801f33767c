import type { AdapterSummary } from '../index.js';
import { type Rows, rowNamer, type Table } from '../table/index.js';
import { counted } from '../util/wording.js';
import { describeAdapter, FLOAT32_DIGITS } from './engines.js';

const LEAST_LIKELY = 5;
const FLOAT64_DIGITS = 12;

export class ScoreSummary {
  private readonly nameOf: (rows: Rows, row: number) => string;
  private readonly least: { score: number; name: string }[] = [];
  private rows = 0;
  private total = 0;
  private impossible = 0;

  constructor(table: Table, parts: readonly number[]) {
    this.nameOf = rowNamer(table, parts);
  }

  readonly add = (rows: Rows, scores: Float64Array): void => {
    let sum = 0;
    let bar = this.least[LEAST_LIKELY - 1]?.score ?? Infinity;
    for (let i = 0; i < scores.length; i++) {
      sum += scores[i];
      if (scores[i] === -Infinity) this.impossible++;
      if (scores[i] >= bar) continue;
      this.least.push({ score: scores[i], name: this.nameOf(rows, i) });
      this.least.sort((a, b) => a.score - b.score || 0).splice(LEAST_LIKELY);
      bar = this.least[LEAST_LIKELY - 1]?.score ?? Infinity;
    }
    this.rows += scores.length;
    this.total += sum;
  };

  describe(adapter: AdapterSummary | undefined): string {
    const { rows, total, impossible, least } = this;
    const figure = (value: number): number => Number(value.toPrecision(adapter ? FLOAT32_DIGITS : FLOAT64_DIGITS));
    const scores = least.map(({ score }) => score.toPrecision(6));
    const width = Math.max(...scores.map((score) => score.length));
    return [
      `Scored ${counted(rows, 'row')} (${describeAdapter(adapter)}), each closed to sum to 1.`,
      `Total log-likelihood: ${figure(total)}`,
      ...(rows > 0 ? [`Mean log-likelihood: ${figure(total / rows)}`] : []),
      ...(impossible > 0
        ? [`${counted(impossible, 'row')} had a share in a part whose weight is 0, which is impossible.`]
        : []),
      ...(rows > 1 ? ['Least likely:', ...least.map(({ name }, i) => `  ${scores[i].padStart(width)}  ${name}`)] : []),
    ].join('\n');
  }
}
