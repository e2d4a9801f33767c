import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, context, type Metafile, type Plugin } from 'esbuild';
import { ROOT } from '../scripts/set-up.mjs';

const HOST = '127.0.0.1';
const COPIED = {
  'index.html': 'demo/index.html',
  'icon.svg': 'demo/icon.svg',
  'us-employment.csv': 'node_modules/vega-datasets/data/us-employment.csv',
};

/** The harness is written for Node and for the library's source. The page has neither. */
const harnessInBrowser: Plugin = {
  name: 'harness in a browser',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\.\/src\/index\.js$/ }, () => ({ path: join(ROOT, 'dist/index.js') }));
    onResolve({ filter: /^node:(fs|path)$|\/set-up\.mjs$/ }, ({ importer }) =>
      importer === join(ROOT, 'harness/vectors.ts') ? { path: join(ROOT, 'demo/benchmark/fixture-files.ts') } : null,
    );
  },
};

/** Writes the static site. The library comes from dist/, which must have been built. */
export async function buildSite(folder: string): Promise<Metafile> {
  rmSync(folder, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: {
      page: 'demo/page.ts',
      styles: 'demo/styles/index.css',
      'score-worker': 'demo/score/worker.ts',
      'benchmark-worker': 'demo/benchmark/worker.ts',
    },
    outdir: folder,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    metafile: true,
    logLevel: 'warning',
    // dist/ has such imports between its chunks. They are reported only because it lies outside node_modules.
    logOverride: { 'ignored-bare-import': 'silent' },
    loader: { '.wgsl': 'text', '.jsonl': 'text' },
    // Without tsconfig's paths, the package's name leads to dist/, as it does for its users.
    tsconfigRaw: {},
    plugins: [harnessInBrowser],
  });
  for (const [name, source] of Object.entries(COPIED)) copyFileSync(join(ROOT, source), join(folder, name));
  return metafile;
}

/** Without a port it takes the first free one from 8000. */
export async function serveSite(folder: string, port?: number): Promise<{ url: string; close(): Promise<void> }> {
  const server = await context({ logLevel: 'silent' });
  const address = await server.serve({ servedir: folder, host: HOST, ...(port !== undefined && { port }) });
  return { url: `http://${HOST}:${address.port}/`, close: () => server.dispose() };
}
