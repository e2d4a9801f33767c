// Average marginal effects: differences of the model's means, with every row set to a level or moved by a small step.

import { scatter } from '../../util/scatter.js';
import { Layout } from '../arrow.js';
import type { Design, Terms, Values } from '../design/design.js';
import { holdLinear } from '../limits.js';
import { addTransposed, type Rows, times } from '../rows.js';
import { momentsAt } from '../solver/likelihood.js';
import { addMultiple, dot, indicesWhere, sumOf, takeRows } from '../vectors.js';
import type { Family, Focus } from './contrasts.js';
import type { Fitted } from './fitted.js';

/** The shares that one family's effects may take to work out. Beyond that they are averaged over fewer rows. */
const MOST_SHARES = 2 ** 24;
const FEWEST_ROWS = 200;

/** The product of the steps of an effect's numbers, each in units of its interquartile range. */
const STEP = 2 ** -22;
const WIDE_STEP = 0.25;

export interface Marginal {
  name: string;
  /** As in a `Support`. */
  group: number | undefined;
  /** One for each part. */
  estimates: Float64Array;
  /** What averaging over a sample of the rows adds. */
  samplingVariances: Float64Array;
  /** Each estimate's gradient in its own part's coefficients, one after another. */
  gradients: Float64Array;
  /** The same effect in a linear model of the shares. */
  linearContrast: Float64Array;
}

/** Rows to average over. */
interface Average {
  /** Places in the sample. */
  chosen: Int32Array;
  /** They add up to 1. */
  weights: Float64Array;
  /** Each row's part in the variance of sampling. */
  noise: Float64Array;
}

interface Scenario {
  mean: Float64Array;
  gradients: Float64Array;
  linearContrast: Float64Array;
}

/** Two settings of a number for every row, and the mean distance between them. */
interface Span {
  ends: [(value: number) => number, (value: number) => number];
  length: number;
  /** Whether the first is the value itself. */
  startsAtValue: boolean;
}

export class Marginals {
  private readonly fitted: Fitted;
  private readonly design: Design;
  private readonly sample: Rows;
  private readonly predictors: Values;
  private readonly variables: Values;

  constructor(fitted: Fitted) {
    this.fitted = fitted;
    this.design = fitted.design;
    this.sample = fitted.sample.rows;
    this.predictors = fitted.values.map((values) => takeRows(values, this.sample.places));
    this.variables = fitted.design.variablesOf(this.predictors);
  }

  async of(family: Family): Promise<Marginal[]> {
    const { foci, effects } = family;
    const { parts } = this.sample;
    const average = this.averageFor(family);
    const leading = foci.findIndex(({ variables }) => variables[0] === this.design.leading);
    const order = foci.filter(({ levels }) => !levels).length;
    const spans = foci.map((focus) => (focus.levels ? undefined : this.spanFor(focus, order)));
    const steps = spans.map((span) => span?.length ?? 1);
    const scenarioAt = this.scenariosOf(foci, spans, average, leading >= 0);
    const base = await scenarioAt(foci.map(() => 0));
    const marginals: Marginal[] = [];
    for (const { name, levels } of effects) {
      const [changes, gradients, linearContrast] = Object.values(base).map(({ length }) => new Float64Array(length));
      // A difference in each focus in turn makes a sum over the corners of a cube, with alternating signs.
      for (let corner = 0; corner < 2 ** foci.length; corner++) {
        const settings = levels.map((level, i) => level * ((corner >> i) & 1));
        const factor = settings.reduce((product, setting, i) => product / (setting > 0 ? steps[i] : -steps[i]), 1);
        const scenario = corner === 0 ? base : await scenarioAt(settings);
        addMultiple(changes, factor, scenario.mean);
        addMultiple(gradients, factor, scenario.gradients);
        addMultiple(linearContrast, factor, scenario.linearContrast);
      }
      const [estimates, samplingVariances] = [new Float64Array(parts), new Float64Array(parts)];
      for (let row = 0, at = 0; at < changes.length; row++)
        for (let part = 0; part < parts; part++) estimates[part] += average.weights[row] * changes[at++];
      for (let row = 0, at = 0; at < changes.length; row++)
        for (let part = 0; part < parts; part++)
          samplingVariances[part] += average.noise[row] * (changes[at++] - estimates[part]) ** 2;
      const group = leading < 0 ? undefined : levels[leading] - 1;
      marginals.push({ name, group, estimates, samplingVariances, gradients, linearContrast });
    }
    return marginals;
  }

  /**
   * A slope is taken over a tiny step, unless the number separates some part. That part's mean is then a wall at the edge
   * of the data, whose steepness is arbitrary and would swamp every part's slope. So the step is wide, and stays in range.
   */
  private spanFor({ predictor, variables }: Focus, order: number): Span {
    const values = predictor === undefined ? this.variables[variables[0]] : this.predictors[predictor];
    const sorted = values.toSorted();
    const [least, greatest] = [sorted[0], sorted[sorted.length - 1]];
    const spread =
      sorted[Math.ceil(0.75 * (sorted.length - 1))] - sorted[Math.floor(0.25 * (sorted.length - 1))] ||
      greatest - least;
    if (!variables.some((variable) => this.fitted.separating.has(variable))) {
      // A power of 2 is added without rounding.
      const length =
        2 ** Math.round(Math.log2(Math.max(STEP ** (1 / order) * spread, 2 ** -50 * Math.max(-least, greatest))));
      return { ends: [(value) => value, (value) => value + length], length, startsAtValue: true };
    }
    const down = (value: number): number => Math.max(least, value - (WIDE_STEP / 2) * spread);
    const up = (value: number): number => Math.min(greatest, value + (WIDE_STEP / 2) * spread);
    const { weights } = this.sample;
    return {
      ends: [down, up],
      length:
        dot(
          weights,
          values.map((value) => up(value) - down(value)),
        ) / sumOf(weights),
      startsAtValue: false,
    };
  }

  /** Rows that differ only in the levels that the effects set are taken together. */
  private averageFor({ foci, effects }: Family): Average {
    const { length, parts, weights, inflation } = this.sample;
    const others = [...this.variables.keys()].filter(
      (i) => !foci.some(({ levels, variables }) => levels && variables[0] === i),
    );
    const hasPatterns = others.every((i) => this.design.levels[i]);
    const firstLike = new Map<string, number>();
    const [mass, noise] = [new Float64Array(length), new Float64Array(length)];
    for (let row = 0; row < length; row++) {
      const pattern = hasPatterns && `${others.map((i) => this.variables[i][row])}`;
      if (pattern !== false && !firstLike.has(pattern)) firstLike.set(pattern, row);
      const first = pattern === false ? row : (firstLike.get(pattern) as number);
      mass[first] += weights[row];
      noise[first] += weights[row] ** 2 * (1 - 1 / inflation[row]);
    }
    const most = effects.length > 1 ? Math.max(FEWEST_ROWS, MOST_SHARES / (effects.length * parts)) : Infinity;
    const [total, thins] = [sumOf(mass), (hasPatterns ? firstLike.size : length) > most];
    const chanceOf = (row: number): number => (thins ? Math.min(1, (most * mass[row]) / total) : 1);
    const chosen = indicesWhere(length, (row) => mass[row] > 0 && scatter(row) < chanceOf(row));
    const raised = Float64Array.from(chosen, (row) => mass[row] / chanceOf(row));
    const sum = sumOf(raised);
    return {
      chosen,
      weights: raised.map((weight) => weight / sum),
      noise: raised.map(
        (weight, i) => (noise[chosen[i]] / chanceOf(chosen[i]) + weight ** 2 * (1 - chanceOf(chosen[i]))) / sum ** 2,
      ),
    };
  }

  /** A setting is a factor's level, or the end of a number's span. */
  private scenariosOf(
    foci: Focus[],
    spans: (Span | undefined)[],
    { chosen, weights }: Average,
    isLocal: boolean,
  ): (settings: number[]) => Promise<Scenario> {
    const { design } = this;
    const { problem, coefficients, limits } = this.fitted;
    const { parts, layout } = this.sample;
    const isWhole = chosen.length === this.sample.length;
    const [predictors, variables] = [this.predictors, this.variables].map((all) =>
      isWhole ? all : all.map((values) => takeRows(values, chosen)),
    );
    const oneGroup = {
      layout: new Layout(1, layout.local, layout.width - layout.local),
      groups: new Int32Array(chosen.length),
    };
    const termsAt = (settings: number[]): Terms => {
      const moved = (all: Values, placeOf: (focus: Focus) => number | undefined): Values =>
        all.map((values, place) => {
          const i = foci.findIndex((focus) => placeOf(focus) === place);
          return i < 0 ? values : values.map(spans[i]?.ends[settings[i]] ?? (() => settings[i]));
        });
      const movesPredictor = foci.some(({ predictor }) => predictor !== undefined);
      const before = movesPredictor ? design.variablesOf(moved(predictors, ({ predictor }) => predictor)) : variables;
      return design.termsOf(
        moved(before, (focus) => (focus.predictor === undefined ? focus.variables[0] : undefined)),
        chosen.length,
      );
    };
    return async (settings) => {
      const isAsFitted = isWhole && spans.every((span, i) => span?.startsAtValue && settings[i] === 0);
      const terms = isAsFitted ? this.sample : termsAt(settings);
      const linear = isAsFitted ? undefined : times(terms, coefficients);
      // As in a prediction, a level is not followed to a pole with numbers that it never had.
      if (linear) holdLinear(problem.link, limits, linear, new Uint8Array(chosen.length));
      const { mean, slope } = linear ? await momentsAt(problem, parts, linear) : this.fitted.sample.moments;
      const summed = isLocal ? { ...terms, ...oneGroup } : terms;
      const weighted = new Float64Array(slope.length);
      for (let row = 0, at = 0; row < weights.length; row++)
        for (const end = at + parts; at < end; at++) weighted[at] = weights[row] * slope[at];
      return {
        mean,
        gradients: addTransposed(summed, weighted, new Float64Array(parts * summed.layout.size)),
        linearContrast: addTransposed(summed, weights, new Float64Array(summed.layout.size)),
      };
    };
  }
}
