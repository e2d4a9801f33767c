/** By how often JavaScript uses them, so that short names get gzip's short codes. */
export const LETTERS = [...'etraicnsoluhfdbmpvgwyxkzjq'];

export const CAPITALS = LETTERS.map((letter) => letter.toUpperCase());

/** Those of the commonest letters come first. */
export const PAIRS = [
  ...new Set(LETTERS.flatMap((last, i) => LETTERS.slice(0, i + 1).flatMap((other) => [last + other, other + last]))),
];

export function commonestFirst(words) {
  const uses = new Map();
  for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);
  return [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
}

/** Gives each name in turn the first short one that no name in a group with it has. `given` are settled already. */
export function shareNames(names, groups, shortNames, given = []) {
  const short = new Map(given);
  for (const name of names) {
    const rivals = groups.filter((group) => group.includes(name)).flat();
    const taken = new Set(rivals.map((rival) => short.get(rival)));
    const free = shortNames.find((candidate) => !taken.has(candidate));
    if (!short.has(name)) short.set(name, free);
  }
  return short;
}
