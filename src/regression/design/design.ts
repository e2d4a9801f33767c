// From the values of predictors to rows of terms.
import { show } from '../../util/show.js';
import { Layout } from '../arrow.js';
import { ColumnError } from '../errors.js';
import type { Coding, Model, Predictor } from '../types.js';
import { basisOf } from './bases.js';
import { compile, parse } from './expression.js';
import { predictorsOf } from './formula.js';

const BLOCK_ROWS = 1024;

/** One array of numbers for each predictor, or for each variable. A level is its place, from 0 for the baseline. */
export type Values = Float64Array[];

/** Rows of standardised terms. Local terms are not centred, so that they stay 0 outside their group. */
export interface Terms {
  layout: Layout;
  length: number;
  /** Each row's level of the leading factor, less 1. The baseline's rows are in group 0, with local terms of 0. */
  groups: Int32Array;
  z: Float64Array;
}

/** One column of a variable: a level's indicator, or a function of its basis. */
interface Pick {
  variable: number;
  column: number;
}

export interface Term {
  name: string;
  /** The variables that it multiplies. */
  product: number[];
  /** Its place in the layout. */
  place: number;
}

type Shape = { predictors: Predictor[]; coding: Coding };

/** The levels of each variable that is categorical. */
export function levelsOf({ predictors, coding }: Shape): (string[] | undefined)[] {
  const byName = new Map(predictors.map(({ name, levels }) => [name, levels]));
  return coding.variables.map(({ name, expression }) => (expression === undefined ? byName.get(name) : undefined));
}

/** For each product and each of its variables, the first column and the number of them. */
function columnRanges(shape: Shape): { first: number; count: number }[][] {
  const { variables, products } = shape.coding;
  const levels = levelsOf(shape);
  const present = new Set(['', ...products.map(String)]);
  return products.map((product) =>
    product.map((variable) => {
      const { polynomial, knots } = variables[variable];
      if (!levels[variable]) return { first: 0, count: polynomial?.degree ?? (knots ? knots.length - 1 : 1) };
      // As in R, the baseline has a column too unless the product without this factor stands in for it.
      const first = Number(present.has(`${product.filter((other) => other !== variable)}`));
      return { first, count: levels[variable].length - first };
    }),
  );
}

/** The number of terms with the intercept, which is cheap to know before they are listed. */
export function countTerms(shape: Shape): number {
  return columnRanges(shape).reduce((sum, ranges) => sum + ranges.reduce((size, { count }) => size * count, 1), 1);
}

export class Design {
  readonly predictors: Predictor[];
  readonly coding: Coding;
  readonly levels: (string[] | undefined)[];
  /** The categorical variable with the most levels, or −1. */
  readonly leading: number;
  readonly layout: Layout;
  /** In the order that users see, from the intercept. */
  readonly terms: Term[];
  /** By place in the layout. */
  readonly centres: Float64Array;
  readonly scales: Float64Array;
  /** What each slot multiplies, apart from the leading factor's indicator in a local one. */
  private readonly slots: Pick[][];
  private readonly bases: ReturnType<typeof basisOf>[];

  constructor(shape: Shape) {
    this.predictors = shape.predictors;
    this.coding = shape.coding;
    this.levels = levelsOf(shape);
    this.bases = shape.coding.variables.map(basisOf);
    const counts = this.levels.map((levels) => levels?.length ?? 0);
    this.leading = counts.some(Boolean) ? counts.indexOf(Math.max(...counts)) : -1;

    const columns = columnRanges(shape).flatMap((ranges, i) =>
      shape.coding.products[i].reduce<Pick[][]>(
        (earlier, variable, k) =>
          Array.from({ length: ranges[k].count }).flatMap((_, step) =>
            earlier.map((picks) => [...picks, { variable, column: ranges[k].first + step }]),
          ),
        [[]],
      ),
    );
    const levelOf = (picks: Pick[]): number => picks.find(({ variable }) => variable === this.leading)?.column ?? 0;
    const local = columns
      .filter((picks) => levelOf(picks) === 1)
      .map((picks) => picks.filter(({ variable }) => variable !== this.leading));
    const shared = [[], ...columns.filter((picks) => levelOf(picks) === 0)];
    this.slots = [...local, ...shared];
    this.layout = new Layout(this.leading < 0 ? 0 : counts[this.leading] - 1, local.length, shared.length);

    // Every level meets its local terms in the same order.
    const filled = new Int32Array(this.layout.groups + 1);
    this.terms = [[], ...columns].map((picks) => {
      const level = levelOf(picks);
      const place = (level === 0 ? this.layout.intercept : (level - 1) * local.length) + filled[level]++;
      return { name: this.nameOf(picks), product: picks.map(({ variable }) => variable), place };
    });
    this.centres = new Float64Array(this.layout.size);
    this.scales = new Float64Array(this.layout.size);
    for (const [i, { place }] of this.terms.entries()) {
      this.centres[place] = shape.coding.centres[i - 1] ?? 0;
      this.scales[place] = shape.coding.scales[i - 1] ?? 1;
    }
  }

  /** The variables' values. `rowAt` gives a row's number for a message. */
  variablesOf(predictors: Values, rowAt: (row: number) => number = (row) => row): Values {
    const valuesOf = (name: string): Float64Array => predictors[this.predictors.findIndex((own) => own.name === name)];
    return this.coding.variables.map((variable) => {
      if (variable.expression === undefined) return valuesOf(variable.name);
      const valueAt = compile(parse(variable.expression), valuesOf);
      const [name] = predictorsOf(variable);
      return valuesOf(name).map((given, row) => {
        const value = valueAt(row);
        if (Number.isFinite(value)) return value;
        throw new ColumnError(name, rowAt(row), `is ${given}, for which ${show(variable.name)} is ${value}`);
      });
    });
  }

  termsOf(variables: Values, length: number): Terms {
    const { layout, centres, scales } = this;
    const { width, local } = layout;
    const [z, groups, column] = [
      new Float64Array(length * width),
      new Int32Array(length),
      new Float64Array(BLOCK_ROWS),
    ];
    const leading = variables[this.leading];
    for (let row = 0; leading && row < length; row++) groups[row] = Math.max(0, leading[row] - 1);
    for (let first = 0; first < length; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, length - first);
      for (const [slot, picks] of this.slots.entries()) {
        column.fill(1, 0, count);
        for (const pick of picks) this.multiply(column, pick, variables[pick.variable].subarray(first, first + count));
        const [centre, scale] = [centres[slot + layout.offset], scales[slot + layout.offset]];
        for (let i = 0, row = first; i < count; i++, row++) {
          if (slot >= local) z[row * width + slot] = (column[i] - centre) / scale;
          else if (leading[row] > 0) z[row * width + slot] = column[i] / scales[groups[row] * local + slot];
        }
      }
    }
    return { layout, length, groups, z };
  }

  /** A model's coefficients by part and then by place, for `termsOf`'s rows. */
  coefficientsOf({ parts, standardisedCoefficients }: Model): Float64Array {
    const { size } = this.layout;
    const coefficients = new Float64Array(parts.length * size);
    for (const [i, { place }] of this.terms.entries())
      for (let part = 0; part < parts.length; part++)
        coefficients[part * size + place] = standardisedCoefficients[i][part];
    return this.withLocalCentres(coefficients, -1);
  }

  /** The inverse of `coefficientsOf`. */
  standardised(coefficients: Float64Array): number[][] {
    const { size } = this.layout;
    const centred = this.withLocalCentres(coefficients.slice(), 1);
    return this.terms.map(({ place }) =>
      Array.from({ length: centred.length / size }, (_, part) => centred[part * size + place]),
    );
  }

  private withLocalCentres(coefficients: Float64Array, sign: number): Float64Array {
    const { size, intercept } = this.layout;
    for (let start = 0; start < coefficients.length; start += size)
      for (let place = 0; place < intercept; place++)
        coefficients[start + intercept] +=
          (sign * coefficients[start + place] * this.centres[place]) / this.scales[place];
    return coefficients;
  }

  private multiply(products: Float64Array, { variable, column }: Pick, values: Float64Array): void {
    const basis = this.bases[variable]?.[column];
    if (this.levels[variable]) for (let i = 0; i < values.length; i++) products[i] *= Number(values[i] === column);
    else if (basis) for (let i = 0; i < values.length; i++) products[i] *= basis(values[i]);
    else for (let i = 0; i < values.length; i++) products[i] *= values[i];
  }

  private nameOf(picks: Pick[]): string {
    const names = picks.map(({ variable, column }) => {
      const [{ name }, levels] = [this.coding.variables[variable], this.levels[variable]];
      return levels ? `${name}=${levels[column]}` : this.bases[variable] ? `${name}${column + 1}` : name;
    });
    return names.join(':') || 'intercept';
  }
}
