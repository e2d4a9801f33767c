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
export async function openSource({ file, metadata, options }: Source, verb: string, report: Report): Promise<Opened> {
  const own = await openTable(file, {
    ...options,
    onProgress: ({ rows, fraction }) => report(`${verb} row ${showCount(rows)}…`, fraction),
  });
  const table = metadata ? await joinMetadata(own, await openTable(metadata)) : own;
  return { table, ownColumns: own.fields.length };
}
