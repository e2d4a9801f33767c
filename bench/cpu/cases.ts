// What the CPU benchmark runs in a page.
export { locateTfjsWasm } from '../tfjs.js';
export { measureAgainstClosedForm as peers } from './closed-form.js';
export { measureCrossover as crossover } from './crossover.js';
export * from './node-cases.js';
