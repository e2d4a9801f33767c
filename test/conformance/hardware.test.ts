import { among } from '../support/sizes.js';
import { describeConformance } from './suite.js';

// Each rule, and each way of sharing a row.
describeConformance('hardware', among([3, 10, 33, 100, 1024]));
