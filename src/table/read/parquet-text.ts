import { decompressPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import type { ColumnDecoder, PageHeader } from 'hyparquet/src/types.js';
import { PackedText, TextPool } from '../packed-text.js';

const LENGTH_BYTES = 4;

/** A page of plain text without nulls, as it lies. Undefined for any other page, which is left to the library. */
export function packedPage(
  stored: Uint8Array,
  header: PageHeader,
  { element, codec, compressors }: ColumnDecoder,
): PackedText | undefined {
  const { data_page_header: page, uncompressed_page_size: size } = header;
  if (element.converted_type !== 'UTF8' || page?.encoding !== 'PLAIN') return undefined;
  const bytes = decompressPage(stored, size, codec, compressors);
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  if (element.repetition_type !== 'REQUIRED') {
    const levels = new Uint8Array(page.num_values);
    readRleBitPackedHybrid(reader, 1, levels);
    if (levels.includes(0)) return undefined;
  }
  const [starts, ends] = [new Int32Array(page.num_values), new Int32Array(page.num_values)];
  let at = reader.offset;
  for (let row = 0; row < starts.length; row++) {
    starts[row] = at + LENGTH_BYTES;
    at += LENGTH_BYTES + reader.view.getUint32(at, true);
    ends[row] = at;
  }
  if (at > bytes.length) throw new Error('a text runs past its page');
  return new PackedText(new TextPool(bytes), starts, ends);
}
