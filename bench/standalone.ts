// The entry point of the script that `npm run bench -- --pack` writes.
import { readFileSync } from 'node:fs';
import oracle from '../test/fixtures/oracle.jsonl?raw';
import { benchCommand, type Options } from './command.js';
import { tune } from './tune.js';
import * as tuneCases from './tune-cases.js';

const options = { ...benchCommand('tune').parse().opts<Options>(), node: true };
const passed = await tune(tuneCases, options, options.vectors?.map((path) => readFileSync(path, 'utf8')) ?? [oracle]);
// Dawn's devices would keep Node alive.
process.stdout.write('', () => process.exit(passed ? 0 : 1));
