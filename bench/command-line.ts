// npm run bench:cli: how fast contcat scores files and how much memory it takes, as whole processes.
import { spawnSync } from 'node:child_process';
import { createWriteStream, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Command } from 'commander';
import { Random } from '../harness/random.js';
import { numberedBlock } from '../src/table/blocks.js';
import { type Block, type Field, type OutputFormat, writeTable } from '../src/table/index.js';
import { atMost, type Check, checksTable, table, threeDigits } from './report.js';
import { timed, timeInTurn } from './timing.js';

const { rows, rounds, only } = new Command('npm run bench:cli --')
  .option('--rows <count>', 'rows of the timed files', Number, 5_000_000)
  .option('--rounds <count>', 'timed runs of each', Number, 5)
  .option('--only <section>', 'speed, memory or start')
  .parse()
  .opts();

const PARTS = ['a', 'b', 'c', 'd', 'e'];
const BLOCK_ROWS = 50_000;
const FORMATS: OutputFormat[] = ['csv', 'parquet', 'arrow'];
const PARSER_ALONE = `require('papaparse').parse(require('fs').createReadStream(process.argv[1], 'utf8'), { chunk() {} })`;
const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

const folder = mkdtempSync(join(tmpdir(), 'contcat-bench-'));
const checks: Check[] = [];
const atLeast = (name: string, value: number, least: number): Check => ({
  name,
  value,
  target: `≥ ${least}`,
  met: value >= least,
});

/** A name and five shares with six decimals. */
async function makeFile(length: number, format: OutputFormat): Promise<string> {
  const random = new Random(1);
  const fields: Field[] = [
    { name: 'sample', type: 'text' },
    ...PARTS.map((name): Field => ({ name, type: 'float64' })),
  ];
  function* blocks(): Generator<Block> {
    for (let before = 0; before < length; before += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, length - before);
      const shares = PARTS.map(() =>
        Float64Array.from(random.floats(count, 0, 1), (share) => Math.round(share * 1e6) / 1e6),
      );
      yield numberedBlock([Array.from({ length: count }, (_, row) => `S${before + row}`), ...shares], count, before);
    }
  }
  const path = join(folder, `${length}.${format}`);
  await pipeline(writeTable({ fields, blocks: blocks() }, format), createWriteStream(path));
  return path;
}

function run(command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** Each run writes a new file. Replacing the last run's would time the disk's flush of it. */
const nodeTimer = (args: string[]) => () => {
  for (const format of FORMATS) rmSync(join(folder, `out.${format}`), { force: true });
  return timed(() => run(process.execPath, ...args));
};

function scoring(path: string, format: OutputFormat): string[] {
  return [
    resolve('dist/cli/contcat.js'),
    'score',
    path,
    '--parts',
    'a:e',
    '--lambda',
    '1,2,3,4,5',
    '--out',
    join(folder, `out.${format}`),
  ];
}

async function measureSpeed(): Promise<void> {
  const [csv, parquet, arrow] = await Promise.all(FORMATS.map((format) => makeFile(rows, format)));
  const cases = {
    'The CSV parser alone': ['-e', PARSER_ALONE, csv],
    'CSV to CSV': scoring(csv, 'csv'),
    'Parquet to Parquet': scoring(parquet, 'parquet'),
    'Arrow to Arrow': scoring(arrow, 'arrow'),
    'Parquet to CSV': scoring(parquet, 'csv'),
  };
  const timings = await timeInTurn(Object.values(cases).map(nodeTimer), rounds);
  const lines = Object.keys(cases).map((name, i) => [
    name,
    threeDigits(rows / timings[i].medianMs / 1000),
    `${Math.round(100 * timings[i].spread)}%`,
  ]);
  console.log(`${rows.toLocaleString('en-US')} rows, ${threeDigits(statSync(csv).size / 1e6)} MB as CSV\n`);
  console.log(`${table(['Run', 'Million rows a second', 'Spread'], lines)}\n`);
  const [parser, text, ofParquet, ofArrow] = timings.map(({ medianMs }) => medianMs);
  checks.push(
    atLeast("CSV: share of the parser's speed", parser / text, 0.5),
    atLeast('Parquet: times the rows a second of CSV', text / ofParquet, 3),
    atLeast('Arrow: times the rows a second of CSV', text / ofArrow, 3),
  );
}

async function measureMemory(): Promise<void> {
  const lines: string[][] = [];
  for (const format of FORMATS) {
    const peaks: number[] = [];
    for (const length of [1e6, 1e7]) {
      const path = await makeFile(length, format);
      // Through a shell, as a process inherits its parent's peak.
      peaks.push(
        (1024 *
          Number(
            run('sh', '-c', '"$@"; exit', 'sh', process.execPath, '--import', REPORT_PEAK, ...scoring(path, format)),
          )) /
          1e6,
      );
      rmSync(path);
    }
    lines.push([format, ...peaks.map(threeDigits)]);
    checks.push(atMost(`10 million rows of ${format}: peak MB`, peaks[1], 300));
  }
  console.log(`${table(['Peak memory in MB', '1 million rows', '10 million rows'], lines)}\n`);
}

async function measureStart(): Promise<void> {
  const [plain, accented] = [await makeFile(10, 'csv'), join(folder, 'accented.csv')];
  writeFileSync(accented, readFileSync(plain, 'utf8').replace('S0', 'Môn'));
  const cases = {
    'An empty script': ['-e', ''],
    '10 rows': scoring(plain, 'csv'),
    '10 rows with an accent': scoring(accented, 'csv'),
  };
  const times = (await timeInTurn(Object.values(cases).map(nodeTimer), 15)).map(({ medianMs }) => medianMs);
  const names = Object.keys(cases);
  console.log(
    `${table(
      ['Run', 'Milliseconds'],
      names.map((name, i) => [name, threeDigits(times[i])]),
    )}\n`,
  );
  for (const i of [1, 2]) checks.push(atMost(`${names[i]}: times an empty script`, times[i] / times[0], 3));
}

run(process.execPath, 'esbuild.mjs');
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}\n`);
try {
  for (const [name, measure] of Object.entries({ speed: measureSpeed, memory: measureMemory, start: measureStart }))
    if (!only || only === name) await measure();
} finally {
  rmSync(folder, { recursive: true });
}
console.log(checksTable(checks));
