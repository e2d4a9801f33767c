import { element } from './dom.js';

/** Fills a description list with headline figures, each given with what it is. */
export function fillFigures(list: HTMLElement, figures: [string, string][]): void {
  list.replaceChildren(
    ...figures.map(([figure, meaning]) => element('div', {}, element('dt', {}, meaning), element('dd', {}, figure))),
  );
}
