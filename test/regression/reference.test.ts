import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fit } from '../../dist/regression/index.js';
import { dataOf, readRows } from '../../harness/tables.js';
import { expectClose, expectRelative } from '../support/expect.js';
import { CASES } from './reference/cases.js';
import { dataFolder, fieldOf } from './support.js';

const FITS = JSON.parse(readFileSync('test/fixtures/fits.json', 'utf8'));

it.each(Object.keys(CASES))('reproduces the reference fit: %s', async (name) => {
  const [{ data, formula, link }, { logLikelihood, ...fields }] = [CASES[name], FITS[name]];
  const result = await fit(data, { close: true, formula, link });
  for (const [field, expected] of Object.entries(fields)) expectRelative(fieldOf(result, field), expected, 1e-7);
  if (link === 'canonical') expectClose([result.logLikelihood], [logLikelihood], 1e-8);
});

it('reproduces fits of outside data that were made apart from the project', async (context) => {
  if (!process.env.CC_FITS) context.skip('CC_FITS does not name a file of fits.');
  const [folder, fits] = [dataFolder(context), Object.values(JSON.parse(readFileSync(process.env.CC_FITS, 'utf8')))];
  expect(fits.length).toBeGreaterThan(0);
  for (const known of fits) {
    const result = await fit(dataOf(readRows(join(folder, known.file)), known.parts, known.terms.slice(1)));
    expectClose([result.logLikelihood], [known.logLikelihood], 1e-7);
    for (const [field, table] of Object.entries({
      estimate: known.coefficients,
      se: known.sandwichSE,
      modelSe: known.modelSE,
    })) {
      const expected = result.coefficients.map(
        ({ part, term }) => table[known.terms.indexOf(term)][known.parts.indexOf(part)],
      );
      expectRelative(fieldOf(result, field), expected, 1e-6);
    }
  }
});
