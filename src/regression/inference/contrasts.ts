// What the effects and the tests of a model are of.
import type { Design } from '../design/design.js';
import { predictorsOf } from '../design/formula.js';

/**
 * Something that can change while all else stays: a variable such as `log(depth)` if no other reads its predictors, and
 * otherwise a predictor, with all the variables that read it.
 */
export interface Focus {
  name: string;
  /** The name of its test. */
  predictorName: string;
  variables: number[];
  /** Set if it is a predictor that changes, rather than the one variable. */
  predictor: number | undefined;
  levels: string[] | undefined;
}

/** The effects of one focus or, for an interaction, of several at once: the change in one's effect with another. */
export interface Family {
  foci: Focus[];
  /** For each effect, the level of each focus, or 1 for a number. */
  effects: { name: string; levels: number[] }[];
}

export interface Hypothesis {
  name: string;
  /** 1 for each term that the model lacks under it, by place. */
  excluded: Uint8Array;
  variables: number[];
}

function fociOf({ coding: { variables }, predictors, levels }: Design): Focus[] {
  const reads = variables.map(predictorsOf);
  const readers = new Map(
    predictors.map(({ name }) => [name, [...reads.keys()].filter((i) => reads[i].includes(name))]),
  );
  return predictors.flatMap(({ name }, predictor): Focus[] => {
    const own = readers.get(name) as number[];
    const [variable, read] = [variables[own[0]], reads[own[0]]];
    const isAlone = !variable.polynomial && !variable.knots && read.every((other) => readers.get(other)?.length === 1);
    if (!isAlone) return [{ name, predictorName: name, variables: own, predictor, levels: undefined }];
    const predictorName = read.length === 1 ? name : variable.name;
    return name === read[0]
      ? [{ name: variable.name, predictorName, variables: own, predictor: undefined, levels: levels[own[0]] }]
      : [];
  });
}

function familyOf(foci: Focus[]): Family {
  const effects = foci.reduce<Family['effects']>(
    (earlier, focus) =>
      (focus.levels?.slice(1).map((level) => `${focus.name}=${level}`) ?? [focus.name]).flatMap((name, i) =>
        earlier.map((effect) => ({
          name: effect.levels.length > 0 ? `${effect.name}:${name}` : name,
          levels: [...effect.levels, i + 1],
        })),
      ),
    [{ name: '', levels: [] }],
  );
  return { foci, effects };
}

export function familiesOf(design: Design): Family[] {
  const foci = fociOf(design);
  const sets = new Map(foci.map((focus, i) => [`${i}`, [focus]]));
  for (const product of design.coding.products.filter(({ length }) => length > 1)) {
    const involved = [...foci.keys()].filter((i) => foci[i].variables.some((variable) => product.includes(variable)));
    sets.set(
      `${involved}`,
      involved.map((i) => foci[i]),
    );
  }
  return [...sets.values()].map(familyOf);
}

/** That the terms which have `some` or `every` one of the foci are 0. */
export function hypothesisOf({ terms, layout }: Design, foci: Focus[], which: 'some' | 'every'): Hypothesis {
  const excluded = new Uint8Array(layout.size);
  for (const { product, place } of terms)
    excluded[place] = Number(foci[which](({ variables }) => variables.some((variable) => product.includes(variable))));
  return {
    name: foci.map(({ predictorName }) => predictorName).join(':'),
    excluded,
    variables: foci.flatMap(({ variables }) => variables),
  };
}
