import { describeConformance } from './suite.js';

describeConformance('cpu');
describeConformance('float32 cpu');
