// Families of hard rows. Each gives [value, count] pairs whose counts sum to K.

/** Few enough distinct values for the oracle to be quick. */
const MAX_LEVELS = 16;

function spreadOver(parts, value, most = MAX_LEVELS) {
  const levels = Math.min(parts, most);
  return Array.from({ length: levels }, (_, i) => [value(i), Math.floor((parts + i) / levels)]);
}

const twoLevel = (parts, top, gap) => [
  [0, top],
  [-gap, parts - top],
];

const withAbsent = (parts, absent, value) => [[absent, parts >> 1], ...spreadOver(parts - (parts >> 1), value)];

export const FAMILIES = {
  eta: {
    'all tied': (parts) => [[1.5, parts]],
    'near ties': (parts, random) => spreadOver(parts, () => 1e-6 * random.normal()),
    'one ulp apart': (parts) => spreadOver(parts, (i) => 1 + i * 2 ** -23),
    'normal, sd 1': (parts, random) => spreadOver(parts, () => random.normal()),
    'normal, sd 30': (parts, random) => spreadOver(parts, () => 30 * random.normal()),
    'offset 1e6': (parts, random) => spreadOver(parts, () => 1e6 + 3 * random.normal()),
    'offset −3e38': (parts) => [[-3e38, parts]],
    'gaps up to 1e29': (parts) => [[0, 1], ...spreadOver(parts - 1, (i) => -(10 ** (29 - 3 * i)), 8)],
    'the rest 1e8 below': (parts) => twoLevel(parts, 1, 1e8),
    'two-level, gap K − √K': (parts) => twoLevel(parts, 1, parts - Math.sqrt(parts)),
    'two-level, gap K + √K / 2': (parts) => twoLevel(parts, 1, parts + Math.sqrt(parts) / 2),
    'two-level, gap K + 2√K': (parts) => twoLevel(parts, 1, parts + 2 * Math.sqrt(parts)),
    'two-level, half on top': (parts) => twoLevel(parts, parts >> 1, 1.1 * parts),
    'half absent': (parts, random) => withAbsent(parts, -Infinity, () => 3 * random.normal()),
    'two present': (parts) => [
      [0.25, 1],
      [-1, 1],
      [-Infinity, parts - 2],
    ],
    'one present': (parts) => [
      [-7, 1],
      [-Infinity, parts - 1],
    ],
  },
  lambda: {
    'uniform weights': (parts, random) => spreadOver(parts, () => random.uniform()),
    'near ties': (parts) => spreadOver(parts, (i) => Math.SQRT2 + (i - 3) * 2 ** -23),
    'huge weights': (parts, random) => spreadOver(parts, () => 3.4e38 * random.uniform()),
    'subnormal weights': (parts) => spreadOver(parts, (i) => (1 + 7 * i) * 2 ** -149),
    'the whole range': (parts) => [[3e38, 1], ...spreadOver(parts - 1, (i) => 2 ** (-149 + 17 * i))],
    'half zero': (parts, random) => withAbsent(parts, 0, () => random.uniform() ** 8),
  },
};

/** Both sides of every K at which a tiling or the rule changes. A test holds this list to the code. */
export const PARTS = {
  eta: [
    2,
    3,
    4,
    10,
    100,
    ...[5, 12, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768].flatMap((k) => [k, k + 1]),
    65536,
  ],
  lambda: [2, 3, 13, 33, 129, 1025, 65536],
};

/** Where second moments are kept too. A shader for them takes seconds to compile on a software adapter. */
export const MOMENT_PARTS = {
  eta: [2, 3, 4, 5, 10, 32, 33, 64, 100, 129, 513, 1024, 1025, 4096, 65536],
  lambda: [3, 13, 129],
};

/** Where pairs of rows are tested: both forms of each tiling, and the ends of the range. */
export const PAIRED_PARTS = { eta: [2, 3, 10, 100, 1025, 65536], lambda: [3, 129] };
