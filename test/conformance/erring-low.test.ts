import { describeNumerics } from './suite.js';

describeNumerics('low', [3, 64, 1024], [3]);
