import { byId } from '../ui/dom.js';

export const SAMPLE = {
  name: 'us-employment.csv',
  parts: [
    ...['mining_and_logging', 'construction', 'manufacturing', 'trade_transportation_utilties', 'information'],
    ...['financial_activities', 'professional_and_business_services', 'education_and_health_services'],
    ...['leisure_and_hospitality', 'other_services', 'government'],
  ],
  predictors: ['month'],
  note: 'The eleven sectors that add up to all non-farm jobs are ticked as the parts, and the date as the predictor.',
};

export async function fetchSample(): Promise<File> {
  const response = await fetch(SAMPLE.name);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return new File([await response.blob()], SAMPLE.name);
}

/** Calls back with the files that are chosen together, or dropped together anywhere on the page while Score is shown. */
export function watchForFiles(onFiles: (files: File[]) => void): void {
  const [input, zone] = [byId<HTMLInputElement>('file'), byId('drop-zone')];
  input.addEventListener('change', () => {
    const files = [...(input.files ?? [])];
    // So that the same file can be chosen again after it has been corrected.
    input.value = '';
    if (files.length > 0) onFiles(files);
  });
  const isWanted = ({ dataTransfer, target }: DragEvent): boolean =>
    !byId('score-part').hidden && !!dataTransfer?.types.includes('Files') && target !== byId('metadata');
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
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) onFiles(files);
  });
}
