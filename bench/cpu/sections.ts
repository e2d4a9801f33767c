// The CPU benchmark's sections: how they are chosen, run and printed.
import { availableParallelism, cpus } from 'node:os';
import { Command, Option } from 'commander';
import type { Check, Findings, Settings } from '../findings.js';
import { checkTables, figureTables } from '../report.js';

const HEADINGS = {
  peers: 'Beside the closed form',
  threads: 'By number of threads',
  operations: 'Every operation',
  classification: 'Classification',
  sync: 'evaluateSync',
  crossover: 'GPU or CPU',
};
export type Section = keyof typeof HEADINGS;

export const SECTIONS = Object.keys(HEADINGS) as Section[];
export const NODE_SECTIONS = ['threads', 'operations', 'classification', 'sync'] as const;

export interface SectionOptions<Name extends Section> {
  sections?: Name[];
  parts: number[];
  values: number;
  rounds: number;
}

export function sectionsCommand(name: string, sections: readonly Section[]): Command {
  return new Command(name)
    .addOption(new Option('--sections <names...>', 'measure only these').choices(sections))
    .option('--parts <list>', 'numbers of parts', (list) => list.split(',').map(Number), [3, 10, 32, 100])
    .option('--values <count>', 'logits in a large batch', Number, 2 ** 22)
    .option('--rounds <count>', 'timed rounds, of which the median counts', Number, 5);
}

/** Prints each section as it ends, and then the targets. */
export async function runSections<Name extends Section>(
  host: string,
  cases: Record<NoInfer<Name>, (settings: Settings) => Promise<Findings>>,
  sections: readonly Name[],
  { parts, values, rounds }: SectionOptions<Section>,
): Promise<Map<Name, Findings>> {
  console.log(`Host: ${host}, ${availableParallelism()} × ${cpus()[0].model}\n`);
  const found = new Map<Name, Findings>();
  const checks: Check[] = [];
  for (const section of sections) {
    const findings = await cases[section]({ parts, values, comparedValues: values, rounds, sampleMs: 40 });
    const notes = (findings.notes ?? []).map((note) => `- ${note}`).join('\n');
    console.log(
      `## ${HEADINGS[section]}\n\n${[...figureTables(findings.figures), notes].filter(Boolean).join('\n\n')}\n`,
    );
    found.set(section, findings);
    checks.push(...findings.checks);
  }
  if (checks.length > 0) console.log(`## Targets\n\n${checkTables(checks).join('\n\n')}\n`);
  return found;
}
