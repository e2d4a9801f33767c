import type { OutputFormat } from '../table/index.js';
import { isFilePath } from './paths.js';

export const FORMATS: OutputFormat[] = ['csv', 'tsv', 'jsonl', 'parquet', 'arrow', 'arrows'];

const BY_EXTENSION = new Map<string, OutputFormat>([
  ...FORMATS.map((format) => [format, format] as const),
  ['tab', 'tsv'],
  ['ndjson', 'jsonl'],
  ['pq', 'parquet'],
  ['feather', 'arrow'],
  ['ipc', 'arrow'],
]);

/** CSV under one of these names would mislead the program that opens it. */
const UNWRITTEN = ['xlsx', 'xls', 'ods', 'npy', 'npz', 'json', 'zip', 'bz2', 'xz', 'zst'];

export interface OutputOptions {
  out?: string;
  format?: OutputFormat;
}

export function extensionOf(path = ''): string {
  return path.toLowerCase().match(/\.(\w+?)(?:\.gz)?$/)?.[1] ?? '';
}

export function namedFormat({ out, format }: OutputOptions): OutputFormat | undefined {
  return format ?? BY_EXTENSION.get(extensionOf(out));
}

export function formatOf(options: OutputOptions): OutputFormat {
  const [format, extension] = [namedFormat(options), extensionOf(options.out)];
  if (!format && UNWRITTEN.includes(extension))
    throw new Error(`--out: .${extension} is not written. Use .csv, .tsv, .jsonl, .parquet or .arrow.`);
  if (format && /parquet|arrow/.test(format) && !isFilePath(options.out) && process.stdout.isTTY)
    throw new Error(`${format} is not text. Pass --out, or pipe it.`);
  return format ?? 'csv';
}

export function hasTypes(format: OutputFormat): boolean {
  return format !== 'csv' && format !== 'tsv';
}
