import { among } from '../support/sizes.js';
import { describeConformance } from './suite.js';

// Each rule at its largest K, and each way of sharing a row.
describeConformance('hardware', among([2, 3, 5, 10, 12, 33, 64, 100, 512, 1024, 8192]));
