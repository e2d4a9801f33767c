import { field, typedNumber, typedText } from './form.js';
import type { Source } from './types.js';

/** The files, with what the reading options say about them. Throws if an option is not valid. */
export function sourceOf(files: File[]): Source {
  const headerLine = typedNumber('header-line', { whole: true });
  return {
    files,
    metadata: field('metadata').files?.[0],
    key: typedText('key'),
    options: {
      transpose: field('transpose').checked,
      keepTotals: field('keep-totals').checked,
      decimal: typedText('decimal') as Source['options']['decimal'],
      sheet: typedText('sheet'),
      encoding: typedText('encoding'),
      header: headerLine === 0 ? 'none' : headerLine,
      long: typedText('long'),
      zero: typedText('zero')
        ?.split(',')
        .map((text) => text.trim())
        .filter(Boolean),
      belowLimit: typedNumber('below-limit', { most: 1 }),
      rank: typedText('rank'),
    },
  };
}

export function nameOf({ files }: Source): string {
  return files.length > 2
    ? `${files[0].name} and ${files.length - 1} more`
    : files.map(({ name }) => name).join(' and ');
}
