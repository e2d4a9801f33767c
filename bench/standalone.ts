// The entry point of the script that `npm run bench -- --pack` writes.
import { benchCommand, type Options } from './command.js';
import { tune } from './tune.js';
import * as tuneCases from './tune-cases.js';

const passed = await tune(tuneCases, { ...benchCommand('tune').parse().opts<Options>(), node: true });
// Dawn's devices would keep Node alive.
process.stdout.write('', () => process.exit(passed ? 0 : 1));
