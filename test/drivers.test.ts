import { describe, expect, it } from 'vitest';
import { onGpuHost } from './support/hosts.js';

const page = onGpuHost('test/page/drivers.ts');

const REFUSAL = /^DriverError: The adapter test adapter failed the check of the kernel for /;

async function expectOutcome(fault, parts, outcome) {
  expect(await page.evaluateOn(fault, parts)).toEqual({
    outcomes: [outcome],
    pastBounds: {},
    demanded: outcome === 'failed' ? expect.stringMatching(REFUSAL) : 'no error',
  });
}

describe('the check on first use keeps results right', () => {
  it.each([
    ['none', 40, 'passed'],
    ['exp2 is 0.01% high', 13, 'failed'],
    ['round truncates', 13, 'failed'],
    ['a reciprocal has 14 bits', 3, 'failed'],
    ['no barrier', 10, 'plain'],
    ['no barrier', 2000, 'failed'],
    ['the tile drops a store', 10, 'plain'],
    ['later workgroups store nothing', 3, 'failed'],
    ['NaN is assumed away', 3, 'failed'],
    ['nothing compiles', 3, 'failed'],
  ])('where %s, at K = %i: %s', expectOutcome);

  it.for(['a shuffle stays in place', 'lanes are taken to follow the local index', 'subgroups do not compile'])(
    'where %s',
    async (fault) => expectOutcome(fault, 40, (await page.hasSubgroups()) ? 'plain' : 'passed'),
  );
});

it.each([
  ['the tile drops a store', ['mean'], 'plain'],
  ['the status is not stored', ['mean'], 'failed'],
  ['a reciprocal has 14 bits', ['totalLogLikelihood'], 'failed'],
  ['log has the wrong base', ['sample'], 'failed'],
  ['a reciprocal has 14 bits', ['logMixture'], 'failed'],
])('prepare checks its kernel, where %s, for %j', async (fault, outputs, outcome) => {
  const allPairs = outputs[0] === 'logMixture' || undefined;
  expect(await page.prepareOn(fault, { parts: 4, parameter: 'eta', outputs, allPairs })).toEqual({
    failure: outcome === 'failed' ? expect.stringMatching(REFUSAL) : 'no error',
    outcomes: [outcome],
  });
});

it.each([
  ['none', false, /^no error/],
  ['the tile drops a store', true, /^no error/],
  ['the tile drops a store', false, REFUSAL],
  ['nothing compiles', false, /did not compile/],
])(
  'prepareSync gives no wrong kernel once it is checked, where %s (checkKernel first: %s)',
  async (fault, first, end) => {
    expect(await page.prepareSyncOn(fault, 10, first)).toMatch(end);
  },
);

it('checkWgsl tells a right driver from a wrong one', async () => {
  expect(await page.checkWgslOn('none', { parts: 5, parameter: 'lambda', close: true, prefix: 'my' })).toBe('no error');
  expect(await page.checkWgslOn('exp2 is 0.01% high', { parts: 13 })).toMatch(REFUSAL);
});
