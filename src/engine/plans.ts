import { checkParts } from '../batch/checks.js';
import type { Role } from '../batch/job.js';
import { checkCovarianceSize, checkOutputs, needsX, OUTPUT_NAMES } from '../batch/outputs.js';
import type { KernelPlan } from '../gpu/kernel.js';
import type { KernelOptions } from '../gpu/types.js';
import { checkChoice, checkFlag, checkKeys } from '../util/checks.js';
import { DIVERGENCE, EVALUATE, INVERSE, MGF, type Operation, SAMPLE } from './operations.js';

/** The kernel for each of the engine's other methods: its operation, and the argument for each input but the parameters. */
const METHODS: Record<string, [Operation, Partial<Record<Role, string>>]> = {
  klDivergence: [DIVERGENCE, { q: 'q' }],
  logMgf: [MGF, { vector: 't' }],
  sample: [SAMPLE, {}],
  etaFromMean: [INVERSE, { x: 'mean' }],
};

export function checkAlone(method: string | undefined, outputs: string[]): void {
  if (method && outputs.length > 1)
    throw new TypeError(`${method} needs a kernel of its own; got the outputs ${outputs.join(', ')}.`);
}

/** Checks the options of `prepare`. */
export function planKernel(options: KernelOptions): KernelPlan {
  checkKeys('the options of prepare', options, ['parts', 'parameter', 'outputs', 'close', 'allPairs']);
  const parts = checkParts(options.parts);
  const outputs = checkOutputs(options.outputs, [...OUTPUT_NAMES, ...Object.keys(METHODS)]);
  const method = outputs.find((name) => name in METHODS);
  const [close, allPairs] = [checkFlag('close', options.close), checkFlag('allPairs', options.allPairs)];
  checkAlone(method, outputs);
  checkCovarianceSize(outputs, parts, 1);
  const [operation, others] = method
    ? METHODS[method]
    : [
        EVALUATE,
        {
          ...((allPairs || outputs.some(needsX)) && { x: 'x' }),
          ...(outputs.includes('covarianceProduct') && { vector: 'vector' }),
        },
      ];
  const takesParameters = operation !== INVERSE;
  if (method)
    checkKeys(`the options for ${method}`, options, ['parts', 'outputs', takesParameters ? 'parameter' : 'close']);
  const parameter = takesParameters ? checkChoice('parameter', options.parameter, ['eta', 'lambda']) : undefined;
  const names = { ...(parameter && { parameters: parameter }), ...others };
  const signature = {
    parts,
    parameter,
    inputs: Object.keys(names) as Role[],
    outputs,
    close,
    allPairs,
    narrowed: false,
  };
  return { operation, signature, names };
}
