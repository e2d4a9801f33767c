// npm run bench:cpu
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type OpenModule, openModule } from '../../harness/browser.js';
import { ISOLATED } from '../../harness/isolation.js';
import { tfjsWasmUrls } from '../hosts.js';
import { packScript } from '../pack.js';
import type * as Cases from './cases.js';
import { rateChart } from './chart.js';
import {
  NODE_SECTIONS,
  runSections,
  SECTIONS,
  type Section,
  type SectionOptions,
  sectionsCommand,
} from './sections.js';

const options = sectionsCommand('npm run bench:cpu --', SECTIONS)
  .option('--baseline <folder>', 'a built checkout of another version, to time beside this one')
  .option('--node', 'run in Node instead of in headless Chrome, without the peers and the GPU')
  .option('--chart <file>', 'draw the rates beside the closed form, as SVG')
  .option('--pack <file>', "write Node's sections as one script, for a machine that has no checkout")
  .parse()
  .opts<SectionOptions<Section> & { baseline?: string; node?: boolean; chart?: string; pack?: string }>();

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

async function measure(): Promise<void> {
  const host = options.node ? `Node ${process.version}` : 'headless Chrome';
  const sections = options.sections ?? (options.node ? NODE_SECTIONS : SECTIONS);
  const { remote, close } = await open();
  try {
    const peers = (await runSections(host, remote, sections, options)).get('peers');
    if (peers && options.chart) writeFileSync(options.chart, rateChart(peers.figures));
  } finally {
    await close();
  }
}

await (options.pack ? packScript('bench/cpu/standalone.ts', options.pack) : measure());
