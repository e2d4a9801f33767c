import { describeNumerics } from './suite.js';

describeNumerics('software', [3, 33, 100, 1024], [3]);
