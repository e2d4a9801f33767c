// Searches for the float32 quadrature rules, and writes them to the end of src/batch/rules-float32.ts.
import { readFileSync, writeFileSync } from 'node:fs';
import { FLOAT32_RULES, Float32Rule } from '../../src/batch/rules-float32.js';
import { LOG_Z_WEIGHT, layoutOf, ROUNDING, trialShift } from './model.js';
import { type Found, search } from './search.js';

const FILE = 'src/batch/rules-float32.ts';
const LIST = 'export const FLOAT32_RULES: Float32Rule[] = [\n';

function shortest(value: number, tolerance: number): number {
  let decimals = 0;
  while (Math.abs(Number(value.toFixed(decimals)) - value) > tolerance) decimals++;
  return Number(value.toFixed(decimals));
}

function fieldsOf(rule: Float32Rule, { constants, tolerances }: Found): Partial<Float32Rule> {
  const { head, perNode } = layoutOf(rule);
  const byNode = (entry: (at: number) => number): number[] =>
    Array.from({ length: rule.nodes }, (_, n) => entry(head + perNode * n));
  const column = (offset: number): number[] =>
    byNode((at) => shortest(constants[at + offset], tolerances[at + offset]));
  if (!rule.rigid) {
    const [nodeRe, skewedNodeRe, weightRe, skewedWeightRe, weightIm, skewedWeightIm] = [0, 1, 2, 3, 4, 5].map(column);
    const [rise, skewedRise] = constants;
    return { rise, skewedRise, nodeRe, skewedNodeRe, weightRe, skewedWeightRe, weightIm, skewedWeightIm };
  }
  const weights = (quarterTurns: number): number[] =>
    byNode((at) => {
      const [size, angle] = [Math.exp(constants[at]), constants[at + 3] - (quarterTurns * Math.PI) / 2];
      const value = size * (constants[at + 1] * Math.cos(angle) - constants[at + 2] * Math.sin(angle));
      return shortest(value, size * Math.min(tolerances[at + 1], tolerances[at + 2]));
    });
  return {
    trialShift: trialShift(rule),
    shift: constants[0],
    nodeRe: column(0),
    nodeIm: column(3),
    weightRe: weights(0),
    weightIm: weights(1),
  };
}

const entries = FLOAT32_RULES.map((rule) => {
  const found = search(rule);
  const [logZ, mean, rounding] = found.worst;
  const summary = `Without rounding, log Z is within ${(logZ / LOG_Z_WEIGHT).toExponential(1)} and a mean within ${mean.toExponential(1)}. The terms cancel ${(rounding / ROUNDING).toFixed(1)}-fold.`;
  console.log(`Up to ${rule.parts} parts: ${summary}`);
  const { parts, nodes, rigid } = rule;
  const lines = Object.entries({ ...new Float32Rule(), parts, nodes, rigid, ...fieldsOf(rule, found) }).map(
    ([name, value]) => `    ${name}: ${Array.isArray(value) ? `[${value.join(', ')}]` : value},\n`,
  );
  return `  // ${summary}\n  {\n${lines.join('')}  },\n`;
});
writeFileSync(FILE, `${readFileSync(FILE, 'utf8').split(LIST)[0]}${LIST}${entries.join('')}];\n`);
