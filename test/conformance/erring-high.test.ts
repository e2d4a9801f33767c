import { describeConformance } from './suite.js';

// One K for each rule, and one with barriers. All of them take minutes.
describeConformance('high', (parts) => process.env.CC_EVERY_K || [3, 10, 64, 100, 1025].includes(parts));
