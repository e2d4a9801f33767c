import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { dawnEnvironment } from '../../harness/dawn.js';
import { createEngine } from '../../src/index.js';
import { contcat, cwd } from '../support/command.js';
import { expectClose } from '../support/expect.js';

it("sample writes the engine's draws for the seed, and reports a seed that it chose", async () => {
  const draws = await (await createEngine({ backend: 'cpu' })).sample(
    { parts: 2, lambda: [1, 3] },
    { count: 20_000, seed: 7 },
  );
  const { rows } = contcat(['sample', '--lambda', '1,3', '--parts', 'a,b', '--count', '20000', '--seed', '7']);
  expect(rows[0]).toEqual(['a', 'b']);
  expectClose(rows.slice(1).flat().map(Number), draws, 0);
  const { stdout, stderr } = contcat(['sample', '--lambda', '1,3']);
  expect(contcat(['sample', '--lambda', '1,3', ...stderr.match(/--seed \d+/)[0].split(' ')]).stdout).toBe(stdout);
});

it('reads a model that it gzipped, and draws with typed predictors', () => {
  writeFileSync(join(cwd, 'in.csv'), 'a,b,depth\n1,2,1\n2,1,2\n1,1,4\n');
  contcat(['fit', 'in.csv', '--parts', 'a,b', '--predictors', 'depth', '--save', 'model.json.gz']);
  expect(contcat(['sample', 'in.csv', '--model', 'model.json.gz', '--format', 'jsonl']).stdout).toContain('"depth":4,');
});

it('info names the version and both back ends', async () => {
  expect(contcat(['info'], { env: await dawnEnvironment() }).stdout).toMatch(
    /^continuous-categorical \d.*\n--backend auto: .*\n--backend webgpu: webgpu, float32, on \w/,
  );
});
