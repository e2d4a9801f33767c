// Searches for the GPU's quadrature rules, and writes them to shaders/lib/contour/rules.wgsl.
import { writeFileSync } from 'node:fs';
import { RULES, type Rule } from '../../../src/gpu/rules.js';
import { CENTRE, LEAST_SKEW, LOG_Z_WEIGHT, layoutOf, ROUNDING, SADDLE_TOLERANCE, trialShift } from './model.js';
import { type Found, search } from './search.js';

const HEADER = `// Written by \`npm run rules:float32\`. A rule is Z = Σ Re(weight × exp(z) / Π (z − eta)) over nodes z = centre + u, whose
// places and weights a search has chosen. A matrix has an entry for each node.
//
// A rigid rule's centre is RULE_SHIFT × Σw, with w taken at TRIAL_SHIFT, and its weights include exp(u). In the other rules
// each constant is a multiple of the integrand's width at the saddle, plus a SKEWED multiple of width × skew.
`;

function shortest(value: number, tolerance: number): number {
  let decimals = 0;
  while (Math.abs(Number(value.toFixed(decimals)) - value) > tolerance) decimals++;
  return Number(value.toFixed(decimals));
}

function declarations(rule: Rule, { constants, tolerances }: Found): Record<string, string | number> {
  const { head, perNode } = layoutOf(rule);
  const matrix = (entry: (at: number) => number): string =>
    `mat2x4(${Array.from({ length: 8 }, (_, n) => (n < rule.nodes ? entry(head + perNode * n) : 0)).join(', ')})`;
  const column = (offset: number): string => matrix((at) => shortest(constants[at + offset], tolerances[at + offset]));
  if (!rule.rigid) {
    const names = ['NODE_RE', 'WEIGHT_RE', 'WEIGHT_IM'].flatMap((name) => [name, `SKEWED_${name}`]);
    return {
      RULE_RISE: `vec2f(${constants[0]}, ${constants[1]})`,
      ...Object.fromEntries(names.map((name, offset) => [name, column(offset)])),
    };
  }
  const weights = (quarterTurns: number): string =>
    matrix((at) => {
      const [size, angle] = [Math.exp(constants[at]), constants[at + 3] - (quarterTurns * Math.PI) / 2];
      const value = size * (constants[at + 1] * Math.cos(angle) - constants[at + 2] * Math.sin(angle));
      return shortest(value, size * Math.min(tolerances[at + 1], tolerances[at + 2]));
    });
  return {
    TRIAL_SHIFT: trialShift(rule),
    RULE_SHIFT: constants[0],
    NODE_RE: column(0),
    NODE_IM: column(3),
    WEIGHT_RE: weights(0),
    WEIGHT_IM: weights(1),
  };
}

function declare(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `const ${name} = ${value};\n`)
    .join('');
}

const tables = RULES.map((rule) => {
  const found = search(rule);
  const [logZ, mean, rounding] = found.worst;
  const summary = `${rule.nodes} nodes. Without rounding, log Z is within ${(logZ / LOG_Z_WEIGHT).toExponential(1)} and a mean within ${mean.toExponential(1)}. The terms cancel ${(rounding / ROUNDING).toFixed(1)}-fold.`;
  console.log(`Up to ${rule.parts} parts: ${summary}`);
  return `#if UP_TO_${rule.parts}\n// ${summary}\n${declare(declarations(rule, found))}#endif\n`;
});
const shared = declare({ SADDLE_TOLERANCE, LEAST_SKEW, CENTRE });
writeFileSync('shaders/lib/contour/rules.wgsl', [HEADER, shared, ...tables].join('\n'));
