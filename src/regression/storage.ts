import { show } from '../util/show.js';
import { termsOf } from './design.js';
import { checkPartNames } from './prepare.js';
import type { Model, Predictor } from './types.js';

const FORMAT = 'continuous-categorical/linear-model';

/** Every later release must open each version, and test/fixtures has a file of each. */
const VERSION = 1;

/** The model as JSON, from which `loadModel` gives the very same predictions. */
export function saveModel({ parts, predictors, standardisedCoefficients, reading }: Model): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, parts, predictors, standardisedCoefficients, reading }, null, 2)}\n`;
}

function expect(holds: boolean, field: string, expected: string): void {
  if (!holds) throw new TypeError(`The model is damaged: ${field} must be ${expected}.`);
}

function isListOf(list: unknown, length: number | undefined, isItem: (item: never) => boolean): boolean {
  return Array.isArray(list) && list.length === (length ?? list.length) && (list as never[]).every(isItem);
}

function checkPredictor(predictor: Predictor, i: number): void {
  const field = `predictors[${i}]`;
  expect(typeof predictor?.name === 'string', `${field}.name`, 'text');
  const { levels, centres, scales } = predictor;
  const distinct = (): boolean => new Set(levels).size === levels?.length && levels.length > 1;
  expect(
    levels === undefined || (isListOf(levels, undefined, (level) => typeof level === 'string') && distinct()),
    `${field}.levels`,
    'two or more different names',
  );
  const terms = levels ? levels.length - 1 : 1;
  expect(isListOf(centres, terms, Number.isFinite), `${field}.centres`, `${terms} numbers`);
  expect(
    isListOf(scales, terms, (scale) => Number.isFinite(scale) && scale > 0),
    `${field}.scales`,
    `${terms} numbers above 0`,
  );
}

/** Opens what `saveModel` wrote. */
export function loadModel(json: string): Model {
  if (typeof json !== 'string')
    throw new TypeError(`loadModel needs the text that saveModel wrote; got ${show(json)}.`);
  let saved: Model & { format: unknown; version: unknown };
  try {
    saved = JSON.parse(json);
  } catch (cause) {
    throw new TypeError(`The model is not JSON: ${(cause as Error).message}.`, { cause });
  }
  if (saved?.format !== FORMAT) throw new TypeError(`This is not a saved model: its format is not ${show(FORMAT)}.`);
  if (saved.version !== VERSION)
    throw new RangeError(
      `The model has format version ${show(saved.version)}, and this release reads ${VERSION}. Update continuous-categorical.`,
    );
  const { parts, predictors, standardisedCoefficients } = saved;
  checkPartNames(parts);
  expect(Array.isArray(predictors), 'predictors', 'a list');
  predictors.forEach(checkPredictor);
  const terms = termsOf(predictors).length;
  expect(
    isListOf(standardisedCoefficients, terms, (row) => isListOf(row, parts.length, Number.isFinite)),
    'standardisedCoefficients',
    `${terms} rows of ${parts.length} numbers`,
  );
  return {
    parts,
    predictors,
    standardisedCoefficients,
    ...(saved.reading !== undefined && { reading: saved.reading }),
  };
}
