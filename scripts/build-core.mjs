// The core has a budget of 30 kB after gzip, and these are the savings that an application's minifier cannot make.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { shortConstants, shortProperties } from './internal-names.mjs';
import { wgslWithConstants } from './wgsl-loader.mjs';

/** The modules that come first. The shaders get a code table of their own from gzip, and like code lies together. */
const LEADING_MODULES = ['src/gpu/shaders.ts'];

const FUNCTION = /^(async )?function (\w+)(\(.*\)) (\{$[\s\S]*?^\})/gm;

/** Only for functions that nothing mentions before their declaration, as an arrow is not hoisted. */
function withArrows(code) {
  return code.replace(FUNCTION, (declaration, prefix = '', name, parameters, body, at) => {
    const needed = code.search(new RegExp(`\\b${name}\\b`)) < at || /\b(?:this|arguments)\b[.[]/.test(body);
    return needed ? declaration : `var ${name} = ${prefix}${parameters} => ${body};`;
  });
}

export async function buildCore(common, outfile) {
  const constants = shortConstants();
  const bundle = async (shortNames) => {
    const { outputFiles } = await build({
      ...common,
      entryPoints: ['src/index.ts'],
      write: false,
      platform: 'neutral',
      plugins: [wgslWithConstants(constants)],
      mangleProps: new RegExp(`^(?:${Object.keys(shortNames).join('|')})$`),
      mangleCache: shortNames,
      mangleQuoted: true,
      minifySyntax: true,
      tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
      inject: LEADING_MODULES,
    });
    return outputFiles[0].text;
  };
  writeFileSync(outfile, withArrows(await bundle({ ...shortProperties(await bundle(constants)), ...constants })));
}
