import { joinMetadata, openTable, type Table } from 'continuous-categorical/table';
import { showCount } from '../ui/format.js';
import type { Report } from '../ui/worker-side.js';
import type { Source } from './types.js';

export interface Opened {
  table: Table;
  /** So many of the first columns are the file's own. The rest are the metadata's. */
  ownColumns: number;
}

/** Starts a pass over the table, whose progress is reported under this verb. */
export async function openSource(source: Source, verb: string, report: Report): Promise<Opened> {
  const { files, metadata, key, options } = source;
  const own = await openTable(files.length === 1 ? files[0] : files, {
    ...options,
    onProgress: ({ rows, fraction }) => report(`${verb} row ${showCount(rows)}…`, fraction),
  });
  const table = metadata ? await joinMetadata(own, await openTable(metadata), { key }) : own;
  return { table, ownColumns: own.fields.length };
}
