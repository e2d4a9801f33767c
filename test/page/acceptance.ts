import { drawStatistics } from '../../harness/draws.js';
import { onOwnDevice } from './support.js';

const ACCEPTANCE = 'cost <= allowance';

/** Draws from each row with a shader from which the test of acceptance has been cut. */
export function drawWithoutAcceptance(rows, count) {
  return onOwnDevice(async ({ device, engine }) => {
    const createShaderModule = device.createShaderModule.bind(device);
    device.createShaderModule = ({ code }) => createShaderModule({ code: code.replace(ACCEPTANCE, 'true') });
    const statistics = [];
    for (const eta of rows) {
      statistics.push(drawStatistics(eta, await engine.sample({ parts: eta.length, eta }, { count, seed: 2020 })));
    }
    return statistics;
  });
}
