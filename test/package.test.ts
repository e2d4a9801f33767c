// The package as its users get it: packed, and unpacked outside the checkout with only the dependencies that it declares.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { createServer } from 'vite';
import { afterAll, beforeAll, expect, it } from 'vitest';

const cwd = mkdtempSync(join(tmpdir(), 'cc-user-'));
const run = (command, input) => execSync(command, { cwd, input, encoding: 'utf8', stdio: 'pipe' });
const [, FIRST_EXAMPLE] = readFileSync('README.md', 'utf8').match(/```js\n(.*?)```/s);
const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
let tarball;

beforeAll(() => {
  // Packed from a copy of the built files: packing the checkout would rebuild dist/ under the other tests.
  for (const name of manifest.files) cpSync(name, join(cwd, 'source', name), { recursive: true });
  writeFileSync(join(cwd, 'source/package.json'), JSON.stringify(manifest));
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  tarball = run('npm pack --silent ./source').trim();
  mkdirSync(join(cwd, 'node_modules', manifest.name), { recursive: true });
  run(`tar -xzf ${tarball} --strip-components 1 -C node_modules/${manifest.name}`);
  run('npm rebuild --offline --ignore-scripts');
  // Linked, so that the test needs no registry.
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(cwd, 'node_modules', name), 'junction');
  }
});
afterAll(() => rmSync(cwd, { recursive: true }));

it('passes publint', () => {
  expect(run(`"${resolve('node_modules/.bin/publint')}" run ${tarball} --strict`)).toContain('All good');
});

it('passes arethetypeswrong, as a package of ES modules', () => {
  const attw = `"${resolve('node_modules/.bin/attw')}" ${tarball} --no-definitely-typed --ignore-rules cjs-resolves-to-esm`;
  expect(run(attw)).toContain('No problems found');
});

it('has no eval for a Content-Security-Policy to refuse', () => {
  const entries = readdirSync('dist', { recursive: true }).filter((name) => /^(?!cli).*\.js$/.test(name));
  expect(
    entries.filter((name) => /[=(,] ?eval\b|new Function\(/.test(readFileSync(join('dist', name), 'utf8'))),
  ).toEqual([]);
});

const bundleOf = async (entryPoints, options) =>
  (await build({ entryPoints, bundle: true, format: 'esm', write: false, outdir: cwd, metafile: true, ...options }))
    .metafile;

it('declares just the packages that it imports, each with a range and by a public entry point', async () => {
  const files = readdirSync('dist', { recursive: true }).flatMap((name) =>
    name.endsWith('.js') ? join('dist', name) : [],
  );
  const { inputs } = await bundleOf(files, {
    packages: 'external',
    platform: 'node',
    tsconfigRaw: {},
    logLevel: 'error',
  });
  const imported = Object.values(inputs).flatMap(({ imports }) =>
    imports.flatMap(({ path, external }) => (external ? path : [])),
  );
  const packages = new Set();
  for (const path of imported.filter((path) => !/^(node:|\.)/.test(path) && !(path in manifest.peerDependencies))) {
    const [, name, subpath] = path.match(/^((?:@[^/]+\/)?[^/]+)(.*)/);
    const { exports = {} } = JSON.parse(readFileSync(join('node_modules', name, 'package.json'), 'utf8'));
    if (subpath) expect(Object.keys(exports)).toContain(`.${subpath}`);
    packages.add(name);
  }
  expect([...packages].sort()).toEqual(Object.keys(manifest.dependencies).sort());
  expect(Object.values(manifest.dependencies).filter((range) => !range.startsWith('^'))).toEqual([]);
});

it('has no copy of another package, and none of one entry point in another', () => {
  const sourcesIn = (folder) =>
    readdirSync(folder, { recursive: true }).flatMap((name) =>
      name.endsWith('.js.map') ? JSON.parse(readFileSync(join(folder, name), 'utf8')).sources : [],
    );
  expect(sourcesIn('dist').filter((path) => path.includes('node_modules'))).toEqual([]);
  for (const name of ['cli', 'regression', 'plot', 'table', 'tfjs']) {
    const own = new RegExp(`src/(${name}|util)/|package\\.json`);
    expect(sourcesIn(`dist/${name}`).filter((path) => !own.test(path))).toEqual([]);
  }
});

it('has a table reader that is bundled for a page without warnings', async () => {
  const stdin = { contents: "export * from 'continuous-categorical/table';", resolveDir: cwd };
  expect((await build({ stdin, bundle: true, format: 'esm', write: false, logLevel: 'silent' })).warnings).toEqual([]);
});

it('adds no other package to an application that imports only the core', async () => {
  const { inputs } = await bundleOf(['dist/index.js']);
  expect(Object.keys(inputs).filter((path) => !path.startsWith('dist/'))).toEqual([]);
});

it("loads in Vite's development server without the optional package webgpu", async () => {
  writeFileSync(join(cwd, 'page.js'), "export * from 'continuous-categorical';");
  const server = { middlewareMode: true, ws: false, preTransformRequests: false };
  const vite = await createServer({
    root: cwd,
    logLevel: 'silent',
    server,
    optimizeDeps: { include: [manifest.name] },
  });
  try {
    const [, url] = (await vite.transformRequest('/page.js')).code.match(/from "(.*?)"/);
    expect((await vite.transformRequest(url)).code).toContain('createEngine');
  } finally {
    await vite.close();
  }
});

it("runs the README's first example, which prints what its comments say", () => {
  const promised = [...FIRST_EXAMPLE.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, output]) => `${output}\n`);
  expect(promised.length).toBeGreaterThan(0);
  expect(run('node --input-type=module', FIRST_EXAMPLE)).toBe(promised.join(''));
});

it('runs contcat score, and says how to get a GPU in Node', () => {
  const command = 'npx --no-install contcat score - --parts a,b,c --lambda 1,1,1';
  expect(run(command, 'a,b,c\n1,2,3\n')).toMatch(/^a,b,c,log_likelihood\n1,2,3,0\.693147180559/);
  expect(() => run(`${command} --backend webgpu`, 'a,b,c\n')).toThrow('npm install webgpu');
});

it('has types that follow the outputs and the back end, with no WebGPU types installed', () => {
  const program = `
    import { continuousBernoulli, createEngine, evaluateSync } from 'continuous-categorical';
    import { fit, predict } from 'continuous-categorical/regression';
    import { wgsl } from 'continuous-categorical/wgsl';
    const batch = { parts: 2, eta: [0, 1] };
    const single: Float32Array = (await (await createEngine()).evaluate(batch, ['mean'])).mean;
    const double: Float64Array = (await (await createEngine({ backend: 'cpu' })).evaluate(batch, ['mean'])).mean;
    const engine = await createEngine();
    const cdf: Float32Array = (await continuousBernoulli(engine).evaluate({ logits: [0], x: [1] }, ['cdf'])).cdf;
    declare const encoder: GPUCommandEncoder, buffer: GPUBuffer;
    const kernel = await engine.prepare({ parts: 2, parameter: 'eta', outputs: ['logMgf'] });
    kernel.encode(encoder, { rows: 1, eta: buffer, t: buffer, logMgf: buffer });
    // @ts-expect-error
    kernel.encode(encoder, { rows: 1, eta: buffer, logMgf: buffer });
    const scoring = await engine.prepare({ parts: 2, parameter: 'eta', outputs: ['logLikelihood'], layouts: { x: { planar: true } } });
    scoring.encode(encoder, { rows: 1, eta: buffer, x: buffer, logLikelihood: buffer });
    // @ts-expect-error
    scoring.encode(encoder, { rows: 1, eta: buffer, logLikelihood: buffer });
    // @ts-expect-error
    await engine.prepare({ parts: 2, parameter: 'eta', outputs: ['mean'], layouts: { lambda: { planar: true } } });
    new Blob([(await engine.evaluate(batch, ['mean'])).mean, await engine.sample(batch)]);
    const best: Uint32Array = evaluateSync({ ...batch, x: [0, 1] }, ['bestComponent'], { allPairs: true }).bestComponent;
    const fitted: Float64Array = (await predict(await fit({ parts: ['a', 'b'], x: [0.5, 0.5] }), {})).mean;
    const text: string = wgsl({ parts: 2 });
    // @ts-expect-error
    evaluateSync(batch, ['mean']).logNormalizer;
    // @ts-expect-error
    evaluateSync({ ...batch, lambda: [1, 1] }, ['mean']);`;
  writeFileSync(join(cwd, 'program.ts'), program);
  const tsc = resolve('node_modules/typescript/bin/tsc');
  expect(run(`node "${tsc}" --strict --noEmit --module nodenext --target es2022 program.ts`)).toBe('');
});
