// Valid rows of each kind of input, easy and hard, on which a kernel is tried before it is trusted. f16 holds their range.

/** `noise` gives numbers from 0 to 1. */
export type Example = (row: number, width: number, noise: () => number) => number[];

/** The rows take turns. One part far above all the others is hardest for the quadrature. */
export const FAMILIES = ['two levels', 'scattered', 'wide, with an absent part', 'nearly tied', 'two parts'] as const;

type Family = (typeof FAMILIES)[number];

export function familyOf(row: number): Family {
  return FAMILIES[row % FAMILIES.length];
}

/** With `absent` for the parts that this row's parameters lack, on which its shares are 0 too. */
function rowOf(row: number, width: number, absent: number, entryOf: (part: number) => number): number[] {
  const family = familyOf(row);
  const isAbsent = (part: number): boolean =>
    family === 'two parts' ? part > 0 && part < width - 1 : family === 'wide, with an absent part' && part === 1;
  return Array.from({ length: width }, (_, part) => (isAbsent(part) ? absent : entryOf(part)));
}

export function uniformExample(least: number, most: number): Example {
  return (_, width, noise) => Array.from({ length: width }, () => least + (most - least) * noise());
}

export const logitsExample: Example = (row, width, noise) => {
  const top = Math.floor(noise() * width);
  const depth = Math.min(width + 2 * Math.sqrt(width), 60_000);
  const logits: Record<Family, (part: number) => number> = {
    'two levels': (part) => (part === top ? 1 : -depth),
    scattered: () => 12 * noise() - 6,
    'wide, with an absent part': () => -depth * noise(),
    'nearly tied': () => noise() / 64,
    'two parts': () => 4 * noise() - 2,
  };
  return rowOf(row, width, -Infinity, logits[familyOf(row)]);
};

export const lambdaExample: Example = (row, width, noise) => rowOf(row, width, 0, () => 2 ** (2 - 6 * noise()));

export const sharesExample: Example = (row, width, noise) => {
  const amounts = rowOf(row, width, 0, () => 0.1 + noise() ** 4);
  const sum = amounts.reduce((a, b) => a + b);
  return amounts.map((amount) => amount / sum);
};
