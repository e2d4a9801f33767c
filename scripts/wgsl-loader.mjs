// Turns a .wgsl file into a module: one in shaders/lib exports a Source, and any other a Shader (src/gpu/shader.ts).
import { basename, dirname } from 'node:path';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { IMPORT, importsOf, LIBRARY, pathOf, read, readWithImports, STATUSES } from './wgsl-files.mjs';
import { withoutSpaces, withShortNames, withShortPhrases } from './wgsl-minify.mjs';

const WORD_BYTES = 4;
const UNROLLED_LOOP = /^( *)@unroll(?:\((\w+)\))? for \(var (\w+) = 0u; \w+ < (\w+); \w+\+\+\) \{(\n[\s\S]*?)^\1\}$/m;

const variableFor = (name) => `lib_${name.replaceAll('-', '_')}`;

/** The text with its directives, other than imports, as the marks that src/gpu/shader.ts describes. */
function withMarks(text) {
  const marked = text.replace(
    UNROLLED_LOOP,
    (_, _indent, flag = '', index, bound, body) => `$${index},${bound},${flag};${body}\``,
  );
  if (marked !== text) return withMarks(marked);
  if (text.includes('@unroll')) throw new Error('@unroll needs a loop of the form: for (var i = 0u; i < N; i++) {');
  return text
    .replace(/#if (\w+)\n/g, '?$1;')
    .replace(/#else\n/g, "'")
    .replace(/#endif\n/g, '#');
}

/** The Source for a file's text, as JavaScript. */
function sourceOf(text, tidy) {
  const pieces = withMarks(text)
    .split(/#import ([\w-]+)\n/)
    .map((piece, i) => (i % 2 === 1 ? variableFor(piece) : piece.trim() && JSON.stringify(tidy(piece))));
  return `[${pieces.filter(Boolean).join(', ')}]`;
}

function reflectLayouts(path, shortNames) {
  const source = readWithImports(path);
  // Function bodies are left out: they hold directives, which are not WGSL until the shader is specialised.
  const { storage, uniforms } = new WgslReflect(source.match(/^struct View \{[^}]*\}|^@group.*$/gm).join('\n'));
  const [view] = uniforms;
  if (view.binding !== 0) throw new Error(`${path} must have its view at binding 0.`);
  const namesOf = (list) => list.map(({ name }) => shortNames[name] ?? name).join();
  const byPlace = (list, placeOf, length) =>
    namesOf(Array.from({ length }, (_, place) => list.find((entry) => placeOf(entry) === place) ?? { name: '' }));
  return {
    bindings: byPlace(storage, ({ binding }) => binding, Math.max(...storage.map(({ binding }) => binding)) + 1),
    viewWords: byPlace(view.members, ({ offset }) => offset / WORD_BYTES, view.size / WORD_BYTES),
  };
}

export function loadShader(path, shortNames = {}) {
  const text = read(path);
  const isKernel = text.includes('@compute');
  if (!isKernel && dirname(path) !== LIBRARY) {
    // Text for an application's own shader, which its author may have to read.
    const readable = (file) => sourceOf(read(file), String);
    const statuses = STATUSES.map(([name, literal]) => `const ${name} = ${literal};\n`).join('');
    return `${importsOf(path)
      .map((name) => `const ${variableFor(name)} = ${readable(pathOf(name))};\n`)
      .join('')}export default { source: ${sourceOf(text + statuses, String)} };`;
  }
  // Each import stays a module of its own, so that a bundle holds it once.
  const imports = [...text.matchAll(IMPORT)].map(
    ([, name]) => `import ${variableFor(name)} from ${JSON.stringify(pathOf(name))};\n`,
  );
  const source = sourceOf(withShortNames(text, shortNames), (code) => withShortPhrases(withoutSpaces(code)));
  const layouts = isKernel && JSON.stringify({ name: basename(path, '.wgsl'), ...reflectLayouts(path, shortNames) });
  return `${imports.join('')}export default ${isKernel ? `{ source: ${source}, ${layouts.slice(1)}` : source};`;
}

/** For a build that gives the host's constants and properties these other names. */
export function wgslWithNames(shortNames) {
  return {
    name: 'wgsl',
    setup: (build) => build.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({ contents: loadShader(path, shortNames) })),
  };
}

export const esbuildWgsl = wgslWithNames({});

export const viteWgsl = {
  name: 'wgsl',
  load: (path) => (path.endsWith('.wgsl') ? loadShader(path) : undefined),
};
