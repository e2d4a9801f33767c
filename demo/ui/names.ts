import { element } from './dom.js';

/** A name such as goods_producing or k__Bacteria|p__Firmicutes, which may wrap between its words and nowhere else. */
export function wrappableName(name: string): HTMLElement {
  const words = name.split(/(?<=\p{L}{2}[_.](?=\p{L})|[;|/=:])/u);
  return element('span', { className: 'name' }, ...words.flatMap((word) => [word, element('wbr')]));
}
