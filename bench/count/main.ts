// npm run bench:count
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { findOutputs, signatureOf } from '../../src/batch/signature.js';
import { planOf } from '../../src/gpu/plan.js';
import { specialise } from '../../src/gpu/specialise.js';
import { HARDWARE_POLICY } from '../../src/gpu/tiling.js';
import { DIVERGENCE } from '../../src/operations/divergence.js';
import { EVALUATE } from '../../src/operations/evaluate.js';
import { LINEAR } from '../../src/operations/linear.js';
import { table } from '../report.js';
import { openRadv, WAVE_THREADS } from './radv.js';
import { translateToSpirv } from './spirv.js';

const PARTS = [3, 8, 10, 13, 17, 32, 33, 64, 65, 100, 129, 256, 513, 1000, 1024];

const options = new Command('npm run bench:count --')
  .description("Counts a kernel's instructions on an AMD RDNA 2. Needs Debian's mesa-vulkan-drivers and spirv-tools.")
  .option('--parts <list>', 'numbers of parts', (list) => list.split(',').map(Number), PARTS)
  .option('--outputs <names...>', 'what the kernel computes', ['logNormalizer', 'logNormalizerGradient'])
  .option('--parameter <name>', 'eta or lambda', 'eta')
  .option('--terms <count>', "count evaluateLinear's kernel, with so many terms", Number)
  .option('--assembly <folder>', "write each kernel's assembly there")
  .parse()
  .opts<{ parts: number[]; outputs: string[]; parameter: string; terms?: number; assembly?: string }>();

const { terms, parameter } = options;
const [operation, outputs] = findOutputs(terms ? [LINEAR] : [EVALUATE, DIVERGENCE], options.outputs);
const policy = { ...HARDWARE_POLICY, shuffledLanes: WAVE_THREADS };
const plans = options.parts.map((parts) => {
  const signature = signatureOf(operation.description, { parts, ...(terms && { terms }) }, outputs, { parameter });
  return planOf(operation.gpu, signature, policy, 'own');
});

const modules = await translateToSpirv(
  plans.map(({ own: [{ variant }] }) => specialise(variant.shader, variant.constants)),
);
const compile = openRadv();
const rows = plans.map(({ signature: { parts }, tiling: { lanes } }, i) => {
  const { assembly, registers, workgroupBytes, spilledBytes } = compile(modules[i]);
  if (options.assembly) {
    mkdirSync(options.assembly, { recursive: true });
    writeFileSync(join(options.assembly, `${parts}.txt`), assembly);
  }
  const count = assembly.match(/^\s+v_/gm)?.length;
  if (!count) throw new Error('RADV gave no assembly. It needs to have been built with LLVM.');
  const cells = [parts, lanes, count, (count * lanes) / parts, registers, workgroupBytes, spilledBytes];
  return cells.map((value) => Math.round(value).toLocaleString('en-US'));
});
const counts = ['Instructions a thread', 'An element', 'Registers', 'Workgroup bytes', 'Spilled bytes'];
console.log(`Vector instructions for ${options.outputs.join(' and ')} on RDNA 2. Each loop counts once.\n`);
console.log(table(['K', 'Threads a row', ...counts], rows));
