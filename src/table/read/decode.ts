import { TableError } from '../errors.js';
import { quoted } from '../wording.js';
import type { ByteReader } from './byte-reader.js';

export const NOT_TEXT = 'this is not a text file, nor xlsx, Parquet, Arrow or .npy. Save the table as CSV.';

/** Small enough for a piece's cells to die young, which is cheap for the garbage collector. */
const PIECE_BYTES = 2 ** 16;

/** What spreadsheets save in. A table has too little text to tell these from rarer ones. */
const ENCODINGS = [
  ...['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp932', 'cp949', 'gb18030', 'big5hkscs'],
  ...[1250, 1251, 1252, 1253, 1254, 1255, 1256].map((page) => `windows-${page}`),
];

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Undefined unless the bytes are ASCII, which reads the same in all these encodings but UTF-16. */
function asciiOf(bytes: Uint8Array): string | undefined {
  const text = utf8.decode(bytes);
  return text.length === bytes.length && !text.includes('\ufffd') && !text.includes('\0') ? text : undefined;
}

async function detectEncoding(bytes: ByteReader): Promise<string> {
  // Twice a piece, so that a character at the piece's end is whole.
  const sample = await bytes.peek(2 * PIECE_BYTES);
  const { encoding } = (await import('jschardet')).detect(sample, { detectEncodings: ENCODINGS });
  if (!encoding) throw new TableError(NOT_TEXT);
  return encoding;
}

/** Decodes bytes as they arrive. The encoding is detected where it first shows, which may be far into the file. */
export async function* decodeText(bytes: ByteReader, given: string | undefined): AsyncGenerator<string> {
  while (given === undefined) {
    const text = asciiOf(await bytes.peek(PIECE_BYTES));
    if (text === '') return;
    if (text === undefined) break;
    await bytes.take(text.length);
    yield text;
  }
  const [{ default: iconv }, encoding] = await Promise.all([import('iconv-lite'), given ?? detectEncoding(bytes)]);
  if (!iconv.encodingExists(encoding)) throw new TableError(`there is no encoding ${quoted(encoding)}.`);
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  for (let piece: Uint8Array | undefined; piece?.length !== 0; ) {
    piece = await bytes.takeUpTo(PIECE_BYTES);
    let text: string;
    try {
      text = piece.length > 0 ? decoder.write(piece) : (decoder.end() ?? '');
    } catch {
      throw new TableError(
        `some of the text is not in the encoding ${encoding}.`,
        'Name its encoding with --encoding, or save it as UTF-8.',
      );
    }
    yield text;
  }
}
