// The values of options, as commander takes their parsers.
import { InvalidArgumentError } from 'commander';
import { evaluateSync, InvalidRowError } from '../index.js';
import { parseNumber } from '../table/numbers.js';
import { quoted } from '../table/wording.js';

export function wholeNumber(text: string): number {
  const value = parseNumber(text, '.');
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new InvalidArgumentError('Expected a whole number, 0 or more.');
}

export function headerLine(text: string): number | 'none' {
  if (text === 'none') return text;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected the number of a line, or none.');
}

export function parseRidge(text: string): number {
  const ridge = parseNumber(text, '.');
  if (ridge >= 0) return ridge;
  throw new Error(`--ridge: ${quoted(text)} is not a number of 0 or more.`);
}

export function parseLambda(list: string): number[] {
  const lambda = list.split(',').map((item) => {
    const value = parseNumber(item, '.');
    if (Number.isNaN(value)) throw new Error(`--lambda: ${quoted(item)} is not a number.`);
    return value;
  });
  if (lambda.length < 2) throw new Error('--lambda needs at least two values, separated by commas.');
  try {
    evaluateSync({ parts: lambda.length, lambda }, ['logNormalizer']);
  } catch (error) {
    if (!(error instanceof InvalidRowError)) throw error;
    throw new Error(`--lambda${error.part === undefined ? '' : `: value ${error.part + 1}`} ${error.problem}.`);
  }
  return lambda;
}
