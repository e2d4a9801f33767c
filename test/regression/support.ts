import { resolve } from 'node:path';
import { createEngine } from '../../dist/index.js';
import { Random } from '../../harness/random.js';
import { simulate } from '../../harness/simulation.js';

export const cpu = await createEngine({ backend: 'cpu' });
export const SLOPES = [
  [2, -3, 0],
  [1.5, -1, 0],
  [0, 0, 0],
];

/** Three parts on two numeric predictors, the second with no effect, and a site with three levels and none. */
export async function sample(rows, seed = 1) {
  const data = await simulate(cpu, SLOPES, rows, seed);
  data.predictors.site = Array.from({ length: rows }, (_, row) => ['north', 'east', 'south'][row % 3]);
  return data;
}

/** The data with the part set to 0 in the rows that `where` picks. Fit them with close. */
export function zeroed(data, part, where) {
  const parts = data.parts.length;
  return { ...data, x: data.x.map((share, at) => (at % parts === part && where(Math.floor(at / parts)) ? 0 : share)) };
}

export function randomWeights(rows) {
  return new Random(rows).floats(rows, 0, 4).map(Math.floor);
}

export const fieldOf = ({ coefficients }, field) => coefficients.map((coefficient) => coefficient[field]);

/** The folder of outside data. Without one, the test reports that it was skipped. */
export function dataFolder(context) {
  if (!process.env.CC_DATA) context.skip('CC_DATA does not name the folder of outside data.');
  return resolve(process.env.CC_DATA);
}
