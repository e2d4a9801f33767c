import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { preview } from 'vite';
import { ISOLATED } from '../harness/isolation.js';
import { licencesOf } from '../scripts/licences.mjs';
import { ROOT } from '../scripts/set-up.mjs';

const HOST = '127.0.0.1';
const FIRST_PORT = 8000;
const COPIED = {
  'index.html': 'demo/index.html',
  'icon.svg': 'demo/icon.svg',
  'lz4.wasm': 'node_modules/compress-utils/dist/algorithms/lz4/decompress/lz4.wasm',
  'us-employment.csv': 'node_modules/vega-datasets/data/us-employment.csv',
};

/** The harness is written for the library's source, and the page has only its build. */
const builtLibrary: Plugin = {
  name: 'built library',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\.\/src\/index\.js$/ }, () => ({ path: join(ROOT, 'dist/index.js') })),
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
      'arrow-thread': 'dist/table/arrow-thread.js',
      'parquet-thread': 'dist/table/parquet-thread.js',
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
    plugins: [builtLibrary],
  });
  for (const [name, source] of Object.entries(COPIED)) copyFileSync(join(ROOT, source), join(folder, name));
  const own = `continuous-categorical\n\n${readFileSync(join(ROOT, 'LICENSE'), 'utf8')}`;
  writeFileSync(join(folder, 'LICENSES.txt'), [own, ...licencesOf(metafile)].join('\n\n'));
  return metafile;
}

/** Without a port it takes the first free one from 8000. */
export async function serveSite(folder: string, port?: number): Promise<{ url: string; close(): Promise<void> }> {
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    logLevel: 'silent',
    build: { outDir: folder },
    preview: { host: HOST, port: port ?? FIRST_PORT, strictPort: port !== undefined, headers: ISOLATED, cors: false },
  });
  return { url: `http://${HOST}:${(server.httpServer.address() as AddressInfo).port}/`, close: () => server.close() };
}
