// What the CPU benchmark runs: in a page, or in Node itself.
export { locateTfjsWasm } from '../tfjs.js';
export { measureAgainstClosedForm as peers } from './closed-form.js';
export { loadBaseline } from './contenders.js';
export { measureCrossover as crossover } from './crossover.js';
export { measureOperations as operations, measureSynchronous as sync } from './operations.js';
