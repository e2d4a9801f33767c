// The property names that only the library's own code sees. An application's minifier cannot know them, so the build
// shortens them, which saves about 2.5 kB after gzip.
import { readdirSync, readFileSync } from 'node:fs';
import { parseAst } from 'vite';
import { CAPITALS, commonestFirst, LETTERS, PAIRS, shareNames } from './short-names.mjs';

const MEMBER = /(?<=^ {2}(?:private |readonly |async |\*)*)\w+(?=\??[(:<]| = )/gm;
const OPTIONAL_MEMBER = /(?<=^ {2}(?:readonly )?)\w+(?=\?[(:])/gm;
const QUOTED = /(?<=(?<!\b[A-Z]\w*[a-z]\[)')\w+(?=')/g;
const DECLARATION = /^(?:export )?(?:class|interface) [\s\S]*?^\}/gm;
const PUBLIC_FILE = /^(?!regression|table).*(?:types|limits)\.ts$/;

const read = (path) => readFileSync(path, 'utf8').replace(/\/\*[\s\S]*?\*\/|\/\/ .*/g, '');

function readAll(folder, pattern) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
  return names.map((name) => read(`${folder}/${name}`)).join('\n');
}

function platformNames() {
  const globals = Object.values(Object.getOwnPropertyDescriptors(globalThis)).map(({ value }) => value);
  const owners = [
    ...globals.filter((value) => value !== console),
    Object.getPrototypeOf(Float32Array),
    MessageChannel,
    MessagePort,
    AbortController,
    AbortSignal,
  ];
  const inNode = owners
    .flatMap((owner) => [owner, owner?.prototype])
    .flatMap((owner) => Object.getOwnPropertyNames(owner ?? {}));
  return [
    ...inNode,
    'next',
    'done',
    'value',
    'cause',
    ...read('node_modules/@webgpu/types/dist/index.d.ts').match(MEMBER),
  ];
}

function internalNames(source) {
  const views = readAll('shaders', /\.wgsl$/)
    .match(/^struct View \{[^}]*\}/gm)
    .join();
  const reserved = new Set([
    ...platformNames(),
    ...read('src/batch/invalid-row.ts').match(MEMBER),
    ...readAll('src', PUBLIC_FILE).match(/\w+(?=\??[(:<])/g),
    // These may be looked up by a computed key.
    ...source.match(QUOTED),
    ...views.match(/\w+(?=: (?!u32))/g),
  ]);
  // A view's numbers are set by name, which the WGSL loader shortens alike. Its other members name bindings.
  const counts = views.match(/\w+(?=: u32)/g);
  const declared = [...source.match(DECLARATION).join('\n').match(MEMBER), ...counts];
  return [...new Set(declared)].filter((name) => !reserved.has(name));
}

function nodesIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  return [node, ...Object.values(node).flatMap(nodesIn)];
}

const ofType = (nodes, ...types) => nodes.filter(({ type }) => types.includes(type));
const nameOf = ({ key, property }) => (key ?? property)?.name ?? [];

function membersOf(classNode) {
  const used = ofType(nodesIn(classNode), 'MemberExpression').filter(({ object }) => object.type === 'ThisExpression');
  return [...classNode.body.body, ...used].flatMap(nameOf);
}

/**
 * A short name for each internal property of the bundled code. Those that only classes have share names from one class
 * to the next, so an instance must never be spread into an object.
 */
export function shortProperties(code) {
  const source = readAll('src', /^(?!cli|regression|table|tfjs).*\.ts$/);
  const nodes = nodesIn(parseAst(code));
  const uses = ofType(nodes, 'MemberExpression', 'Property', 'MethodDefinition').flatMap(nameOf);
  const internal = internalNames(source).filter((name) => uses.includes(name));

  const classes = ofType(nodes, 'ClassExpression', 'ClassDeclaration');
  const parents = classes.map(({ superClass }) => superClass?.name);
  const related = ofType(nodes, 'VariableDeclarator')
    .filter(({ id, init }) => classes.includes(init) && (init.superClass || parents.includes(id.name)))
    .flatMap(({ init }) => membersOf(init));
  const members = classes.map(membersOf);
  const keys = ofType(nodes, 'ObjectExpression').flatMap(({ properties }) => properties.flatMap(nameOf));
  const plain = commonestFirst(uses).filter(
    (name) => internal.includes(name) && (keys.includes(name) || !members.flat().includes(name)),
  );
  // An optional member may be looked for on an instance that lacks it.
  const optional = source.match(DECLARATION).join('\n').match(OPTIONAL_MEMBER);
  const groups = [plain, related, ...members.map((own) => [...own, ...optional])];

  const kept = [...uses, ...source.match(QUOTED)].filter((name) => !internal.includes(name));
  const shortNames = [...LETTERS, ...CAPITALS, ...PAIRS].filter((name) => !kept.includes(name));
  const ordered = [...plain, ...members.flat().filter((name) => internal.includes(name))];
  return Object.fromEntries(shareNames(ordered, groups, shortNames));
}

/** Bindings that callers know by another name or not at all. The code also spells them as strings. */
export const SHORT_BINDINGS = { parameters: 'P', summaries: 'S', wideParameters: 'W', wideX: 'X' };

/** Shortens the names that are made or compared as text, in the host's code and the shaders alike. */
export function withShortStrings(code) {
  return code
    .replace(/(?<=")\w+(?=")|(?<=\bHAS_)\w+/g, (name) =>
      Object.hasOwn(SHORT_BINDINGS, name) ? SHORT_BINDINGS[name] : name,
    )
    .replace(/(?:HAS|UP_TO|WANTS)_(?=[a-z\d"$]|[A-Z]\b)/g, (prefix) => prefix[0]);
}

/** A short name for each constant that the host spells out for the shaders. */
export function shortConstants() {
  const names = new Set(
    readAll('src/gpu', /\.ts$/).match(/(?<=(?:^ {4,}|constants: \{ (?:\w+, )*))[A-Z][A-Z_]+(?=[:, ])/gm),
  );
  const inShaders = commonestFirst(readAll('shaders', /\.wgsl$/).match(/\w+/g)).filter((name) => names.has(name));
  return Object.fromEntries(inShaders.map((name, i) => [name, CAPITALS[i] ?? `K${i - CAPITALS.length}`]));
}
