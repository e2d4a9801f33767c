// harness/vectors.ts reads its fixtures with Node's modules. In the page the build gives it these in their place.
import oracle from '../../test/fixtures/oracle.jsonl?text';

export const ROOT = '';
export const delimiter = ':';
export const join = (...names: string[]): string => names.join('/');
export const readFileSync = (): string => oracle;
