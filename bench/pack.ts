import { build } from 'esbuild';
import { esbuildKernels } from '../scripts/kernel-loader.mjs';
import { ROOT } from '../scripts/set-up.mjs';
import { esbuildWgsl } from '../scripts/wgsl-loader.mjs';

/** One script, with the shaders and the oracle's vectors in it, for a machine that has no checkout. */
export async function packScript(entry: string, outfile: string): Promise<void> {
  await build({
    entryPoints: [`${ROOT}${entry}`],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    plugins: [esbuildWgsl, esbuildKernels],
    loader: { '.jsonl': 'text' },
    // Or esbuild's helpers would clash with those of a further bundler.
    minifyIdentifiers: true,
    // Commander requires Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule;' },
  });
  console.error(`Wrote ${outfile}`);
}
