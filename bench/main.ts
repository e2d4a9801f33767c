// npm run bench
import { readFileSync } from 'node:fs';
import { Option } from 'commander';
import { openModule } from '../harness/browser.js';
import { vectorFiles } from '../harness/vector-files.js';
import { measureBundleBytes } from './bundle-size.js';
import type { SectionName } from './cases.js';
import { benchCommand, type Options, openReport, settingsFor } from './command.js';
import type { Findings } from './findings.js';
import { openInChrome, openInNode } from './hosts.js';
import { packScript } from './pack.js';
import { checkTables, figureTables } from './report.js';
import { tune } from './tune.js';
import * as tuneCases from './tune-cases.js';

const HEADINGS: Record<SectionName | 'size', string> = {
  overheads: 'Overheads',
  throughput: 'Value plus gradient',
  batches: 'Small batches',
  logits: 'Kinds of logits',
  broadcast: 'One λ against many x',
  startup: 'Start-up',
  features: 'Every feature',
  layouts: 'Planar f16',
  classification: 'Classification',
  loss: 'The TensorFlow.js loss',
  size: 'Size',
};
const SECTIONS = Object.keys(HEADINGS) as (keyof typeof HEADINGS)[];

const options = benchCommand('npm run bench --')
  .option('--node', 'run in Node on Dawn instead of in headless Chrome')
  .addOption(new Option('--sections <names...>', 'measure only these').choices(SECTIONS))
  .option('--tune', 'instead, check and time the candidate settings of bench/candidates.ts')
  .option('--pack <file>', 'instead, write --tune --node as one script that needs only the package webgpu')
  .parse()
  .opts<Options & { sections?: string[]; tune?: boolean; pack?: string }>();

async function measureSize(): Promise<Findings> {
  const kilobytes = (await measureBundleBytes()) / 1000;
  const figure = { table: 'Minified and gzipped', row: 'Importing createEngine', column: 'kB', value: kilobytes };
  return { figures: [figure], checks: [] };
}

/** Returns whether every section ran and gave right results. A missed target is no failure. */
async function runSections(): Promise<boolean> {
  const { remote, close } = await (options.node ? openInNode() : openInChrome());
  try {
    const device = await remote.describeDevice();
    const save = openReport(options, device);
    const chosen = SECTIONS.filter((name) => options.sections?.includes(name) ?? true);
    const sections: Record<string, Findings> = {};
    for (const name of chosen) {
      const start = performance.now();
      try {
        sections[name] = await (name === 'size' ? measureSize() : remote.measure(name, settingsFor(options, device)));
        const { figures, notes = [] } = sections[name];
        const blocks = [...figureTables(figures), notes.map((note) => `- ${note}`).join('\n')].filter(Boolean);
        if (blocks.length > 0) console.log(`## ${HEADINGS[name]}\n\n${blocks.join('\n\n')}\n`);
      } catch (error) {
        console.error(`The section ${name} failed:`, error);
      }
      console.error(`(${name}: ${Math.round((performance.now() - start) / 1000)} s)`);
    }
    console.log(`## Targets\n\n${checkTables(Object.values(sections).flatMap(({ checks }) => checks)).join('\n\n')}\n`);
    save({ sections });
    return chosen.every((name) => name in sections);
  } finally {
    await close();
  }
}

async function runTuner(): Promise<boolean> {
  const texts = (options.vectors ?? vectorFiles()).map((path) => readFileSync(path, 'utf8'));
  if (options.node) return tune(tuneCases, options, texts);
  const { remote, close } = await openModule<typeof tuneCases>('bench/tune-cases.ts');
  return tune(remote, options, texts).finally(close);
}

if (options.pack) {
  await packScript('bench/standalone.ts', options.pack);
} else {
  const passed = await (options.tune ? runTuner() : runSections());
  // Dawn's devices would keep Node alive.
  process.stdout.write('', () => process.exit(passed ? 0 : 1));
}
