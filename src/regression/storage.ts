import { show } from '../util/show.js';
import { countTerms, Design } from './design/design.js';
import { predictorsOf } from './design/formula.js';
import { LINKS } from './links.js';
import { checkPartNames } from './shares.js';
import type { Model, Predictor, Variable } from './types.js';

const FORMAT = 'continuous-categorical/linear-model';

/** Every later release must open each version, and test/fixtures has a file of each. */
const VERSION = 2;

const MAX_DEGREE = 10;

type Check = (value: never) => boolean;

interface Version1 {
  parts: string[];
  predictors: (Predictor & { centres: number[]; scales: number[] })[];
  standardisedCoefficients: number[][];
}

function fieldsOf({
  parts,
  link,
  predictors,
  coding,
  standardisedCoefficients,
  limits,
  meanErrors,
  outliers,
  reading,
}: Model): Model {
  const fields = { parts, link, reading, predictors, coding, standardisedCoefficients, limits, meanErrors, outliers };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as unknown as Model;
}

/** The model as JSON, with a line for each field. `loadModel` gives the very same predictions from it. */
export function saveModel(model: Model): string {
  const fields = Object.entries({ format: FORMAT, version: VERSION, ...fieldsOf(model) });
  return `{\n${fields.map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`).join(',\n')}\n}\n`;
}

function expect(holds: boolean, field: string, expected: string): void {
  if (!holds) throw new TypeError(`The model is damaged: ${field} must be ${expected}.`);
}

function isListOf(list: unknown, length: number | undefined, isItem: Check): boolean {
  return Array.isArray(list) && list.length === (length ?? list.length) && (list as never[]).every(isItem);
}

const isPositive = (value: number): boolean => Number.isFinite(value) && value > 0;
const isBelow =
  (count: number) =>
  (value: number): boolean =>
    Number.isInteger(value) && value >= 0 && value < count;
const isAscending = (values: number[]): boolean => values.every((value, i) => i === 0 || value > values[i - 1]);

function expectNumbers(list: unknown, length: number, field: string, arePositive = false): void {
  expect(
    isListOf(list, length, arePositive ? isPositive : Number.isFinite),
    field,
    `${length} numbers${arePositive ? ' above 0' : ''}`,
  );
}

function expectMatrix(matrix: unknown, rows: number, columns: number, field: string): void {
  expect(
    isListOf(matrix, rows, (row) => isListOf(row, columns, Number.isFinite)),
    field,
    `${rows} rows of ${columns} numbers`,
  );
}

function checkPredictors(predictors: Predictor[]): void {
  expect(Array.isArray(predictors), 'predictors', 'a list');
  for (const [i, predictor] of predictors.entries()) {
    expect(typeof predictor?.name === 'string', `predictors[${i}].name`, 'text');
    const { levels, date } = predictor;
    expect([undefined, true, 'day-first', 'month-first'].includes(date), `predictors[${i}].date`, 'true or an order');
    const areNames = isListOf(levels, undefined, (level) => typeof level === 'string');
    expect(
      levels === undefined || (areNames && levels.length > 1 && new Set(levels).size === levels.length),
      `predictors[${i}].levels`,
      'two or more different names',
    );
  }
}

function checkVariable(variable: Variable, field: string, predictors: Predictor[]): void {
  expect(
    typeof variable?.name === 'string' && typeof (variable.expression ?? '') === 'string',
    field,
    'a name, and perhaps an expression',
  );
  const { expression, polynomial, knots } = variable;
  const isRead = (name: string): boolean =>
    predictors.some((own) => own.name === name && (expression === undefined || !own.levels));
  const read = predictorsOf(variable);
  expect(read.length > 0 && read.every(isRead), field, 'made of the predictors');
  const isPolynomial =
    polynomial &&
    isBelow(MAX_DEGREE)(polynomial.degree - 1) &&
    Number.isFinite(polynomial.centre) &&
    isPositive(polynomial.scale);
  expect(polynomial === undefined || Boolean(isPolynomial), `${field}.polynomial`, 'a degree, a centre and a scale');
  expect(
    knots === undefined || (isListOf(knots, undefined, Number.isFinite) && knots.length > 1 && isAscending(knots)),
    `${field}.knots`,
    'two or more rising numbers',
  );
}

function checkCoding(model: Model): void {
  const { parts, predictors, coding, standardisedCoefficients } = model;
  expect(Array.isArray(coding?.variables), 'coding.variables', 'a list');
  for (const [i, variable] of coding.variables.entries()) checkVariable(variable, `coding.variables[${i}]`, predictors);
  const isProduct = (product: number[]): boolean =>
    isListOf(product, undefined, isBelow(coding.variables.length)) && product.length > 0 && isAscending(product);
  expect(isListOf(coding.products, undefined, isProduct), 'coding.products', 'lists of variables');
  const terms = countTerms(model);
  expectNumbers(coding.centres, terms - 1, 'coding.centres');
  expectNumbers(coding.scales, terms - 1, 'coding.scales', true);
  expectMatrix(standardisedCoefficients, terms, parts.length, 'standardisedCoefficients');
}

function checkLimits({ parts, predictors, limits }: Model): void {
  if (limits === undefined) return;
  const numeric = predictors.filter(({ levels }) => !levels).length;
  for (const field of ['least', 'greatest', 'means'] as const)
    expectNumbers(limits?.[field], numeric, `limits.${field}`);
  expectNumbers(limits.factor, numeric ** 2, 'limits.factor');
  expectNumbers(limits.ceilings, parts.length, 'limits.ceilings', true);
  expect(Number.isFinite(limits.distance), 'limits.distance', 'a number');
}

function checkMeanErrors(model: Model): void {
  const { parts, meanErrors } = model;
  if (meanErrors === undefined) return;
  const { size, width } = new Design(model).layout;
  expect(isListOf(meanErrors, parts.length, Boolean), 'meanErrors', 'a list with an entry for each part');
  for (const [i, { factor, meat, degreesOfFreedom, unitsPerWeight, floor }] of meanErrors.entries()) {
    expectMatrix([factor, meat], 2, size * width, `meanErrors[${i}].factor and meat`);
    expectNumbers(
      [degreesOfFreedom, unitsPerWeight, floor],
      3,
      `meanErrors[${i}].degreesOfFreedom, unitsPerWeight and floor`,
    );
  }
}

function checkOutliers({ parts, outliers }: Model): void {
  if (outliers === undefined) return;
  expectNumbers(outliers?.centres, parts.length, 'outliers.centres');
  for (const field of ['offsets', 'scales'] as const)
    expectNumbers(outliers[field], parts.length, `outliers.${field}`, true);
  expect(isPositive(outliers.precision), 'outliers.precision', 'a number above 0');
  for (const field of ['directions', 'corrections'] as const)
    expectMatrix(outliers[field], outliers.directions?.length ?? 0, parts.length, `outliers.${field}`);
  expectMatrix([outliers.scores, outliers.shares], 2, outliers.scores?.length || 1, 'outliers.scores and shares');
}

/** Version 1 had only sums of predictors, under the canonical link, and did not keep the edge of the data. */
function fromVersion1({ parts, predictors, standardisedCoefficients }: Version1): Model {
  for (const [i, { levels, centres, scales }] of predictors.entries()) {
    expectNumbers(centres, levels ? levels.length - 1 : 1, `predictors[${i}].centres`);
    expectNumbers(scales, centres.length, `predictors[${i}].scales`, true);
  }
  return {
    parts,
    link: 'canonical',
    predictors: predictors.map(({ name, levels }) => (levels ? { name, levels } : { name })),
    coding: {
      variables: predictors.map(({ name }) => ({ name })),
      products: predictors.map((_, i) => [i]),
      centres: predictors.flatMap(({ centres }) => centres),
      scales: predictors.flatMap(({ scales }) => scales),
    },
    standardisedCoefficients,
  };
}

/** Opens what `saveModel` wrote, in this release or an earlier one. */
export function loadModel(json: string): Model {
  if (typeof json !== 'string')
    throw new TypeError(`loadModel needs the text that saveModel wrote; got ${show(json)}.`);
  let saved: Model & Version1 & { format: unknown; version: unknown };
  try {
    saved = JSON.parse(json);
  } catch (cause) {
    throw new TypeError(`The model is not JSON: ${(cause as Error).message}.`, { cause });
  }
  if (saved?.format !== FORMAT) throw new TypeError(`This is not a saved model: its format is not ${show(FORMAT)}.`);
  if (saved.version !== 1 && saved.version !== VERSION)
    throw new RangeError(
      `The model has format version ${show(saved.version)}, and this release reads up to ${VERSION}. Update continuous-categorical.`,
    );
  checkPartNames(saved.parts);
  checkPredictors(saved.predictors);
  const model = saved.version === 1 ? fromVersion1(saved) : fieldsOf(saved);
  expect(LINKS.includes(model.link), 'link', LINKS.map(show).join(' or '));
  for (const check of [checkCoding, checkLimits, checkMeanErrors, checkOutliers]) check(model);
  return model;
}
