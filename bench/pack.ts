import { readFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { ORACLE_FILE } from '../harness/vectors.js';
import { ROOT } from '../scripts/set-up.mjs';
import { esbuildWgsl } from '../scripts/wgsl-loader.mjs';

/** The harness finds the oracle's vectors under ROOT, so the script's ROOT is a folder that it writes them to. */
const withOracle: Plugin = {
  name: 'oracle',
  setup(build) {
    build.onLoad({ filter: /set-up\.mjs$/ }, () => ({
      contents: `
        import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
        import { tmpdir } from 'node:os';
        import { dirname, join } from 'node:path';
        export const ROOT = mkdtempSync(join(tmpdir(), 'cc-tune-'));
        const file = join(ROOT, ${JSON.stringify(ORACLE_FILE.slice(ROOT.length))});
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, ${JSON.stringify(readFileSync(ORACLE_FILE, 'utf8'))});
        process.on('exit', () => rmSync(ROOT, { recursive: true }));`,
    }));
  },
};

/** One script, with the shaders and the oracle's vectors in it, for a machine that has no checkout. */
export async function packTuner(outfile: string): Promise<void> {
  await build({
    entryPoints: [`${ROOT}bench/standalone.ts`],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    plugins: [esbuildWgsl, withOracle],
    // Or esbuild's helpers would clash with those of a further bundler.
    minifyIdentifiers: true,
    // Commander requires Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule;' },
  });
  console.error(`Wrote ${outfile}`);
}
