// Adds parts up into fewer, as the table is read.
import { withPreview } from './blocks.js';
import { BlockChecker } from './faults.js';
import type { Block, Cell, Cells, Field, Table } from './types.js';

/** A new part. With no members it is 0 throughout. */
export interface Pool {
  name: string;
  members: number[];
}

export interface TableWithParts {
  table: Table;
  parts: number[];
}

/** The pools stand where the first of their members stood. A sole member keeps its cells, and `dropped` columns go. */
export async function pooled(table: Table, pools: Pool[], dropped: readonly number[] = []): Promise<TableWithParts> {
  const members = pools.flatMap((pool) => pool.members);
  const gone = new Set([...members, ...dropped]);
  const kept = [...table.fields.keys()].filter((column) => !gone.has(column));
  const start = table.fields.findIndex((_, column) => gone.has(column));
  const isListedPart = members.some((column) => table.fields[column].isListedPart);
  const withPools = <Item>(own: (column: number) => Item, added: Item[]): Item[] => [
    ...kept.slice(0, start).map(own),
    ...added,
    ...kept.slice(start).map(own),
  ];
  const soleMembers = pools.map((pool) => (pool.members.length === 1 ? pool.members[0] : undefined));
  const sources = withPools<number | undefined>((column) => column, soleMembers);
  const fields = withPools(
    (column) => table.fields[column],
    pools.map(({ name }, i): Field => {
      const sole = soleMembers[i];
      return {
        ...(sole === undefined ? { type: 'float64' } : table.fields[sole]),
        name,
        isListedPart,
        lineage: undefined,
      };
    }),
  );

  function pool(block: Block): Block {
    const checker = new BlockChecker(table, block, members);
    const x = checker.readParts(members);
    let offset = 0;
    const sums = pools.map((own): Cells => {
      const [first, end] = [offset, offset + own.members.length];
      offset = end;
      if (own.members.length === 1) return block.columns[own.members[0]];
      const cells = new Array<Cell>(block.length);
      for (let row = 0; row < block.length; row++) {
        let sum = 0;
        for (let i = first; i < end; i++) sum += x[row * members.length + i];
        // Fifteen digits leave out what only comes from adding in binary.
        cells[row] = Number.isNaN(sum) ? null : Number.isInteger(sum) ? sum : Number(sum.toPrecision(15));
      }
      return cells;
    });
    return { ...block, columns: withPools((column) => block.columns[column], sums), partFaults: checker.faults };
  }
  async function* blocks(): AsyncGenerator<Block> {
    for await (const block of table.blocks) yield pool(block);
  }
  const place: Table['place'] = (block, row, column) => {
    const columns: Cells[] = [];
    for (const [i, source] of sources.entries()) if (source !== undefined) columns[source] = block.columns[i];
    return table.place({ ...block, columns }, row, column === undefined ? undefined : sources[column]);
  };
  return {
    table: { ...table, fields, place, ...(await withPreview(blocks(), fields.length)) },
    parts: pools.map((_, i) => start + i),
  };
}
