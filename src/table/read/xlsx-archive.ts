// A workbook is a zip archive of XML files.
import { BlobReader, type FileEntry, ZipReader } from '@zip.js/zip.js';
import { SaxesParser } from 'saxes';
import { checkHeldBytes } from '../limits.js';
import { expectSound } from './format.js';

export type Attributes = Record<string, string | undefined>;

/** Elements go by their names without any prefix. */
export interface XmlVisitor {
  open(name: string, attributes: Attributes): void;
  /** `text` is what the element holds, if it has no children. */
  close?(name: string, text: string): void;
  isDone?(): boolean;
}

export interface Archive {
  has(path: string): boolean;
  visit(path: string, visitor: XmlVisitor): Promise<void>;
}

const withoutPrefix = (name: string): string => name.slice(name.indexOf(':') + 1);

async function visitEntry(entry: FileEntry, visitor: XmlVisitor, signal: AbortSignal | undefined): Promise<void> {
  const [parser, decoder] = [new SaxesParser({ position: false, xmlns: false }), new TextDecoder()];
  let text = '';
  for (const event of ['text', 'cdata'] as const)
    parser.on(event, (more) => {
      text += more;
    });
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    visitor.open(withoutPrefix(name), attributes);
  });
  parser.on('closetag', ({ name }) => visitor.close?.(withoutPrefix(name), text));
  const sink = new WritableStream<Uint8Array>({
    write(bytes) {
      signal?.throwIfAborted();
      parser.write(decoder.decode(bytes, { stream: true }));
      if (visitor.isDone?.()) throw new Error('The rest is not needed.');
    },
  });
  try {
    await entry.getData(sink);
    parser.close();
  } catch (error) {
    if (!visitor.isDone?.()) throw error;
  }
}

export async function openArchive(file: Blob, signal: AbortSignal | undefined): Promise<Archive> {
  const zip = new ZipReader(new BlobReader(file), { useWebWorkers: false, checkCrc32: true });
  const entries = new Map(
    (await zip.getEntries()).map((entry) => [entry.filename.toLowerCase().replaceAll('\\', '/'), entry]),
  );
  return {
    has: (path) => entries.has(path.toLowerCase()),
    async visit(path, visitor) {
      const entry = entries.get(path.toLowerCase());
      expectSound(entry !== undefined && !entry.directory, `it lacks ${path}`);
      checkHeldBytes(entry.uncompressedSize, 'unpacked, the workbook', 'Save the table as CSV.');
      await visitEntry(entry, visitor, signal);
    },
  };
}
