import { continuousBernoulli, prepareLinear, prepareMaximumLikelihood } from '../../dist/index.js';
import { readFloats, storageBuffer, submit } from '../../harness/gpu.js';
import { onSharedDevice } from './support.js';

const FILLER = 0xab;

function prepareOn(engine, { outputs, ...options }) {
  if (outputs.includes('eta')) return prepareMaximumLikelihood(engine, options);
  if (options.terms) return prepareLinear(engine, { outputs, ...options });
  return (options.parts ? engine : continuousBernoulli(engine)).prepare({ outputs, ...options });
}

/** Where each value goes, counted in values: after `margin` of them, and with that many between two rows or planes. */
function arrangement({ rows, width }, { format, planar } = {}, margin = 0) {
  const size = format === 'f16' ? 2 : 4;
  const step = (planar ? rows : width) + margin;
  const placeOf = (at) =>
    margin + (planar ? (at % width) * step + Math.floor(at / width) : Math.floor(at / width) * step + (at % width));
  const bytes = new Uint8Array(Math.ceil(((placeOf(rows * width - 1) + 1 + margin) * size) / 4) * 4).fill(FILLER);
  const placement = margin > 0 ? { offset: margin * size, [planar ? 'partStride' : 'stride']: step * size } : {};
  return { inHalves: size === 2, size, placeOf, bytes, placement };
}

const viewOf = (inHalves, memory) => (inHalves ? new Float16Array(memory) : new Float32Array(memory));

async function runIn(device, kernel, { counts, inputs, outputs }, layouts, margin) {
  const [buffers, arrangements] = [{}, {}];
  for (const [name, shape] of Object.entries({ ...inputs, ...outputs })) {
    arrangements[name] = arrangement(shape, layouts[name], margin);
    const { inHalves, placeOf, bytes, placement } = arrangements[name];
    const view = viewOf(inHalves, bytes.buffer);
    shape.values?.forEach((value, at) => {
      view[placeOf(at)] = value;
    });
    buffers[name] = { buffer: storageBuffer(device, new Float32Array(bytes.buffer)), ...placement };
  }
  submit(device, (encoder) => kernel.encode(encoder, { ...counts, ...buffers }));
  const [results, spoilt] = [{}, []];
  for (const [name, { rows, width }] of Object.entries(outputs)) {
    const { inHalves, size, placeOf } = arrangements[name];
    const memory = (await readFloats(device, buffers[name].buffer)).buffer;
    const [view, bytes] = [viewOf(inHalves, memory), new Uint8Array(memory)];
    results[name] = new Float32Array(rows * width).map((_, at) => view[placeOf(at)]);
    for (let at = 0; at < rows * width; at++) bytes.fill(FILLER, size * placeOf(at), size * (placeOf(at) + 1));
    if (bytes.some((byte) => byte !== FILLER)) spoilt.push(name);
  }
  return { results, spoilt };
}

/**
 * Runs a kernel with its buffers in the options' layouts, packed and then with odd margins. `spoilt` names the outputs
 * beside which a byte has changed.
 */
export function runInLayouts(options, call, asHardware) {
  return onSharedDevice(async ({ device, engine }) => {
    const kernel = await prepareOn(engine, options);
    const layouts = options.layouts ?? {};
    return [await runIn(device, kernel, call, layouts, 0), await runIn(device, kernel, call, layouts, 3)];
  }, asHardware);
}

/** Whether the platform's own f16 array gives the same bits as its values do in float32. */
export function evaluateFloat16(values) {
  return onSharedDevice(async ({ engine }) => {
    const eta = Float16Array.from(values);
    const [half, single] = [eta, Float32Array.from(eta)].map((each) =>
      engine.evaluate({ parts: 3, eta: each }, ['mean']),
    );
    return [(await half).mean, (await single).mean];
  });
}
