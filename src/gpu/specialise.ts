import PHRASES from './phrases.json' with { type: 'json' };
import type { Source } from './shader.js';

/** Numbers become WGSL constants; booleans choose `#if` branches and `@unroll(FLAG)` loops. */
export type Constants = Record<string, number | boolean>;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they stand for the phrases
const PHRASE = /[\0-\t\v-\x1f]/g;
const BRANCH_MARK = /(\?\w+;|['#])/;
const INNERMOST_LOOP = /\$(\w+),(\w+),(\w*);([^$`]*)`/;

/** Plain WGSL from one of the files in shaders/. */
export function specialise(source: Source, constants: Constants): string {
  const imported = new Set<Source>();
  const branches: unknown[] = [];
  let code = '';
  const lookUp = (name: string): number | boolean => {
    if (!(name in constants)) throw new Error(`The shader needs the constant ${name}.`);
    return constants[name];
  };
  const add = (piece: Source[number]): void => {
    if (typeof piece === 'string') {
      for (const text of piece.replace(PHRASE, (sign) => PHRASES[sign.charCodeAt(0)]).split(BRANCH_MARK)) {
        if (text === '#') branches.pop();
        else if (text === "'") branches.push(!branches.pop());
        else if (text[0] === '?') branches.push(branches.every(Boolean) && lookUp(text.slice(1, -1)));
        else if (branches.every(Boolean)) code += text;
      }
    } else if (branches.every(Boolean) && !imported.has(piece)) {
      imported.add(piece);
      piece.forEach(add);
    }
  };
  add(source);
  while (INNERMOST_LOOP.test(code)) {
    code = code.replace(INNERMOST_LOOP, (_, index, bound, flag, body) => {
      const length = Number(bound) || Number(lookUp(bound));
      // SwiftShader runs the body once more after a test at the top has failed.
      const rolled = ` for(var ${index}=0u;;${index}++){${body} if(${index}==${length - 1}){break;}}`;
      if (flag && !lookUp(flag)) return rolled;
      // Drivers keep an array in registers only if every index is a constant, and not all of them unroll.
      return Array.from({ length }, (_, i) => ` {const ${index}=${i}u;${body} }`).join('');
    });
  }
  // These come last, as an `enable` or a `diagnostic` must precede every declaration.
  for (const [name, value] of Object.entries(constants)) {
    if (typeof value === 'number' && code.includes(name)) {
      code += `const ${name} = ${value}${value === value >>> 0 ? 'u' : ''};\n`;
    }
  }
  return code;
}
