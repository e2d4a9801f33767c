import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';

describe('an example prints its table and draws its curves', () => {
  const folder = mkdtempSync(join(tmpdir(), 'curves-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const { CC_DATA } = process.env;
  const elections = ['2019', '2017'].flatMap((year) =>
    CC_DATA
      ? readdirSync(CC_DATA)
          .filter((name) => name.startsWith(`HoC-GE${year}`))
          .map((name) => join(CC_DATA, name))
      : [],
  );

  function expectTableAndCurves(name, args, curves) {
    const out = join(folder, `${name}.svg`);
    const printed = execFileSync(
      process.execPath,
      ['scripts/run.mjs', `examples/learning/${name}.ts`, ...args, '--out', out],
      { encoding: 'utf8', stdio: 'pipe' },
    );
    expect(printed.match(/^\|.*\| \d+\.\d+ .*$/gm).length).toBe(curves + 1);
    expect(readFileSync(out, 'utf8').match(/<path d="[^"]*" stroke="#/g).length).toBe(curves);
  }

  it('distillation', () =>
    expectTableAndCurves('distillation', ['--digits', '250', '--seeds', '1', '--epochs', '2'], 12));

  it('election', (context) => {
    if (elections.length < 2) context.skip('CC_DATA names no folder with the results of 2019 and 2017.');
    expectTableAndCurves('election', [...elections, '--epochs', '3'], 18);
  });
});
