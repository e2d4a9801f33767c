import { forbidWebAssembly } from '../support/hosts.js';
import { describeConformance } from './suite.js';

forbidWebAssembly();
describeConformance('cpu', (parts) => [3, 33, 1024].includes(parts));
