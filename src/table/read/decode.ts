import { quoted } from '../../util/wording.js';
import { TableError } from '../errors.js';
import type { ByteReader } from './byte-reader.js';
import type { Note } from './format.js';

export const NOT_TEXT = 'this is not a text file, nor xlsx, Parquet, Arrow or .npy. Save the table as CSV.';

const PIECE_BYTES = 2 ** 16;

/** More digits than this around a few words mislead the detector. */
const SAMPLE_BYTES = 2 ** 11;

const CANDIDATES = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'windows-1252', 'windows-1251', 'cp932', 'gb18030'];

/** The encodings agree on all other characters. */
const TELLING = /[\0\P{ASCII}]/u;

async function detectEncoding(bytes: ByteReader, at: number): Promise<string> {
  const sample = (await bytes.peek(at + SAMPLE_BYTES / 2)).subarray(Math.max(0, at - SAMPLE_BYTES / 2));
  const { encoding } = (await import('jschardet')).detect(sample, { detectEncodings: CANDIDATES });
  if (!encoding) throw new TableError('unsupported', NOT_TEXT, 'If it is text, name its encoding with --encoding.');
  // The decoder tells the byte order better than the detector does.
  return encoding.replace(/^utf-16.*/i, 'utf-16');
}

/** Decodes bytes as they arrive. The encoding is detected where it first shows, which may be far into the file. */
export async function* decodeText(bytes: ByteReader, given: string | undefined, note: Note): AsyncGenerator<string> {
  let encoding = given;
  while (encoding === undefined) {
    const piece = await bytes.peek(PIECE_BYTES);
    if (piece.length === 0) return;
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(piece);
    // These checks take a tenth of the search's time.
    const isAscii = text.length === piece.length && !text.includes('\ufffd') && !text.includes('\0');
    const at = isAscii ? -1 : text.search(TELLING);
    if (at >= 0) encoding = await detectEncoding(bytes, at);
    else yield await bytes.take(piece.length).then(() => text);
  }
  if (!given && !/^utf/i.test(encoding))
    note('encoding', `read the text as ${encoding}.`, 'If names look wrong, pass --encoding.');
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(encoding)) throw new TableError('encoding', `there is no encoding ${quoted(encoding)}.`);
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  for (let piece: Uint8Array | undefined; piece?.length !== 0;) {
    piece = await bytes.takeUpTo(PIECE_BYTES);
    let text: string;
    try {
      text = piece.length > 0 ? decoder.write(piece) : (decoder.end() ?? '');
    } catch {
      const line = iconv.decode(piece, encoding).match(/[\r\n](.*\ufffd.*)/)?.[1];
      const problem = `${line ? `the line ${quoted(line)}` : 'some of the text'} is not in the encoding ${encoding}.`;
      throw new TableError('encoding', problem, 'Name its encoding with --encoding, or save it as UTF-8.');
    }
    yield text;
  }
}
