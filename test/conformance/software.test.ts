import { describeNumerics } from './suite.js';

describeNumerics('software', [33, 1024], [3]);
