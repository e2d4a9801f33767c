// Reads the controls of the reading options and of the fit.
import { parseDecimal } from '../ui/decimal.js';
import { byId } from '../ui/dom.js';

type Control = HTMLInputElement | HTMLSelectElement;

export const field = (id: string): HTMLInputElement => byId<HTMLInputElement>(id);

/** Undefined if the control is empty. */
export function typedText(id: string): string | undefined {
  return field(id).value.trim() || undefined;
}

function labelOf(control: Control): string {
  return control.labels?.[0].querySelector('span')?.textContent ?? control.id;
}

/** With either decimal mark. Throws, in the words of the control's label, if the text is not such a number. */
export function typedNumber(id: string, { whole = false, least = 0, most = Infinity } = {}): number | undefined {
  const text = typedText(id);
  if (text === undefined) return undefined;
  const value = parseDecimal(text);
  if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
  const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
  throw new Error(`“${labelOf(field(id))}” must be a ${whole ? 'whole ' : ''}number ${range}; got ${text}.`);
}

function settingOf(control: Control): string[] {
  const label = labelOf(control);
  if (control instanceof HTMLSelectElement)
    return control.selectedIndex > 0 ? [`${label}: ${control.selectedOptions[0].text}`] : [];
  if (control.type === 'checkbox') return control.checked ? [label] : [];
  const value = control.files?.[0]?.name ?? control.value.trim();
  return value ? [`${label}: ${value}`] : [];
}

/** Each of a form's controls that is not at its default, in words, so that no setting works unseen. */
export function settingsIn(form: HTMLFormElement): string[] {
  return [...form.querySelectorAll<Control>('input, select')].flatMap(settingOf);
}
