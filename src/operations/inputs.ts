// The inputs that several operations have.
import type { InputDescription } from '../batch/description.js';
import { PARAMETER_FORMS, SHARES, WEIGHTS } from '../batch/fields.js';
import { type Input, inputFrom } from '../batch/job.js';
import type { Distributions } from '../batch/types.js';
import { checkKeys } from '../util/checks.js';

export const PARAMETERS: InputDescription = { role: 'parameters', forms: PARAMETER_FORMS, per: 'distribution' };
export const X: InputDescription = { role: 'x', forms: { x: SHARES } };
export const OPTIONAL_X: InputDescription = { role: 'x', forms: { x: SHARES }, optional: true };
export const ROW_WEIGHTS: InputDescription = {
  role: 'weights',
  forms: { weights: WEIGHTS },
  width: () => 1,
  per: 'result',
  optional: true,
};

const BATCH_KEYS = ['parts', 'eta', 'lambda', 'x', 'weights', 'vector', 'logPrior'];

/** Any batch of `evaluate` will do, so that one serves several methods. Only its parameters are read. */
export function distributionsOf(batch: Distributions, owner?: string): Input | undefined {
  checkKeys(owner ?? 'the batch', batch, BATCH_KEYS);
  return inputFrom(batch, PARAMETERS, owner);
}
