import { describeNumerics } from './suite.js';

describeNumerics('high', [3, 64], [3]);
