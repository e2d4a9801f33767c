import { type Content, element } from './dom.js';
import { showCount } from './format.js';
import { fillTable } from './table.js';

export interface Listing<Item> {
  /** For screen readers, and for the filter's label. */
  name: string;
  header: string[];
  items: readonly Item[];
  pageSize: number;
  /** Figures as text, and names as elements. */
  cellsOf(item: Item): Content[];
  /** The text that the filter searches. */
  textOf(item: Item): string;
}

/** Shows a table of any length, one page at a time. A table of several pages gets buttons and a filter. */
export function fillPagedTable<Item>(container: HTMLElement, listing: Listing<Item>): void {
  const { name, header, items, pageSize, cellsOf, textOf } = listing;
  const table = element('table', { className: 'listing', ariaLabel: name });
  const filter = element('input', { type: 'search', placeholder: 'Filter', ariaLabel: `Filter: ${name}` });
  const position = element('span', { className: 'note', role: 'status' });
  const previous = element('button', { type: 'button', name: 'previous' }, 'Previous');
  const next = element('button', { type: 'button', name: 'next' }, 'Next');
  let matches = items;
  let first = 0;

  function showFrom(start: number): void {
    if (start < 0 || (start > 0 && start >= matches.length)) return;
    first = start;
    const end = Math.min(first + pageSize, matches.length);
    const rows = matches.slice(first, end).map(cellsOf);
    fillTable(table, header, rows);
    for (const { cells } of table.rows) {
      for (const cell of cells) cell.classList.toggle('words', typeof rows[0]?.[cell.cellIndex] === 'object');
    }
    // On a phone the header is hidden, and each cell shows its own heading.
    for (const cell of table.querySelectorAll('td')) cell.dataset.heading = header[cell.cellIndex];
    position.textContent =
      end === 0 ? 'Nothing matches.' : `${showCount(first + 1)} to ${showCount(end)} of ${showCount(matches.length)}`;
    // A button that is disabled outright would drop the keyboard's focus.
    previous.ariaDisabled = String(first === 0);
    next.ariaDisabled = String(end === matches.length);
  }

  previous.addEventListener('click', () => showFrom(first - pageSize));
  next.addEventListener('click', () => showFrom(first + pageSize));
  filter.addEventListener('input', () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    matches = items.filter((item) => words.every((word) => textOf(item).toLowerCase().includes(word)));
    showFrom(0);
  });
  showFrom(0);
  const buttons = element('div', { className: 'row' }, previous, next);
  const pager = element('div', { className: 'row pager' }, filter, position, buttons);
  container.replaceChildren(element('div', { className: 'scroll' }, table), items.length > pageSize ? pager : '');
}
