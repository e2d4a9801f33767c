// Builds dist/: the library's entry points, their types and the command.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { esbuildKernels } from './scripts/kernel-loader.mjs';
import { esbuildWgsl } from './scripts/wgsl-loader.mjs';

const common = {
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'neutral',
  target: 'es2025',
  sourcemap: true,
  plugins: [esbuildWgsl, esbuildKernels],
  logLevel: 'warning',
};

/** A folder of dist/ is flat, so the core is one level up from all its files, however deep their sources lie. */
const coreFromSubfolders = {
  name: 'core-from-subfolders',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^(\.\.\/){2,}index\.js$/ }, () => ({ path: '../index.js', external: true })),
};

/** A folder of dist/ imports the other entry points, and has no copy of them. */
function buildFolder(name, entryPoints = [`src/${name}/index.ts`]) {
  const external = ['../index.js', '../regression/index.js', '../plot/index.js', '../table/index.js'];
  const plugins = [...common.plugins, coreFromSubfolders];
  return build({ ...common, entryPoints, outdir: `dist/${name}`, external, plugins, splitting: true });
}

rmSync('dist', { recursive: true, force: true });
await build({ ...common, entryPoints: ['src/index.ts', 'src/wgsl.ts'], outdir: 'dist' });
await buildFolder('regression');
await buildFolder('plot');
await buildFolder('table', {
  index: 'src/table/index.ts',
  'arrow-thread': 'src/table/read/arrow-thread.ts',
  'parquet-thread': 'src/table/read/parquet-thread.ts',
});
await buildFolder('tfjs');
await buildFolder('cli', {
  contcat: 'src/cli/main.ts',
  probe: 'src/cli/probe.ts',
  thread: 'src/cli/results-thread.ts',
});

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.build.json'], {
  stdio: 'inherit',
});
