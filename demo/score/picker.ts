import { byId, element } from '../ui/dom.js';
import { shortened, showCount } from '../ui/format.js';

/** Further columns are reached through the filter. */
const MOST_SHOWN = 500;

/** Tick boxes for some of a table's columns. Shift ticks or clears all since the last one pressed. */
export class Picker {
  private readonly id: string;
  private readonly onChange: () => void;
  private readonly ticked = new Set<number>();
  private readonly boxes = new Map<number, HTMLInputElement>();
  private offered: number[] = [];
  private lastPressed: number | undefined;

  constructor(id: string, onChange: () => void) {
    this.id = id;
    this.onChange = onChange;
  }

  get chosen(): number[] {
    return [...this.ticked].sort((a, b) => a - b);
  }

  offer(columns: number[], names: string[]): void {
    this.offered = columns;
    this.boxes.clear();
    const labels = columns.slice(0, MOST_SHOWN).map((column) => {
      const box = element('input', { type: 'checkbox', name: names[column], checked: this.ticked.has(column) });
      box.addEventListener('click', ({ shiftKey }) => this.press(column, box.checked, shiftKey));
      this.boxes.set(column, box);
      return element('label', { title: names[column] }, box, element('span', {}, shortened(names[column])));
    });
    const hidden = columns.length - labels.length;
    const more = hidden > 0 ? [`and ${showCount(hidden)} more, which the filter finds`] : [];
    byId(this.id).replaceChildren(...labels, ...more, columns.length === 0 ? 'There are none.' : '');
  }

  /** Does not count as a change by the visitor. */
  set(columns: Iterable<number>, ticked: boolean): void {
    for (const column of columns) {
      if (ticked) this.ticked.add(column);
      else this.ticked.delete(column);
      const box = this.boxes.get(column);
      if (box) box.checked = ticked;
    }
  }

  /** Ticks these columns and no others. Does not count as a change by the visitor. */
  replace(columns: number[]): void {
    this.set(this.chosen, false);
    this.set(columns, true);
    this.lastPressed = undefined;
  }

  tickOffered(): void {
    this.set(this.offered, true);
    this.onChange();
  }

  clear(): void {
    this.replace([]);
    this.onChange();
  }

  private press(column: number, ticked: boolean, extend: boolean): void {
    const from = extend ? (this.lastPressed ?? column) : column;
    const ends = [from, column].map((end) => this.offered.indexOf(end)).filter((at) => at >= 0);
    this.set(this.offered.slice(Math.min(...ends), Math.max(...ends) + 1), ticked);
    this.lastPressed = column;
    this.onChange();
  }
}
