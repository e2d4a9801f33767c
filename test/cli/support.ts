import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluateSync } from '../../src/index.js';
import { contcat, cwd } from '../support/command.js';

export const MODEL = ['--parts', 'sand,silt,clay', '--lambda', '0.2,0.3,0.5'];
export const CLEAN = 'site,sand,silt,clay\nA,1200,30.5,0\nB,5,5,90\n';
export const scoresOf = (batch) =>
  evaluateSync({ parts: 3, ...batch }, ['logLikelihood'], { close: true }).logLikelihood;
export const SCORES = scoresOf({ lambda: [0.2, 0.3, 0.5], x: [1200, 30.5, 0, 5, 5, 90] });

export function score(contents, args = MODEL) {
  writeFileSync(join(cwd, 'in.csv'), contents);
  return contcat(['score', 'in.csv', '--backend', 'cpu', ...args]);
}
