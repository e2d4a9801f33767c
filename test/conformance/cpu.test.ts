import { among } from '../support/sizes.js';
import { describeConformance } from './suite.js';

const covers = among([2, 3, 5, 10, 12, 13, 33, 64, 256, 257, 512, 1024, 65_536]);
describeConformance('cpu', covers);
describeConformance('float32 cpu', covers);
