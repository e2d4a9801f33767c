// Runs a TypeScript program of this repository, after any set-up: node scripts/run.mjs ENTRY [arguments]
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installPackages, ROOT } from './set-up.mjs';

installPackages();
const { build } = await import('esbuild');
const { esbuildWgsl } = await import('./wgsl-loader.mjs');
const { esbuildKernels } = await import('./kernel-loader.mjs');

const [entry] = process.argv.splice(2, 1);
const outfile = join(ROOT, 'build', `${entry.replaceAll('/', '-')}.mjs`);
await build({
  entryPoints: [join(ROOT, entry)],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  // build/ is as deep as harness/, so paths into scripts/ hold in the bundle too.
  external: ['../scripts/*'],
  plugins: [esbuildWgsl, esbuildKernels],
});
await import(pathToFileURL(outfile));
