import { TableError } from '../errors.js';
import { asciiOf } from '../packed-text.js';
import { quoted } from '../wording.js';
import type { ByteReader } from './byte-reader.js';
import type { Note } from './reading.js';

export const NOT_TEXT = 'this is not a text file, nor xlsx, Parquet, Arrow or .npy. Save the table as CSV.';

const PIECE_BYTES = 2 ** 18;

const COMMON = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'windows-1252'];
const WINDOWS = [1250, 1251, 1253, 1254, 1255, 1256].map((page) => `windows-${page}`);
const ALL = [...COMMON, ...WINDOWS, 'cp932', 'cp949', 'gb18030', 'big5hkscs'];

/** Without one, the detector picks among all by chance, and even from many names it takes Spanish for Polish. */
const WORD_OF_ANOTHER_SCRIPT = /[\x80-\xff]{4}/;

/** The library decides. It is shown the cells that are not ASCII, as digits mislead it, and UTF-16 as it is. */
async function detectEncoding(bytes: ByteReader): Promise<string> {
  // Twice a piece, so that a cell at the piece's end is whole. The string has a character for each byte.
  const sample = new TextDecoder('utf-16le').decode(new Uint16Array(await bytes.peek(2 * PIECE_BYTES)));
  const whole = sample.split(/[,;\t\r\n"]/).slice(0, sample.length < 2 * PIECE_BYTES ? undefined : -1);
  const cells = whole.filter((cell) => /[\x80-\xff]/.test(cell));
  const shown = cells.length === 0 || sample.includes('\0') ? sample : `${cells.join(' ')} `;
  const detectEncodings = WORD_OF_ANOTHER_SCRIPT.test(shown) ? ALL : COMMON;
  const { encoding } = (await import('jschardet')).detect(shown, { detectEncodings });
  if (!encoding) throw new TableError(NOT_TEXT, 'If it is text, name its encoding with --encoding.');
  // The decoder tells the byte order better than the detector does.
  return encoding.replace(/^utf-16.*/i, 'utf-16');
}

/** Decodes bytes as they arrive. The encoding is detected where it first shows, which may be far into the file. */
export async function* decodeText(bytes: ByteReader, given: string | undefined, note: Note): AsyncGenerator<string> {
  while (given === undefined) {
    const text = asciiOf(await bytes.peek(PIECE_BYTES));
    if (text === '') return;
    // ASCII reads the same in all the encodings but UTF-16, which has zero bytes.
    if (text === undefined || text.includes('\0')) break;
    await bytes.take(text.length);
    yield text;
  }
  const [{ default: iconv }, encoding] = await Promise.all([import('iconv-lite'), given ?? detectEncoding(bytes)]);
  if (!given && !/^utf/i.test(encoding)) note(`read the text as ${encoding}. If names look wrong, pass --encoding.`);
  if (!iconv.encodingExists(encoding)) throw new TableError(`there is no encoding ${quoted(encoding)}.`);
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  for (let piece: Uint8Array | undefined; piece?.length !== 0; ) {
    piece = await bytes.takeUpTo(PIECE_BYTES);
    let text: string;
    try {
      text = piece.length > 0 ? decoder.write(piece) : (decoder.end() ?? '');
    } catch {
      const line = iconv.decode(piece, encoding).match(/[\r\n](.*\ufffd.*)/)?.[1];
      throw new TableError(
        `${line ? `the line ${quoted(line)}` : 'some of the text'} is not in the encoding ${encoding}.`,
        'Name its encoding with --encoding, or save it as UTF-8.',
      );
    }
    yield text;
  }
}
