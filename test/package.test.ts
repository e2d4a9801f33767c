// The package as its users get it: packed, and installed outside the checkout with nothing else.
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';

const cwd = mkdtempSync(join(tmpdir(), 'cc-user-'));
const run = (command, input) => execSync(command, { cwd, input, encoding: 'utf8', stdio: 'pipe' });
const [, FIRST_EXAMPLE] = readFileSync('README.md', 'utf8').match(/```js\n(.*?)```/s);
let tarball;

beforeAll(() => {
  // Packed from a copy of the built files: packing the checkout would rebuild dist/ under the other tests.
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const name of manifest.files) cpSync(name, join(cwd, 'source', name), { recursive: true });
  writeFileSync(join(cwd, 'source/package.json'), JSON.stringify(manifest));
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  tarball = run('npm pack --silent ./source').trim();
  run(`npm install --offline --no-audit --no-fund ./${tarball}`);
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

it('brings no other package with it', () => {
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
    'continuous-categorical',
  ]);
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
