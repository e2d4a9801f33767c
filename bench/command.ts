// What the benchmark's commands share: their options, and the head and the JSON of their reports.
import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import type { DeviceSummary, Settings } from './findings.js';
import { adapterLine } from './report.js';

const PARTS = [2, 3, 5, 10, 17, 32, 33, 64, 65, 100, 1000, 50_000];

/** The most that one binding holds, which is far more than a GPU's caches do. */
const MAX_VALUES = 2 ** 25;
const SOFTWARE_VALUES = 2 ** 22;

/** The widest copy kernel needs so many. */
const MIN_VALUES = 2 ** 15;

export interface Options {
  node?: boolean;
  parts: number[];
  values?: number;
  rounds: number;
  vectors?: string[];
  json: string;
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

export function benchCommand(name: string): Command {
  return new Command(name)
    .option('--parts <list>', 'numbers of parts', (list) => list.split(',').map(wholeNumber(2, 65_536)), PARTS)
    .option(
      '--values <count>',
      `logits in a large batch (default: ${MAX_VALUES}, or ${SOFTWARE_VALUES} on a software adapter)`,
      wholeNumber(MIN_VALUES, MAX_VALUES),
    )
    .option('--rounds <count>', 'timed rounds, of which the median counts', wholeNumber(1, 1000), 5)
    .option('--vectors <files...>', "vector files for the check of conformance (default: the oracle's)")
    .option('--json <file>', 'where the results go', 'build/bench.json');
}

export function settingsFor({ parts, values: given, rounds }: Options, { software }: DeviceSummary): Settings {
  const values = given ?? (software ? SOFTWARE_VALUES : MAX_VALUES);
  const comparedValues = software ? Math.max(MIN_VALUES, values / 4) : values;
  return { parts: [...new Set(parts)], values, comparedValues, rounds, sampleMs: 40 };
}

/** Prints where the figures come from, and returns what saves them with that. */
export function openReport(options: Options, device: DeviceSummary): (results: object) => void {
  const host = `${options.node ? `Node ${process.version} on Dawn` : 'headless Chrome'}, ${cpus().length} × ${cpus()[0].model}`;
  const clock = device.features.includes('timestamp-query') ? 'timestamp queries' : "the host's clock";
  console.log(`${adapterLine(device)}\nHost: ${host}`);
  console.log(
    `Kernels are timed by ${clock}, ${device.features.includes('subgroups') ? 'with' : 'without'} subgroups.\n`,
  );
  return (results) => {
    const report = { adapter: device, host, settings: settingsFor(options, device), ...results };
    mkdirSync(dirname(options.json), { recursive: true });
    writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
    console.error(`Wrote ${options.json}`);
  };
}
