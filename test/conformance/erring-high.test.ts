import { describeOnErringDriver } from './suite.js';

describeOnErringDriver('high');
