import { type Content, element } from './dom.js';

/** The first cell of each row is its heading. */
export function fillTable(table: HTMLTableElement, header: string[], rows: Content[][]): void {
  const headings = header.map((name) => element('th', { scope: 'col' }, name));
  const rowOf = ([first, ...rest]: Content[]): HTMLElement =>
    element('tr', {}, element('th', { scope: 'row' }, first), ...rest.map((cell) => element('td', {}, cell)));
  table.replaceChildren(element('thead', {}, element('tr', {}, ...headings)), element('tbody', {}, ...rows.map(rowOf)));
}
