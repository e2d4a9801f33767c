// Builds what the CPU back end imports with a suffix:
//   FILE?program  an entry point of src/cpu/kernels, as a Program (src/cpu/program.ts)
//   FILE?text     a worker's script, bundled into a string
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './set-up.mjs';

const KERNELS = join(ROOT, 'src/cpu/kernels');
const CACHE = join(ROOT, 'build/kernels');
const SUFFIX = /\?(program|text)$/;

const COMPILER_FLAGS = [
  ...['-O3', '--noAssert', '--enable', 'simd'],
  // This warns of vectors in any function that a file exports, though none reaches the host.
  ...['--disableWarning', '112'],
  // The kernels make no objects but the tables of rules, and lay out the rest of memory themselves.
  ...['--runtime', 'stub', '--uncheckedBehavior', 'always', '--use', 'abort='],
];

const read = (path) => readFileSync(path, 'utf8');

/** The compiler adds `.ts` to every import, and the vector builds have lanes of their own. */
function readSource(name, directory) {
  const path = resolve(directory, name.replace(/\.js\.ts$/, '.ts'));
  if (path === join(KERNELS, 'lanes.ts')) return read(join(KERNELS, 'simd/lanes.ts'));
  return existsSync(path) ? read(path) : null;
}

async function compile(entry, bits) {
  const asc = await import('assemblyscript/asc');
  asc.libraryFiles.vector = read(join(KERNELS, 'simd/vector.ts'));
  let binary;
  const { error, stderr } = await asc.main(
    [
      relative(ROOT, entry),
      '--baseDir',
      ROOT,
      '--outFile',
      'out.wasm',
      '--use',
      `REAL_BITS=${bits}`,
      ...COMPILER_FLAGS,
      ...(process.env.CC_PROFILE ? ['--debug'] : []),
    ],
    {
      readFile: readSource,
      writeFile(_, contents) {
        binary = contents;
      },
    },
  );
  // A warning fails the build too.
  if (error || stderr.toString()) throw new Error(`${entry} does not compile for float${bits}:\n${stderr}`);
  return binary;
}

function hashOfSources() {
  const files = [
    ...readdirSync(KERNELS, { recursive: true }).map((name) => join(KERNELS, name)),
    ...['rules-float32.ts', 'rules-float64.ts'].map((name) => join(ROOT, 'src/batch', name)),
    join(ROOT, 'node_modules/assemblyscript/package.json'),
    join(ROOT, 'scripts/kernel-loader.mjs'),
  ];
  const hash = createHash('sha256').update(process.env.CC_PROFILE ?? '');
  for (const path of files.filter((path) => /\.(ts|mjs|json)$/.test(path)).sort()) hash.update(read(path));
  return hash.digest('hex').slice(0, 16);
}

/** Compiling takes seconds, so the result is kept until a source changes. */
async function compiled(entry, bits) {
  const path = join(CACHE, `${basename(entry, '.ts')}-${bits}-${hashOfSources()}.wasm`);
  if (!existsSync(path)) {
    mkdirSync(CACHE, { recursive: true });
    // Another build may be reading the cache.
    writeFileSync(`${path}.${process.pid}`, await compile(entry, bits));
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFileSync(path);
}

async function programOf(entry) {
  const [float32, float64] = [await compiled(entry, 32), await compiled(entry, 64)];
  // By name, as a bundler cannot drop a module that is imported whole.
  const names = WebAssembly.Module.exports(new WebAssembly.Module(float64))
    .filter(({ kind }) => kind === 'function')
    .map(({ name }) => name)
    .join(', ');
  return `import { ${names} } from ${JSON.stringify(entry)};
    export default {
      float32: '${float32.toString('base64')}',
      float64: '${float64.toString('base64')}',
      plain: { ${names} },
    };`;
}

async function moduleFor(id) {
  const entry = id.replace(/\.js\?\w+$/, '.ts');
  if (id.endsWith('?program')) return programOf(entry);
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: 'es2025',
    write: false,
  });
  return `export default ${JSON.stringify(outputFiles[0].text)};`;
}

// The compiler cannot run twice at once.
let queue = Promise.resolve();
function load(id) {
  const loaded = queue.then(() => moduleFor(id));
  queue = loaded.catch(() => {});
  return loaded;
}

export const esbuildKernels = {
  name: 'kernels',
  setup(bundler) {
    bundler.onResolve({ filter: SUFFIX }, ({ path, resolveDir }) => ({
      path: relative(ROOT, resolve(resolveDir, path)),
      namespace: 'kernels',
      sideEffects: false,
    }));
    bundler.onLoad({ filter: SUFFIX, namespace: 'kernels' }, async ({ path }) => ({
      contents: await load(join(ROOT, path)),
      resolveDir: ROOT,
    }));
  },
};

export const viteKernels = {
  name: 'kernels',
  enforce: 'pre',
  resolveId: (id, importer) => (SUFFIX.test(id) ? `\0${resolve(dirname(importer), id.replace('\0', ''))}` : undefined),
  load: (id) => (SUFFIX.test(id) ? load(id.slice(1)) : undefined),
};
