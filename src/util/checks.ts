import { show } from './show.js';

export function checkInteger(name: string, value: unknown, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < least || value > most) {
    throw new RangeError(`${name} must be a whole number from ${least} to ${most}; got ${show(value)}.`);
  }
  return value;
}

export function checkChoice<Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (!choices.includes(value as Choice)) {
    throw new TypeError(`${name} must be ${choices.map(show).join(' or ')}; got ${show(value)}.`);
  }
  return value as Choice;
}

export function checkFlag(name: string, value: unknown): boolean {
  return checkChoice(name, value ?? false, [true, false]);
}

/** A misspelt key would otherwise be ignored, and change the result without a word. */
export function checkKeys(name: string, value: object, known: readonly string[]): void {
  if (typeof value !== 'object' || value === null) {
    throw new TypeError(`Expected an object for ${name}; got ${show(value)}.`);
  }
  for (const key in value) {
    if (!known.includes(key) && value[key as keyof object] !== undefined) {
      throw new TypeError(`Unexpected ${show(key)} in ${name}; expected any of ${known.join(', ')}.`);
    }
  }
}
