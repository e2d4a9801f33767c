import { EVERY_K } from '../support/sizes.js';
import { describeConformance } from './suite.js';

// A covariance matrix of 4,096 parts takes long to check.
const covers = (parts) => EVERY_K || parts !== 4096;
describeConformance('cpu', covers);
describeConformance('float32 cpu', covers);
