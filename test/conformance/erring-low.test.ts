import { describeOnErringDriver } from './suite.js';

describeOnErringDriver('low');
