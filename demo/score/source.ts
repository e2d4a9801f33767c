import { byId } from '../ui/dom.js';
import type { Source } from './types.js';

export const SAMPLE = {
  name: 'us-employment.csv',
  parts: ['goods_producing', 'private_service_providing', 'government'],
  predictors: ['construction', 'education_and_health_services'],
};

const field = (id: string): HTMLInputElement => byId<HTMLInputElement>(id);

export async function fetchSample(): Promise<File> {
  const response = await fetch(SAMPLE.name);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return new File([await response.blob()], SAMPLE.name);
}

/** The file, with what the reading options say about it. */
export function sourceOf(file: File): Source {
  const typed = (id: string): string | undefined => field(id).value.trim() || undefined;
  const headerLine = typed('header-line');
  return {
    file,
    metadata: field('metadata').files?.[0],
    options: {
      transpose: field('transpose').checked,
      keepTotals: field('keep-totals').checked,
      decimal: typed('decimal') as Source['options']['decimal'],
      sheet: typed('sheet'),
      encoding: typed('encoding'),
      header: headerLine === undefined ? undefined : Number(headerLine) || 'none',
    },
  };
}

/** Calls back with each file that is chosen, or dropped anywhere on the page while Score is shown. */
export function watchForFiles(onFile: (file: File) => void): void {
  const [input, zone] = [field('file'), byId('drop-zone')];
  input.addEventListener('change', () => {
    const [file] = input.files ?? [];
    // So that the same file can be chosen again after it has been corrected.
    input.value = '';
    if (file) onFile(file);
  });
  const isWanted = ({ dataTransfer, target }: DragEvent): boolean =>
    !byId('score-part').hidden && !!dataTransfer?.types.includes('Files') && target !== field('metadata');
  addEventListener('dragover', (event) => {
    if (!isWanted(event)) return;
    event.preventDefault();
    zone.classList.add('ready');
  });
  addEventListener('dragleave', () => zone.classList.remove('ready'));
  addEventListener('drop', (event) => {
    zone.classList.remove('ready');
    if (!isWanted(event)) return;
    event.preventDefault();
    const [file] = event.dataTransfer?.files ?? [];
    if (file) onFile(file);
  });
}
