// apache-arrow 21 trusts the lengths of the lists in a file's metadata, so one wrong byte makes it fill the memory. This checks that
// each list fits in its bytes, and reads nothing else. It can go when the library verifies its metadata.
import { ByteBuffer } from 'flatbuffers';
import { expectSound } from './format.js';

/** Where a table has lists and further tables, by their slots in Arrow's Message.fbs, Schema.fbs and File.fbs. */
interface Layout {
  lists?: Record<number, Layout | null>;
  tables?: Record<number, Layout>;
}

const FIELD: Layout = {};
FIELD.lists = { 14: FIELD, 16: null };
const SCHEMA: Layout = { lists: { 6: FIELD, 8: null } };
const BATCH: Layout = { lists: { 6: null, 8: null, 12: null } };
const FOOTER: Layout = { tables: { 6: SCHEMA }, lists: { 8: null, 10: null, 12: null } };

/** By the number of a message's kind, which is in this slot. */
const HEADERS: Layout[] = [{}, SCHEMA, { tables: { 6: BATCH } }, BATCH];
const KIND_SLOT = 6;

export function checkListLengths(bytes: Uint8Array, isFooter: boolean): void {
  const buffer = new ByteBuffer(bytes);
  // Every item takes four bytes or more.
  let room = bytes.length / 4;
  function check(table: number, { lists = {}, tables = {} }: Layout): void {
    for (const [slot, item] of Object.entries(lists)) {
      const at = buffer.__offset(table, Number(slot));
      const length = at ? buffer.__vector_len(table + at) : 0;
      room -= length;
      expectSound(length >= 0 && room >= 0, 'its metadata have a list that is longer than they are');
      for (let i = 0; item && i < length; i++) check(buffer.__indirect(buffer.__vector(table + at) + 4 * i), item);
    }
    for (const [slot, layout] of Object.entries(tables)) {
      const at = buffer.__offset(table, Number(slot));
      if (at) check(buffer.__indirect(table + at), layout);
    }
  }
  const root = buffer.__indirect(0);
  const kind = buffer.readUint8(root + buffer.__offset(root, KIND_SLOT));
  check(root, isFooter ? FOOTER : { tables: { 8: HEADERS[kind] ?? {} }, lists: { 12: null } });
}
