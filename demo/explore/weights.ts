import { isAmbiguous, parseDecimal } from '../ui/decimal.js';
import { byId } from '../ui/dom.js';
import { showNumber } from '../ui/format.js';
import { type Triple, tripleOf } from '../ui/triangle.js';

/** Reads a number with either decimal mark, or a fraction. Gives the weight, or what is wrong with the text. */
export function parseWeight(text: string): number | string {
  const terms = text.split('/').map((term) => term.trim());
  const unclear = terms.find(isAmbiguous);
  if (unclear) return `Write ${unclear} as ${unclear.replace(',', '')} or as ${unclear.replace(',', '.')}.`;
  const [above, below = 1] = terms.map(parseDecimal);
  const weight = above / below;
  if (terms.length <= 2 && weight > 0 && weight < Infinity) return weight;
  return 'Each weight must be a number above 0, such as 0.5 or 1/3. Only their ratios matter.';
}

/** Lets the visitor type λ or take a preset. Returns the function that shows a λ that was set in another way. */
export function openWeights(onChange: (lambda: Triple) => void): (lambda: Triple) => void {
  const fields = [0, 1, 2].map((part) => byId<HTMLInputElement>(`lambda-${part}`));
  /** Marks the fields that are wrong, and gives λ if none is. */
  const check = (): Triple | undefined => {
    const weights = fields.map(({ value }) => parseWeight(value));
    for (const [part, field] of fields.entries()) field.ariaInvalid = String(typeof weights[part] === 'string');
    const problem = weights.find((weight) => typeof weight === 'string');
    byId('explore-error').textContent = problem ?? '';
    return problem ? undefined : (weights as Triple);
  };
  const show = (lambda: Triple): void => {
    for (const [part, field] of fields.entries()) field.value = showNumber(lambda[part]);
    check();
  };

  for (const field of fields) {
    field.addEventListener('input', () => {
      const lambda = check();
      if (lambda) onChange(lambda);
    });
  }
  for (const button of byId('presets').querySelectorAll('button')) {
    button.addEventListener('click', () => {
      const lambda = tripleOf((part) => Number(button.value.split(' ')[part]));
      show(lambda);
      onChange(lambda);
    });
  }
  return show;
}
