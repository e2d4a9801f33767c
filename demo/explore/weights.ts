import { byId } from '../ui/dom.js';
import { showNumber } from '../ui/format.js';
import { type Triple, tripleOf } from '../ui/triangle.js';

/** Lets the visitor type λ or take a preset. Returns the function that shows a λ that was set in another way. */
export function openWeights(onChange: (lambda: Triple) => void): (lambda: Triple) => void {
  const fields = [0, 1, 2].map((part) => byId<HTMLInputElement>(`lambda-${part}`));
  const isValid = ({ valueAsNumber }: HTMLInputElement): boolean => valueAsNumber > 0 && valueAsNumber < Infinity;
  const check = (): boolean => {
    for (const field of fields) field.ariaInvalid = String(!isValid(field));
    const valid = fields.every(isValid);
    byId('explore-error').textContent = valid ? '' : 'Each weight must be a number above 0. Only their ratios matter.';
    return valid;
  };
  const show = (lambda: Triple): void => {
    for (const [part, field] of fields.entries()) field.value = showNumber(lambda[part]);
    check();
  };

  for (const field of fields) {
    field.addEventListener('input', () => {
      if (check()) onChange(tripleOf((part) => fields[part].valueAsNumber));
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
