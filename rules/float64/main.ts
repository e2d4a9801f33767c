// Prints the worst error of each rule in src/batch/rules-float64.ts, as a fraction of the bounds, on rows it was not fitted to.
// With arguments, first searches for a better curve for one rule, from the one it has:
//   npm run rules:float64 -- [INDEX GENERATIONS [NODES]]

import { hardLevels } from '../../harness/hard-rows.js';
import { Random } from '../../harness/random.js';
import { MAX_PARTS } from '../../src/batch/limits.js';
import { FIXED_PARTS, FLOAT64_RULES as RULES, type Float64Rule as Rule } from '../../src/batch/rules-float64.js';
import { type Case, caseOf, errorOf } from './errors.js';

const [FITTED_ROWS, UNSEEN_ROWS] = [6000, 30_000];
const [OFFSPRING, SURVIVORS] = [24, 6];
const FIRST_STEP = 0.6;
const DECIMALS = 2;

/** Half of them are at the ends of the rule's range of K. */
function casesFor(index: number, count: number, random: Random): Case[] {
  const [least, most] = [(RULES[index - 1]?.parts ?? 0) + 1, Math.min(RULES[index].parts, MAX_PARTS)];
  return Array.from({ length: count }, () => {
    const position = Math.min(1, Math.max(0, random.uniform(-0.3, 1.7)));
    return caseOf(hardLevels(Math.round(least * (most / least) ** position), random), random);
  });
}

function worstFirst(cases: Case[], rule: Rule): { row: Case; error: number }[] {
  return cases.map((row) => ({ row, error: errorOf(row, rule) })).sort((a, b) => b.error - a.error);
}

function withConstants(rule: Rule, constants: number[]): Rule {
  const [curve, bySkew] = [constants.slice(0, 5), constants.slice(5)];
  return { ...rule, curve, ...(rule.parts > FIXED_PARTS && { bySkew }) };
}

/** An evolution strategy whose steps are drawn from those that lately did well, on a growing set of the worst rows. */
function search(start: Rule, cases: Case[], generations: number, random: Random): Rule {
  const watched = new Set(cases.slice(0, 60));
  const scaled = (vector: number[], factor: number): number[] => vector.map((value) => value * factor);
  const sumOf = (vectors: number[][]): number[] => vectors.reduce((a, b) => a.map((value, i) => value + b[i]));
  const costOf = (rule: Rule): number => [...watched].reduce((sum, row) => sum + errorOf(row, rule) ** 4, 0);
  let centre = [...start.curve, ...(start.parts > FIXED_PARTS ? start.bySkew : [])];
  let directions = centre.map((_, axis) => centre.map((_, i): number => (i === axis ? FIRST_STEP : 0)));
  let best = { rule: start, error: Infinity };
  for (let generation = 0; generation < generations; generation++) {
    if (generation % 8 === 0) {
      const rounded = centre.map((value) => Number(value.toFixed(DECIMALS)));
      const rule = withConstants(start, rounded);
      const ranked = worstFirst(cases, rule);
      if (ranked[0].error < best.error) best = { rule, error: ranked[0].error };
      for (const rank of [0, 2, 5, 10]) watched.add(ranked[rank].row);
    }
    const steps = Array.from({ length: OFFSPRING }, () => sumOf(directions.map((way) => scaled(way, random.normal()))))
      .map((step) => ({ step, cost: costOf(withConstants(start, sumOf([centre, step]))) }))
      .sort((a, b) => a.cost - b.cost)
      .slice(0, SURVIVORS)
      .map(({ step }) => step);
    const move = scaled(sumOf(steps), 1 / SURVIVORS);
    centre = sumOf([centre, move]);
    directions = [
      ...directions.slice(-140).map((way) => scaled(way, Math.sqrt(0.8))),
      ...steps.map((step) => scaled(step, Math.sqrt(0.17 / SURVIVORS))),
      scaled(move, Math.sqrt(0.5)),
    ];
  }
  return best.rule;
}

const [chosen, generations, nodes] = process.argv.slice(2).map(Number);
for (const [index, given] of RULES.entries()) {
  if (chosen !== undefined && index !== chosen) continue;
  const random = new Random(index);
  const start = { ...given, nodes: nodes ?? given.nodes };
  const rule = generations ? search(start, casesFor(index, FITTED_ROWS, random), generations, random) : start;
  const [{ row, error }] = worstFirst(casesFor(index, UNSEEN_ROWS, new Random(-1 - index)), rule);
  console.log(JSON.stringify(rule), `\n  ${error.toPrecision(2)} of a bound, with ${row.counts} parts at ${row.gaps}`);
}
