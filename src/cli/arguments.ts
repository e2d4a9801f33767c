// The values of options, as commander takes their parsers.
import { InvalidArgumentError } from 'commander';
import { evaluateSync, InvalidRowError } from '../index.js';
import { parseNumber } from '../table/index.js';
import { quoted } from '../util/wording.js';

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

export function positiveWholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number, 1 or more.');
}

export function fraction(text: string): number {
  const value = parseNumber(text, '.');
  if (value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('Expected a number from 0 to 1, such as 0.5.');
}

/** A repeated option adds to the list. */
export function textList(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(',')];
}

/** A repeated option adds to the list. */
export function baselineList(list: string, earlier: [string, string][] = []): [string, string][] {
  const pairs = list.split(/,(?=[^,]*=)/).map((item): [string, string] => {
    const [, predictor, level] = /^([^=]+)=(.+)$/s.exec(item) ?? [];
    if (level === undefined)
      throw new InvalidArgumentError('Expected a predictor and its level, such as group=control.');
    return [predictor, level.trim()];
  });
  return [...earlier, ...pairs];
}

export function foldCount(text: string): number {
  if (/^\d{1,9}$/.test(text) && Number(text) > 1) return Number(text);
  throw new InvalidArgumentError('Expected a whole number, 2 or more.');
}
