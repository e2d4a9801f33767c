// Turns a file of shaders/ into plain WGSL. docs/contributing.md describes the directives.
import type { ShaderSource } from './shader.js';

/** Numbers and booleans are tested by `#if`, and become WGSL constants, as does a string of WGSL. `#for` goes through a list. */
export type Constants = Record<string, number | boolean | string | readonly string[]>;

const FOR_EACH = /^#for (\$\w+) in (\w+)\n([\s\S]*?)^#endfor\n/gm;
const DIRECTIVE = /^#(if|elif|else|endif|import)\b *(.*)\n/m;
const LOOP = /^( *)@(unroll|rolled)(?:\((.*?)\))? for \(var (\w+) = 0u; \w+ < (\w+); \w+\+\+\) \{\n([\s\S]*?)^\1\}\n/gm;
const CAPITALISED_NAME = /\b[A-Z][A-Z0-9]+\w*/g;

function numberFor(term: string, constants: Constants): number {
  if (/^\d+$/.test(term)) return Number(term);
  const value = constants[term];
  if (value === undefined) throw new Error(`The shader needs the constant ${term}.`);
  return typeof value === 'object' ? value.length : Number(value);
}

/** Of the form `A && B > 1 || C`, without brackets. */
function holds(condition: string, constants: Constants): boolean {
  const isTrue = (comparison: string): boolean => {
    const [greater, less = '0'] = comparison.split(' > ');
    return numberFor(greater, constants) > numberFor(less, constants);
  };
  return condition.split(' || ').some((all) => all.split(' && ').every(isTrue));
}

/** Resolves every directive that starts with `#`. A file that was imported before is left out. */
function preprocess(source: ShaderSource, constants: Constants, imported: Set<ShaderSource>): string {
  if (imported.has(source)) return '';
  imported.add(source);
  const repeated = source.text.replace(FOR_EACH, (_, variable: string, list: string, body: string) =>
    (constants[list] as string[]).map((item) => body.replaceAll(variable, item)).join(''),
  );
  const pieces = repeated.split(DIRECTIVE);
  // For each open `#if`: whether this branch is kept, or one before it was, or a later one may be.
  const branches: ('kept' | 'passed' | 'waiting')[] = [];
  const isKept = (): boolean => branches.every((branch) => branch === 'kept');
  let code = pieces[0];
  for (let at = 1; at < pieces.length; at += 3) {
    const [directive, argument, text] = pieces.slice(at, at + 3);
    if (directive === 'import') {
      if (isKept()) code += preprocess(source.imports[argument], constants, imported);
    } else if (directive === 'endif') {
      branches.pop();
    } else {
      const waiting = directive === 'if' ? isKept() : branches.pop() === 'waiting';
      branches.push(!waiting ? 'passed' : directive === 'else' || holds(argument, constants) ? 'kept' : 'waiting');
    }
    if (isKept()) code += text;
  }
  return `${code}\n`;
}

function expandLoops(code: string, constants: Constants): string {
  return code.replace(LOOP, (_, indent, kind, condition, index, bound, inner) => {
    const length = numberFor(bound, constants);
    const body = expandLoops(inner, constants);
    if (kind === 'rolled' || (condition && !holds(condition, constants))) {
      // With the test at the top, SwiftShader runs the body once more after it has failed.
      const test = `${indent}  if (${index} == ${length - 1}u) { break; }\n`;
      return `${indent}for (var ${index} = 0u; ; ${index}++) {\n${body}${test}${indent}}\n`;
    }
    // Drivers keep an array in registers only if every index is a constant, and not all of them unroll.
    const copy = (_: unknown, i: number): string => `${indent}{ const ${index} = ${i}u;\n${body}${indent}}\n`;
    return Array.from({ length }, copy).join('');
  });
}

export function specialise(source: ShaderSource, constants: Constants): string {
  const text = preprocess(source, constants, new Set());
  let code = expandLoops(text, constants);
  // These come last, as an `enable` or a `diagnostic` must precede every declaration.
  for (const name of new Set(text.match(CAPITALISED_NAME))) {
    const value = constants[name];
    if (typeof value === 'boolean' || typeof value === 'string') code += `const ${name} = ${value};\n`;
    if (typeof value === 'number') code += `const ${name} = ${value}${value === value >>> 0 ? 'u' : ''};\n`;
  }
  return code;
}
