// The core has a budget of 30 kB after gzip, and these are the savings that an application's minifier cannot make.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { rearranged } from './declarations.mjs';
import { SHORT_BINDINGS, shortConstants, shortProperties, withShortStrings } from './internal-names.mjs';
import { wgslWithNames } from './wgsl-loader.mjs';

const NEEDLESS_NEW = /\bnew (?=(?:Type|Range)?Error\()/g;

export async function buildCore(common, outfile) {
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
    });
    return outputFiles[0].text;
  };
  const code = await bundle({
    ...shortProperties(await bundle(SHORT_BINDINGS)),
    ...SHORT_BINDINGS,
    ...shortConstants(),
  });
  writeFileSync(outfile, rearranged(withShortStrings(code).replace(NEEDLESS_NEW, '')));
}
