import { describeNumerics } from './suite.js';

describeNumerics('low', [100], [3]);
