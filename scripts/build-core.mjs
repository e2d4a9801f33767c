// The core has a budget of 30 kB after gzip, and these are the savings that an application's minifier cannot make.
import { writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';
import { shortConstants, shortProperties } from './internal-names.mjs';
import { wgslWithNames } from './wgsl-loader.mjs';

const NUMBER = /(?<=^(?:var|[^\s/].*,) )([A-Z][A-Z_\d]+) = ([\d.e-]+)(?=[,;])/gm;
const FUNCTION = /^(async )?function (\w+)(\(.*\)) (\{$[\s\S]*?^\})/gm;

/** Only for functions that nothing mentions before their declaration, as an arrow is not hoisted. */
function withArrows(code) {
  return code.replace(FUNCTION, (declaration, prefix = '', name, parameters, body, at) => {
    const needed = code.search(new RegExp(`\\b${name}\\b`)) < at || /\b(?:this|arguments)\b[.[]/.test(body);
    return needed ? declaration : `var ${name} = ${prefix}${parameters} => ${body};`;
  });
}

/** An application's minifier folds a named number only if it is very short. */
async function withNumbersInPlace(code) {
  const define = Object.fromEntries([...code.matchAll(NUMBER)].map(([, name, value]) => [name, value]));
  return (
    await transform(
      code.replace(NUMBER, (_, name, value) => `_${name} = ${value}`),
      { define, format: 'esm', treeShaking: true },
    )
  ).code;
}

export async function buildCore(common, outfile) {
  const constants = shortConstants();
  const bundle = async (shortNames) => {
    const { outputFiles } = await build({
      ...common,
      entryPoints: ['src/index.ts'],
      write: false,
      platform: 'neutral',
      plugins: [wgslWithNames(shortNames)],
      mangleProps: new RegExp(`^(?:${Object.keys(shortNames).join('|')})$`),
      mangleCache: shortNames,
      mangleQuoted: true,
      minifySyntax: true,
      tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
      // Puts the shaders first, where gzip gives them a code table of their own.
      inject: ['src/gpu/shaders.ts'],
    });
    return outputFiles[0].text;
  };
  const code = await bundle({ ...shortProperties(await bundle(constants)), ...constants });
  writeFileSync(outfile, withArrows(await withNumbersInPlace(code)));
}
