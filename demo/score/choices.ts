import { byId } from '../ui/dom.js';
import { showCount } from '../ui/format.js';
import { Picker } from './picker.js';
import type { Choice, Outline } from './types.js';

/** With fewer columns than this there is nothing to search for. */
const FILTERED_FROM = 40;

/** The form that says which columns to fit. A column is a part or a predictor, never both. */
export class Choices {
  private readonly filter = byId<HTMLInputElement>('column-filter');
  private readonly parts = new Picker('parts', () => this.settle(this.parts, this.predictors));
  private readonly predictors = new Picker('predictors', () => this.settle(this.predictors, this.parts));
  private readonly categorical = new Picker('categorical', () => {});
  private outline: Pick<Outline, 'names' | 'possibleParts'> = { names: [], possibleParts: [] };

  constructor() {
    this.filter.addEventListener('input', () => this.offer());
    byId('all-parts').addEventListener('click', () => this.parts.tickOffered());
    byId('no-parts').addEventListener('click', () => this.parts.clear());
  }

  reset(outline: Outline, parts: number[], predictors: number[]): void {
    for (const picker of [this.parts, this.predictors, this.categorical]) picker.clear();
    this.outline = outline;
    this.filter.value = '';
    this.filter.hidden = outline.names.length < FILTERED_FROM;
    this.parts.set(parts, true);
    this.predictors.set(predictors, true);
    this.offer();
    this.settle(this.parts, this.predictors);
  }

  /** Throws what is still wrong. */
  read(): Choice {
    const [parts, predictors] = [this.parts.chosen, this.predictors.chosen];
    const ridge = byId<HTMLInputElement>('ridge');
    if (parts.length < 2) throw new Error('Tick at least two parts.');
    if (!ridge.validity.valid) throw new Error('The ridge must be a number of 0 or more.');
    return {
      parts,
      predictors,
      categorical: this.categorical.chosen.filter((column) => predictors.includes(column)),
      ridge: Number(ridge.value),
      skipInvalid: byId<HTMLInputElement>('skip-invalid').checked,
    };
  }

  private offer(): void {
    const { names, possibleParts } = this.outline;
    const wanted = this.filter.value.trim().toLowerCase();
    const matches = (column: number): boolean => names[column].toLowerCase().includes(wanted);
    const possible = new Set(possibleParts);
    // What can only be a predictor comes first, where it is not lost among hundreds of parts.
    const others = [...names.keys()].filter((column) => !possible.has(column));
    this.parts.offer(possibleParts.filter(matches), names);
    this.predictors.offer([...others, ...possibleParts].filter(matches), names);
  }

  private settle(changed: Picker, other: Picker): void {
    other.set(changed.chosen, false);
    const predictors = this.predictors.chosen;
    this.categorical.offer(predictors, this.outline.names);
    byId('categorical-field').hidden = predictors.length === 0;
    byId('parts-count').textContent = showCount(this.parts.chosen.length);
    byId('predictors-count').textContent = showCount(predictors.length);
  }
}
