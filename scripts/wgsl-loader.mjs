// Turns a .wgsl file into a module that exports its text, its imports and its layout: a Shader of src/gpu/shader.ts.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';

const WORD_BYTES = 4;
const IMPORT = /^#import ([\w/-]+)$/gm;
const LAYOUT_DECLARATION = /^struct View \{[^}]*\}|^alias Spans .*$|^@group.*$/gm;

const pathOf = (name) => fileURLToPath(new URL(`../shaders/lib/${name}.wgsl`, import.meta.url));
const importsOf = (text) => [...text.matchAll(IMPORT)].map(([, name]) => name);

function addWithImports(path, texts) {
  if (texts.has(path)) return texts;
  texts.set(path, readFileSync(path, 'utf8'));
  for (const name of importsOf(texts.get(path))) addWithImports(pathOf(name), texts);
  return texts;
}

function reflectLayout(path) {
  // Functions are left out: they hold directives, which are not WGSL until the shader is specialised.
  const declarations = [...addWithImports(path, new Map()).values()].join('\n').match(LAYOUT_DECLARATION);
  const { storage, uniforms } = new WgslReflect(declarations.join('\n'));
  const [view] = uniforms;
  return {
    storage: Object.fromEntries(storage.map(({ name, binding, access }) => [name, { binding, access }])),
    view: {
      binding: view.binding,
      words: view.size / WORD_BYTES,
      offsets: Object.fromEntries(view.members.map(({ name, offset }) => [name, offset / WORD_BYTES])),
    },
  };
}

function loadShader(path) {
  const text = readFileSync(path, 'utf8');
  const names = importsOf(text);
  const layout = text.includes('@compute') ? reflectLayout(path) : undefined;
  // Each import stays a module of its own, so that a bundle holds it once.
  return `${names.map((name, i) => `import library${i} from ${JSON.stringify(pathOf(name))};\n`).join('')}
    export default {
      name: ${JSON.stringify(basename(path, '.wgsl'))},
      text: \`${text.replace(/[`\\]|\$\{/g, '\\$&')}\`,
      imports: { ${names.map((name, i) => `${JSON.stringify(name)}: library${i}`).join(', ')} },
      layout: ${JSON.stringify(layout)},
    };`;
}

export const esbuildWgsl = {
  name: 'wgsl',
  setup: (build) => build.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({ contents: loadShader(path) })),
};

export const viteWgsl = {
  name: 'wgsl',
  load: (path) => (path.endsWith('.wgsl') ? loadShader(path) : undefined),
};
