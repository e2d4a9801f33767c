import library from '../../shaders/library.wgsl';
import varianceLibrary from '../../shaders/library-variance.wgsl';
import { MIN_PARTS } from '../batch/limits.js';
import type { ParameterName } from '../batch/types.js';
import { checkChoice, checkFlag, checkInteger, checkKeys } from '../util/checks.js';
import { show } from '../util/show.js';
import { rowConstants } from './constants.js';
import type { ShaderSource } from './shader.js';
import { specialise } from './specialise.js';
import { HARDWARE_POLICY, type TilingPolicy, tilingFor } from './tiling.js';

export interface WgslOptions {
  /** K: 2 to 256. */
  parts: number;
  /** What the functions take: logits (the default) or weights. */
  parameter?: ParameterName | undefined;
  /** Divide `x` by its sum, whatever that is. */
  close?: boolean | undefined;
  /** Starts every name that the text declares. The default is `'cc_'`. */
  prefix?: string | undefined;
}

/** WGSL promises an invocation 8 KiB of variables, and a call holds several rows. */
const MAX_PARTS = 256;

/** One invocation has a whole row. */
export const LIBRARY_POLICY: TilingPolicy = { ...HARDWARE_POLICY, partsPerThread: MAX_PARTS, tileParts: 0 };

const PUBLIC_PREFIX = 'cc_';
const DECLARED_NAME = /(?<=^(?:fn|struct|const|alias|var<private>) )\w+/gm;
const COMMENT_LINE = /^ *\/\/.*\n/gm;
const NAME = /(?<![.\w])[A-Za-z_]\w*/g;

/** With the prefix on every name that it declares, and `infix` after that on those that are not public. */
function renamed(code: string, prefix: string, infix: string): string {
  const declared = new Set(code.match(DECLARED_NAME));
  return code.replace(NAME, (name) => {
    if (!declared.has(name)) return name;
    return prefix + (name.startsWith(PUBLIC_PREFIX) ? name.slice(PUBLIC_PREFIX.length) : infix + name);
  });
}

/** WGSL functions, with no bindings and no entry point, to put before a compute, vertex or fragment shader. */
export function wgsl(options: WgslOptions): string {
  checkKeys('the options of wgsl', options, ['parts', 'parameter', 'close', 'prefix']);
  const parts = checkInteger('parts', options.parts, MIN_PARTS, MAX_PARTS);
  const parameter = checkChoice('parameter', options.parameter ?? 'eta', ['eta', 'lambda'] as const);
  const { prefix = PUBLIC_PREFIX } = options;
  if (typeof prefix !== 'string' || !/^[A-Za-z]\w*$/.test(prefix)) {
    throw new TypeError(`prefix must be a letter followed by letters, digits or underscores; got ${show(prefix)}.`);
  }
  const tiling = tilingFor(parts, LIBRARY_POLICY);
  const CLOSE = checkFlag('close', options.close);
  const textOf = (source: ShaderSource, secondOrder: boolean): string =>
    specialise(source, { ...rowConstants(parts, parameter, tiling, secondOrder), CLOSE }).replace(COMMENT_LINE, '');
  return renamed(textOf(library, false), prefix, 'own_') + renamed(textOf(varianceLibrary, true), prefix, 'variance_');
}
