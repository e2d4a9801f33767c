import { evaluateLinear, prepareLinear } from '../../dist/index.js';
import { fit, predict } from '../../dist/regression/index.js';
import { readFloats, storageBuffer, submit } from '../../harness/gpu.js';
import { onOwnDevice } from './support.js';

export function linearOnGpu(...args) {
  return onOwnDevice(({ engine }) => evaluateLinear(engine, ...args));
}

export function encodeLinear({ parts, coefficients, predictors }) {
  return onOwnDevice(async ({ engine, device }) => {
    const terms = coefficients.length / parts;
    const rows = predictors.length / terms;
    const kernel = await prepareLinear(engine, { parts, terms, outputs: ['mean'] });
    const mean = storageBuffer(device, rows * parts);
    const inputs = { predictors: storageBuffer(device, predictors), coefficients: storageBuffer(device, coefficients) };
    submit(device, (encoder) => kernel.encode(encoder, { rows, ...inputs, mean }));
    return readFloats(device, mean);
  });
}

export function fitAndPredictOnGpu(data) {
  return onOwnDevice(async ({ engine, ledger }) => {
    const result = await fit(data, { engine, close: true });
    const buffersOfFit = ledger.created;
    return { result, buffersOfFit, ...(await predict(result, data, { engine, close: true })) };
  });
}
