import { checkChoice, checkFlag, checkInteger, checkKeys } from '../util/checks.js';
import { withContext } from './context.js';
import { crossValidate, foldsOf } from './cross-validation.js';
import { checkSolverOptions, estimate } from './estimate.js';
import { prepare } from './prepare.js';
import { summarise } from './summary.js';
import type { Data, Fit, FitOptions } from './types.js';

/** The coefficients' covariance takes time for the cube of their number. Up to the first of these it is worked out unasked. */
const FEW_COEFFICIENTS = 300;
const MAX_COVARIANCE_COEFFICIENTS = 4096;

const OPTIONS = [
  ...['close', 'engine', 'signal', 'formula', 'link', 'categorical', 'reference', 'baselines'],
  ...['ridge', 'frequencyWeights', 'folds', 'covariance', 'maxSteps'],
];

/** Fits a model of the mean composition, and works out its effects and tests. It rejects if it does not converge. */
export async function fit(data: Data, options: FitOptions = {}): Promise<Fit> {
  checkKeys('the options', options, OPTIONS);
  checkSolverOptions(options);
  const prepared = prepare(data, options);
  const reference = data.parts.indexOf(
    checkChoice('reference', options.reference ?? data.parts[data.parts.length - 1], data.parts),
  );
  const size = (data.parts.length - 1) * prepared.design.terms.length;
  const covariance = checkFlag('covariance', options.covariance ?? size <= FEW_COEFFICIENTS);
  if (covariance && size > MAX_COVARIANCE_COEFFICIENTS)
    throw new RangeError(
      `The model has ${size} coefficients, and their errors can be worked out for up to ${MAX_COVARIANCE_COEFFICIENTS}.`,
    );
  const folds = options.folds === undefined ? undefined : foldsOf(prepared, checkInteger('folds', options.folds, 2));
  return withContext(options.signal, async (context) => {
    const whole = await estimate(data.parts, prepared, options, context);
    const crossValidation = folds ? await crossValidate(data, prepared, folds, options, context) : null;
    if (data.reading !== undefined) whole.model.reading = data.reading;
    return summarise(prepared, whole, { reference, covariance, crossValidation });
  });
}
