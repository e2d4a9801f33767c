// Shortens the kernels, which saves every application about 5 kB after gzip. The minifiers for plain WGSL cannot read
// our directives, and work on whole programs, where we ship each file once.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commonestFirst, LETTERS, PAIRS, shareNames } from './short-names.mjs';
import { read, readWithImports, SHADERS, STATUSES } from './wgsl-files.mjs';

const PHRASES = JSON.parse(readFileSync(new URL('../src/gpu/phrases.json', import.meta.url), 'utf8'));

const FUNCTION = /^fn (?:.*\}$|[\s\S]*?^\})/gm;
const STRUCT = /^struct [^}]*\}/gm;
const GLOBAL = /(?<=^(?:fn|struct|alias|const) |var<[\w, ]+> )\w+/gm;
const LOCAL = /(?<=\b(?:let|var|const) )\w+|(?<!case )\b(?!default)[a-z]\w*(?=: )/g;
const NAMED_LITERAL = /^const ([A-Z][A-Z_\d]+) = (\d[\w.-]*);\n/gm;
const MEMBER = /\w+(?=: )/g;
const NAME = /(?<![.@#\w]|#import [\w-]*|@builtin\(|(?:enable |requires |diagnostic\()[\w, ]*)[A-Za-z]\w*/g;

const KEYWORD = /^(?:as|do|fn|if|of)$/;

/** Swizzles, and the members of WGSL's own structs. */
const BUILT_IN_MEMBER = /^(?:[xyzw]{1,4}|[rgba]{1,4}|fract|exp|whole|old_value|exchanged)$/;

const files = readdirSync(SHADERS, { recursive: true })
  .filter((name) => name.endsWith('.wgsl'))
  .sort()
  .map((name) => join(SHADERS, name));
const everything = files.map(read).join('\n');

/** Named literals that are shorter in the places where they are used. */
const literals = new Map([
  ...STATUSES,
  ...[...everything.matchAll(NAMED_LITERAL)]
    .map(([, name, literal]) => [name, literal, everything.split(new RegExp(`\\b${name}\\b`)).length - 2])
    .filter(
      ([name, literal, uses]) => everything.split(`const ${name} `).length === 2 && (uses <= 2 || literal.length <= 4),
    ),
]);

const LONGER_NAMES = [
  ...PAIRS.filter((pair) => !KEYWORD.test(pair) && !BUILT_IN_MEMBER.test(pair)),
  ...PAIRS.map((pair) => `${pair}0`),
];

// Globals that never meet in one kernel share a name.
const globalsOf = (code) => (code.match(GLOBAL) ?? []).filter((name) => !literals.has(name));
const globals = shareNames(
  new Set(globalsOf(everything)),
  files
    .map(readWithImports)
    .filter((code) => code.includes('@compute'))
    .map(globalsOf),
  LONGER_NAMES,
);

const structs = everything.match(STRUCT).map((struct) => struct.match(MEMBER));
const keptMembers = structs.flat().filter((name) => BUILT_IN_MEMBER.test(name));
const members = shareNames(
  structs.flat(),
  structs,
  [...LETTERS, ...LONGER_NAMES],
  keptMembers.map((name) => [name, name]),
);

/** So many locals have the same short name in every function, which makes the code around them repeat. */
const COMMON_LOCALS = 40;
const LOCAL_NAMES = ['', '_', '_1', '_2'].flatMap((suffix) => LETTERS.map((letter) => letter + suffix));
const localsOf = (code) => [...new Set(code.match(LOCAL))];
const allLocals = everything.match(FUNCTION).map(localsOf);
const commonLocals = shareNames(commonestFirst(allLocals.flat()).slice(0, COMMON_LOCALS), allLocals, LOCAL_NAMES);

/** No function may use a global whose name it also declares. */
function withShortLocals(code) {
  const locals = localsOf(code);
  const short = shareNames(locals, [locals], LOCAL_NAMES, commonLocals);
  return code.replace(NAME, (name) => (locals.includes(name) ? `§${short.get(name)}` : name));
}

export function withShortNames(text, constants) {
  return text
    .replace(NAMED_LITERAL, (line, name) => (literals.has(name) ? '' : line))
    .replace(/\b[A-Z][A-Z_\d]\w*/g, (name) => literals.get(name) ?? constants[name] ?? name)
    .replace(FUNCTION, withShortLocals)
    .replace(STRUCT, (struct) => struct.replace(MEMBER, (name) => `§${members.get(name)}`))
    .replace(/(?<=\.)[A-Za-z]\w*/g, (name) => members.get(name) ?? name)
    .replace(NAME, (name, at, whole) => (whole[at - 1] === '§' ? name : (globals.get(name) ?? name)))
    .replaceAll('§', '');
}

/** Also drops digits and defaults that say nothing. A space stays between two words, and between signs that could join. */
export function withoutSpaces(code) {
  return code
    .replace(/\s+/g, ' ')
    .replace(/ ?([(){}[\],;:?'#$`]) ?/g, '$1')
    .replace(/(?<=\w) (?=\W)|(?<=\W) (?=\w)| (?=[~!])|(?<!-) (?=-)/g, '')
    .replace(/(?<=\.\d{10})\d+|(?<=\d\.)0\b|\b0(?=\.[1-9]|\.0\d)|,read(?=>)/g, '')
    .replace(/,(?=[})])/g, '')
    .replace(/\bvec\d[uif]\([\du.,]+\)/g, (vector) => vector.replace(/(?<=\d)[u.](?=[,)])/g, '').replace('(0)', '()'))
    .trim();
}

/** An empty phrase holds the place of a character that a JavaScript string would have to escape. */
export function withShortPhrases(code) {
  return PHRASES.reduce((text, phrase, i) => (phrase ? text.replaceAll(phrase, String.fromCharCode(i)) : text), code);
}
