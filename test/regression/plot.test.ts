import { expect, it } from 'vitest';
import { effectPlots, labelOf, plottedShares, rowsToPlot } from '../../dist/plot/index.js';
import { fit } from '../../dist/regression/index.js';
import { sample } from './support.js';

it.each([2, 3, 5])('thins rows that alternate among %i groups to some of each', (groups) => {
  for (const most of [1200, 800, 480]) {
    const rows = rowsToPlot(2400, most);
    expect(new Set(rows).size).toBe(most);
    const share = rows.filter((row) => row % groups === 0).length / most;
    expect(Math.abs(share - 1 / groups)).toBeLessThan(0.07);
  }
  expect(rowsToPlot(3, 10)).toEqual([0, 1, 2]);
});

it('plots the clearest terms and parts', async () => {
  const result = await fit(await sample(100));
  const plots = effectPlots(result, { terms: 2, parts: 2 });
  expect(plots.map(({ plot }) => plot.y.domain.length)).toEqual([2, 2]);
  expect([plots[0].term, plots[0].effects[0]]).toEqual(['z0', result.effects[0]]);
});

it('takes the closed shares of the largest parts, in the rows that have weight', async () => {
  const data = {
    parts: ['a', 'b', 'c'],
    x: [1, 2, 5, 9, 0, 0, 0, 1, 3],
    predictors: { z: [1, 2, 3] },
    weights: [1, 0, 2],
  };
  const predict = async ({ predictors }) => ({ mean: predictors.z.flatMap((z) => [0.1, z / 10, 0.9 - z / 10]) });
  expect(await plottedShares(data, predict, { parts: 2 })).toEqual({
    parts: ['c', 'b'],
    observed: [
      [0.625, 0.25],
      [0.75, 0.25],
    ],
    fitted: [
      [0.9 - 0.1, 0.1],
      [0.9 - 0.3, 0.3],
    ],
    allParts: 3,
    allRows: 2,
  });
});

it.each([
  ['clay', 'clay'],
  ['f__Leptotrichiaceae; g__Sneathia', '…g__Sneathia'],
  ['professional_and_business_services', '…business_services'],
  ['Pneumonoultramicroscopic x', '…noultramicroscopic x'],
])('shortens %s to whole words, if enough of it is left', (name, label) => {
  expect(labelOf(name, 21)).toBe(label);
});

it('marks the axis of effects in percentage points', () => {
  const [{ plot }] = effectPlots({ effects: [{ part: 'a', term: 'z', estimate: 0.07, lower: 0, upper: 0.1, q: 1 }] });
  expect([plot.x.label, plot.x.tickFormat(0.07)]).toEqual(['Change in percentage points', '7']);
});
