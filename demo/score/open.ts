import { joinMetadata, openTable, type Table } from 'continuous-categorical/table';
import { showCount } from '../ui/format.js';
import type { Report } from '../ui/worker-side.js';
import type { Source } from './types.js';

/** Starts a pass over the table, whose progress is reported under this verb. */
export async function openSource({ file, metadata, options }: Source, verb: string, report: Report): Promise<Table> {
  const table = await openTable(file, {
    ...options,
    onProgress: ({ rows, fraction }) => report(`${verb} row ${showCount(rows)}…`, fraction),
  });
  return metadata ? joinMetadata(table, await openTable(metadata)) : table;
}
