// From a formula to its variables and their products, by Wilkinson and Rogers's rules as R has them.
import { show } from '../../util/show.js';
import { type Node, namesIn, parse, refuseFormula } from './expression.js';

const MAX_PRODUCTS = 4096;
const MAX_COLUMNS = { poly: 10, spline: 100 };

/** A variable before the data have set its centre or its knots. */
export interface Written {
  name: string;
  expression?: string;
  basis?: { kind: 'poly' | 'spline'; columns: number };
}

export interface Formula {
  variables: Written[];
  products: number[][];
  /** The predictors that it reads, and those of them that are in `factor()`. */
  predictors: string[];
  categorical: string[];
}

type Products = number[][];

function distinct(products: Products): Products {
  const kept = [...new Map(products.map((product) => [`${product}`, product])).values()];
  return kept.length > MAX_PRODUCTS ? refuseFormula(`has more than ${MAX_PRODUCTS} terms`) : kept;
}

function crossed(left: Products, right: Products): Products {
  if (left.length * right.length > 64 * MAX_PRODUCTS) refuseFormula(`has more than ${MAX_PRODUCTS} terms`);
  return distinct(left.flatMap((a) => right.map((b) => [...new Set([...a, ...b])].sort((i, k) => i - k))));
}

function wholeNumberIn(node: Node | undefined, most: number, place: Node): number {
  if (node?.kind === 'number' && Number.isInteger(node.value) && node.value >= 1 && node.value <= most)
    return node.value;
  return refuseFormula(`needs a whole number from 1 to ${most} at the end of ${show(place.text)}`);
}

function variableOf(node: Node): Written {
  if (node.kind === 'name') return { name: node.name };
  const name = node.text.replace(/`[^`]*`|\s+/g, (piece) => (piece[0] === '`' ? piece : '')).replaceAll(',', ', ');
  if (node.kind !== 'call' || !['poly', 'spline', 'ns'].includes(node.name)) return { name, expression: node.text };
  const kind = node.name === 'poly' ? 'poly' : 'spline';
  const columns = wholeNumberIn(node.operands.length === 2 ? node.operands[1] : undefined, MAX_COLUMNS[kind], node);
  return { name, expression: node.operands[0].text, basis: { kind, columns } };
}

export function predictorsOf({ name, expression }: Pick<Written, 'name' | 'expression'>): string[] {
  return expression === undefined ? [name] : namesIn(parse(expression));
}

/** The formula that adds up these predictors. */
export function sumOfPredictors(names: readonly string[]): Formula {
  return {
    variables: names.map((name) => ({ name })),
    products: names.map((_, i) => [i]),
    predictors: [...names],
    categorical: [],
  };
}

export function readFormula(text: string): Formula {
  if (typeof text !== 'string') throw new TypeError(`The formula must be text; got ${show(text)}.`);
  if (/^[^~`]*[^~`\s][^~`]*~/.test(text)) refuseFormula('has something before "~". The parts are named apart from it');
  const variables: Written[] = [];
  const categorical = new Set<string>();
  const noIntercept = (): never => refuseFormula('cannot leave out the intercept');

  function single(node: Node): Products {
    const variable = variableOf(node);
    if (predictorsOf(variable).length === 0) refuseFormula(`has no predictor in ${show(node.text)}`);
    const known = variables.findIndex(({ name }) => name === variable.name);
    return [[known < 0 ? variables.push(variable) - 1 : known]];
  }

  function expand(node: Node): Products {
    if (node.kind === 'number')
      return node.value === 1
        ? []
        : node.value === 0
          ? noIntercept()
          : refuseFormula(`has ${node.text} for a term. A column of that name goes in \`backticks\``);
    if (node.kind === 'name') return single(node);
    const [first, second] = node.operands;
    if (node.kind === 'call') {
      if (node.name !== 'factor') return single(node);
      if (first.kind !== 'name' || second) return refuseFormula(`needs one predictor's name in ${show(node.text)}`);
      categorical.add(first.name);
      return single(first);
    }
    if (node.name === '-' && (second ?? first).kind === 'number') noIntercept();
    if (!second) refuseFormula(`has a sign with nothing before it, in ${show(node.text)}`);
    // R takes x^2 for x, which nobody who writes it means.
    if (node.name === '^' && first.kind !== 'operator') return single(node);
    const left = expand(first);
    if (node.name === '^') {
      let power = left;
      for (let order = wholeNumberIn(second, 10, node); order > 1; order--) power = crossed(power, left);
      return power;
    }
    const right = expand(second);
    if (node.name === '+') return distinct([...left, ...right]);
    if (node.name === '-') return left.filter((product) => !right.some((other) => `${other}` === `${product}`));
    if (node.name === '/') return distinct([...left, ...crossed([left.flat()], right)]);
    return distinct([...(node.name === '*' ? [...left, ...right] : []), ...crossed(left, right)]);
  }

  const products = expand(parse(text.replace(/^\s*~/, (start) => ' '.repeat(start.length))));
  const used = [...new Set(products.flat())].sort((a, b) => a - b);
  const predictors = [...new Set(used.flatMap((i) => predictorsOf(variables[i])))];
  return {
    variables: used.map((i) => variables[i]),
    products: products.map((product) => product.map((i) => used.indexOf(i))).sort((a, b) => a.length - b.length),
    predictors,
    categorical: predictors.filter((name) => categorical.has(name)),
  };
}

/** The predictors that a formula reads, in its order, and whether each is in `factor()`. */
export function formulaPredictors(formula: string): { name: string; categorical: boolean }[] {
  const { predictors, categorical } = readFormula(formula);
  return predictors.map((name) => ({ name, categorical: categorical.includes(name) }));
}
