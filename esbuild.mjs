// Builds dist/: the library's entry points, their types and the command.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { esbuildKernels } from './scripts/kernel-loader.mjs';
import { licencesOf } from './scripts/licences.mjs';
import { esbuildWgsl } from './scripts/wgsl-loader.mjs';

const common = {
  bundle: true,
  format: 'esm',
  target: 'es2022',
  sourcemap: true,
  plugins: [esbuildWgsl, esbuildKernels],
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
await build({ ...common, entryPoints: ['src/index.ts', 'src/wgsl.ts'], outdir: 'dist', platform: 'neutral' });

/** A folder of dist/ for code that uses the other entry points. */
async function buildFolder(name, options) {
  const outdir = `dist/${name}`;
  const external = ['../index.js', '../regression/index.js', '@tensorflow/tfjs-core'];
  const { metafile } = await build({
    ...common,
    entryPoints: [`src/${name}/index.ts`],
    outdir,
    external,
    metafile: true,
    ...options,
  });
  const licences = licencesOf(metafile);
  if (licences.length > 0) writeFileSync(`${outdir}/LICENSES.txt`, licences.join('\n\n'));
}

await buildFolder('regression', {
  legalComments: 'none',
  alias: { '@stdlib/assert-has-generator-support': './scripts/has-generators.cjs' },
});
await buildFolder('table', { splitting: true, legalComments: 'none' });
// Chunks are imported for effects that they do not have, which makes a bundler warn, as package.json says there are none.
for (const path of readdirSync('dist/table').map((name) => join('dist/table', name)))
  writeFileSync(path, readFileSync(path, 'utf8').replace(/^import "\.\/chunk-\w+\.js";\n/gm, ''));
await buildFolder('tfjs');
await buildFolder('cli', {
  entryPoints: { contcat: 'src/cli/main.ts', probe: 'src/cli/probe.ts' },
  platform: 'node',
  // Less to compile at each start.
  minifyWhitespace: true,
  minifySyntax: true,
  splitting: true,
  // The CommonJS dependencies require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.build.json'], {
  stdio: 'inherit',
});
