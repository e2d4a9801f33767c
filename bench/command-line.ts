// npm run bench:cli: how fast contcat scores and fits files and how much memory it takes, as whole processes.
import { spawnSync } from 'node:child_process';
import { createWriteStream, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as arrow from 'apache-arrow';
import { Command } from 'commander';
import { strToU8, zipSync } from 'fflate';
import { Random } from '../harness/random.js';
import { numberedBlock } from '../src/table/blocks.js';
import { type Block, type Field, type OutputFormat, writeTable } from '../src/table/index.js';
import { atMost, type Check, checksTable, table, threeDigits } from './report.js';
import { timed, timeInTurn } from './timing.js';

const { rows, rounds, only, against } = new Command('npm run bench:cli --')
  .option('--rows <count>', 'rows of the timed files', Number, 2_000_000)
  .option('--rounds <count>', 'timed runs of each', Number, 5)
  .option('--only <section>', 'speed, fit, scaling, memory or start')
  .option('--against <folder>', 'another built copy of the package, to time in turn with this one')
  .parse()
  .opts();

const PARTS = ['a', 'b', 'c', 'd', 'e'];
const BLOCK_ROWS = 50_000;
const FORMATS: OutputFormat[] = ['csv', 'parquet', 'arrow'];
const PARSER_ALONE = `require('papaparse').parse(require('fs').createReadStream(process.argv[1], 'utf8'), { chunk() {} })`;
const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

const folder = mkdtempSync(join(tmpdir(), 'contcat-bench-'));
const checks: Check[] = [];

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

function scoring(path: string, format: OutputFormat, root = '.'): string[] {
  return [
    resolve(root, 'dist/cli/contcat.js'),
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
  const [csv, parquet, arrowFile] = await Promise.all(FORMATS.map((format) => makeFile(rows, format)));
  const cases: [name: string, path: string, format: OutputFormat][] = [
    ['CSV to CSV', csv, 'csv'],
    ['Parquet to Parquet', parquet, 'parquet'],
    ['Arrow to Arrow', arrowFile, 'arrow'],
    ['Parquet to CSV', parquet, 'csv'],
  ];
  const runs = new Map([['The CSV parser alone', ['-e', PARSER_ALONE, csv]]]);
  for (const [name, path, format] of cases) {
    runs.set(name, scoring(path, format));
    if (against) runs.set(`${name}, in ${against}`, scoring(path, format, against));
  }
  const timings = await timeInTurn([...runs.values()].map(nodeTimer), rounds);
  const lines = [...runs.keys()].map((name, i) => [
    name,
    threeDigits(rows / timings[i].medianMs / 1000),
    `${Math.round(100 * timings[i].spread)}%`,
  ]);
  console.log(`${rows.toLocaleString('en-US')} rows, ${threeDigits(statSync(csv).size / 1e6)} MB as CSV\n`);
  console.log(`${table(['Run', 'Million rows a second', 'Spread'], lines)}\n`);
}

async function measureFit(): Promise<void> {
  const path = await makeFile(rows / 4, 'csv');
  const roots = against ? ['.', against] : ['.'];
  const fitting = (root: string) =>
    nodeTimer([resolve(root, 'dist/cli/contcat.js'), 'fit', path, '--parts', 'a:c', '--predictors', 'd,e']);
  const timings = await timeInTurn(roots.map(fitting), rounds);
  const lines = roots.map((root, i) => [root, threeDigits(timings[i].medianMs / 1000)]);
  console.log(`${table([`Fit of ${(rows / 4).toLocaleString('en-US')} rows of CSV, in`, 'Seconds'], lines)}\n`);
}

function saved(name: string, bytes: Uint8Array): string {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Each row has its own entry in one dictionary, which all the small batches share. */
function makeDictionaryFile(length: number): string {
  const names = arrow.vectorFromArray(
    Array.from({ length }, (_, row) => `S${row}`),
    new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()),
  );
  const shares = PARTS.map((name, i) => [name, arrow.makeVector(new Random(i).floats(length, 0, 1))]);
  const whole = new arrow.Table({ sample: names, ...Object.fromEntries(shares) });
  const batches = Array.from(
    { length: Math.ceil(length / 2048) },
    (_, i) => whole.slice(2048 * i, 2048 * (i + 1)).batches,
  );
  return saved(`${length}-dictionary.arrow`, arrow.tableToIPC(new arrow.Table(batches.flat()), 'file'));
}

function makeWorkbook(length: number): string {
  const header = PARTS.map((name) => `<c t="inlineStr"><is><t>${name}</t></is></c>`).join('');
  const lines = Array.from({ length }, (_, row) =>
    PARTS.map((_, i) => `<c><v>${1 + ((row * (i + 3)) % 997)}</v></c>`).join(''),
  );
  const files = {
    'xl/workbook.xml': strToU8('<workbook><sheets><sheet name="One" r:id="a"/></sheets></workbook>'),
    'xl/_rels/workbook.xml.rels': strToU8(
      '<Relationships><Relationship Id="a" Type="/worksheet" Target="one.xml"/></Relationships>',
    ),
    'xl/one.xml': strToU8(
      `<worksheet><sheetData><row>${[header, ...lines].join('</row><row>')}</row></sheetData></worksheet>`,
    ),
  };
  return saved(`${length}.xlsx`, zipSync(files, { level: 1 }));
}

async function measureScaling(): Promise<void> {
  const makers: Record<string, (length: number) => string | Promise<string>> = {
    ...Object.fromEntries(FORMATS.map((format) => [`Rows of ${format}`, (length: number) => makeFile(length, format)])),
    'Entries of an Arrow dictionary': makeDictionaryFile,
    'Rows of a sheet': makeWorkbook,
  };
  const lines: string[][] = [];
  for (const [name, make] of Object.entries(makers)) {
    const paths = [await make(100_000), await make(1_000_000)];
    const [few, many] = (
      await timeInTurn(
        paths.map((path) => nodeTimer(scoring(path, 'arrow'))),
        rounds,
      )
    ).map(({ medianMs }) => medianMs);
    lines.push([name, threeDigits(few / 1000), threeDigits(many / 1000)]);
    checks.push(atMost(`${name}: time for ten times as many`, many / few, 12));
  }
  console.log(`${table(['Seconds, written as Arrow', '100,000', '1 million'], lines)}\n`);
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
    checks.push(atMost(`${format}: memory for ten times the rows`, peaks[1] / peaks[0], 1.5));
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
}

run(process.execPath, 'esbuild.mjs');
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}\n`);
try {
  for (const [name, measure] of Object.entries({
    speed: measureSpeed,
    fit: measureFit,
    scaling: measureScaling,
    memory: measureMemory,
    start: measureStart,
  }))
    if (!only || only === name) await measure();
} finally {
  rmSync(folder, { recursive: true });
}
if (checks.length > 0) console.log(checksTable(checks));
