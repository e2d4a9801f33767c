// npm run bench:cpu
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command, Option } from 'commander';
import { type OpenModule, openModule } from '../../harness/browser.js';
import { ISOLATED } from '../../harness/isolation.js';
import type { Check } from '../findings.js';
import { tfjsWasmUrls } from '../hosts.js';
import { checkTables, figureTables } from '../report.js';
import type * as Cases from './cases.js';
import { rateChart } from './chart.js';

const HEADINGS = {
  peers: 'Beside the closed form',
  operations: 'Every operation',
  sync: 'evaluateSync',
  crossover: 'GPU or CPU',
};
type Section = keyof typeof HEADINGS;

const options = new Command('npm run bench:cpu --')
  .option('--baseline <folder>', 'a built checkout of another version, to time beside this one')
  .option('--node', 'run in Node instead of in headless Chrome, without the peers and the GPU')
  .addOption(new Option('--sections <names...>', 'measure only these').choices(Object.keys(HEADINGS)))
  .option('--parts <list>', 'numbers of parts', (list) => list.split(',').map(Number), [3, 10, 32, 100])
  .option('--values <count>', 'logits in a large batch', Number, 2 ** 22)
  .option('--rounds <count>', 'timed rounds, of which the median counts', Number, 5)
  .option('--chart <file>', 'draw the rates beside the closed form, as SVG')
  .parse()
  .opts<{
    baseline?: string;
    node?: boolean;
    sections?: Section[];
    parts: number[];
    values: number;
    rounds: number;
    chart?: string;
  }>();

async function open(): Promise<OpenModule<typeof Cases>> {
  const baseline = options.baseline && join(resolve(options.baseline), 'dist/index.js');
  if (options.node) {
    const cases = await import('./cases.js');
    if (baseline) await cases.loadBaseline(pathToFileURL(baseline).href);
    return { remote: cases as OpenModule<typeof Cases>['remote'], close: async () => {} };
  }
  const files = baseline ? { '/baseline.js': readFileSync(baseline, 'utf8') } : {};
  const opened = await openModule<typeof Cases>('bench/cpu/cases.ts', { headers: ISOLATED, files });
  await opened.remote.locateTfjsWasm(tfjsWasmUrls());
  if (baseline) await opened.remote.loadBaseline('/baseline.js');
  return opened;
}

const { parts, values, rounds } = options;
const sections = options.sections ?? ((options.node ? ['operations', 'sync'] : Object.keys(HEADINGS)) as Section[]);
const { remote, close } = await open();
try {
  console.log(
    `Host: ${options.node ? `Node ${process.version}` : 'headless Chrome'}, ${cpus().length} × ${cpus()[0].model}\n`,
  );
  const checks: Check[] = [];
  for (const section of sections) {
    const findings = await remote[section]({ parts, values, comparedValues: values, rounds, sampleMs: 40 });
    const notes = (findings.notes ?? []).map((note) => `- ${note}`).join('\n');
    console.log(
      `## ${HEADINGS[section]}\n\n${[...figureTables(findings.figures), notes].filter(Boolean).join('\n\n')}\n`,
    );
    if (section === 'peers' && options.chart) writeFileSync(options.chart, rateChart(findings.figures));
    checks.push(...findings.checks);
  }
  if (checks.length > 0) console.log(`## Targets\n\n${checkTables(checks).join('\n\n')}\n`);
} finally {
  await close();
}
