import { byId, element } from '../ui/dom.js';
import { shortened, showCount } from '../ui/format.js';
import { field, settingsIn, typedNumber, typedText } from './form.js';
import { Picker } from './picker.js';
import type { Choice, Outline } from './types.js';

/** With fewer columns than this there is nothing to search for. */
const FILTERED_FROM = 40;

const NO_COLUMNS = { names: [], possibleParts: [], likelyParts: [] };

/** Finds columns again, by name, after their table has been read anew. Another encoding or header changes only the names. */
function columnMover(before: string[], after: string[]): (columns: number[]) => number[] {
  const places = new Map(after.map((name, column) => [name, column]));
  const placeOf = (column: number): number | undefined =>
    before[column] === after[column]
      ? column
      : (places.get(before[column]) ?? (before.length === after.length ? column : undefined));
  return (columns) => columns.flatMap((column) => placeOf(column) ?? []);
}

/** The form that says what to fit. A column is a part or a predictor, never both. */
export class Choices {
  private readonly options = byId<HTMLFormElement>('fit-options');
  private readonly filter = field('column-filter');
  private readonly cluster = byId<HTMLSelectElement>('cluster');
  private readonly parts = new Picker('parts', () => this.settle(this.parts, this.predictors));
  private readonly predictors = new Picker('predictors', () => this.settle(this.predictors, this.parts));
  private readonly categorical = new Picker('categorical', () => this.onChange());
  private readonly onChange: () => void;
  private outline: Pick<Outline, 'names' | 'possibleParts' | 'likelyParts'> = NO_COLUMNS;

  constructor(onChange: () => void) {
    this.onChange = onChange;
    this.filter.addEventListener('input', () => this.offer());
    this.options.addEventListener('input', onChange);
    this.options.addEventListener('submit', (event) => event.preventDefault());
    byId('all-parts').addEventListener('click', () => this.parts.tickOffered());
    byId('no-parts').addEventListener('click', () => this.parts.clear());
  }

  /** The options that are not at their defaults, in words. */
  get settings(): string[] {
    return settingsIn(this.options);
  }

  /** Differs whenever anything in the form does. */
  get state(): string {
    return JSON.stringify([this.parts.chosen, this.predictors.chosen, this.categorical.chosen, this.settings]);
  }

  /** For a new table, to which nothing that was chosen for the last one applies. */
  reset(): void {
    this.outline = NO_COLUMNS;
    for (const picker of [this.parts, this.predictors, this.categorical]) picker.replace([]);
    this.options.reset();
    this.filter.value = '';
  }

  /** Offers a table's columns. If it is the same table read in another way, the visitor's ticks follow their columns. */
  show(outline: Outline): void {
    const moved = columnMover(this.outline.names, outline.names);
    const wasGuessed = this.parts.chosen.join() === this.outline.likelyParts.join();
    const [parts, predictors, categorical] = [this.parts, this.predictors, this.categorical].map(({ chosen }) =>
      moved(chosen),
    );
    const cluster = moved(this.cluster.value ? [Number(this.cluster.value)] : []);
    const guessed = outline.likelyParts.filter((column) => !predictors.includes(column));
    const keepsParts = parts.length > 0 && !(wasGuessed && guessed.length > 0);
    this.outline = {
      ...outline,
      possibleParts: [...new Set([...outline.possibleParts, ...parts])].sort((a, b) => a - b),
    };
    this.filter.hidden = outline.names.length < FILTERED_FROM;
    this.cluster.replaceChildren(
      this.cluster.options[0],
      ...this.nonPartsFirst().map((column) =>
        element('option', { value: `${column}` }, shortened(outline.names[column])),
      ),
    );
    this.cluster.value = cluster.join();
    this.categorical.replace(categorical);
    this.tick(keepsParts ? parts : guessed, predictors);
  }

  tick(parts: number[], predictors: number[]): void {
    this.parts.replace(parts);
    this.predictors.replace(predictors);
    this.offer();
    this.settle(this.parts, this.predictors);
  }

  /** Throws what is still wrong. */
  read(): Choice {
    const [parts, predictors] = [this.parts.chosen, this.predictors.chosen];
    if (parts.length < 2) throw new Error('Tick at least two parts.');
    return {
      parts,
      predictors,
      categorical: this.categorical.chosen.filter((column) => predictors.includes(column)),
      cluster: this.cluster.value ? Number(this.cluster.value) : undefined,
      link: field('link').value as Choice['link'],
      formula: typedText('formula'),
      top: typedNumber('top', { whole: true, least: 1 }),
      ridge: typedNumber('ridge'),
      skipInvalid: field('skip-invalid').checked,
    };
  }

  /** What cannot be a part comes first, where it is not lost among hundreds of parts. */
  private nonPartsFirst(): number[] {
    const { names, possibleParts } = this.outline;
    const possible = new Set(possibleParts);
    return [...[...names.keys()].filter((column) => !possible.has(column)), ...possibleParts];
  }

  private offer(): void {
    const { names, possibleParts } = this.outline;
    const wanted = this.filter.value.trim().toLowerCase();
    const matches = (column: number): boolean => names[column].toLowerCase().includes(wanted);
    this.parts.offer(possibleParts.filter(matches), names);
    this.predictors.offer(this.nonPartsFirst().filter(matches), names);
  }

  private settle(changed: Picker, other: Picker): void {
    other.set(changed.chosen, false);
    const predictors = this.predictors.chosen;
    this.categorical.offer(predictors, this.outline.names);
    byId('categorical-field').hidden = predictors.length === 0;
    byId('parts-count').textContent = showCount(this.parts.chosen.length);
    byId('predictors-count').textContent = showCount(predictors.length);
    this.onChange();
  }
}
