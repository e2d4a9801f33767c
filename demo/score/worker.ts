import { TableError } from 'continuous-categorical/table';
import { answer } from '../ui/worker-side.js';
import { fitAndScore } from './fit-and-score.js';
import { openSource } from './open.js';
import { outlineOf } from './outline.js';
import type { Outline, ScoreRequest, Scores } from './types.js';
import { errorInPage } from './wording.js';

answer<ScoreRequest, Outline | Scores>(async ({ source, choice }, report) => {
  try {
    return choice ? await fitAndScore(source, choice, report) : outlineOf(await openSource(source, 'Reading', report));
  } catch (error) {
    throw error instanceof TableError ? new Error(errorInPage(error)) : error;
  }
});
