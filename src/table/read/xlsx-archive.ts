// A workbook is a zip archive of XML files.
import { BlobReader, ZipReader } from '@zip.js/zip.js';
import { SaxesParser } from 'saxes';
import { checkHeldBytes } from '../limits.js';
import { expectSound } from './format.js';

export type Attributes = Record<string, string | undefined>;

/** Elements go by their names without any prefix. */
export interface XmlVisitor {
  open?(name: string, attributes: Attributes): void;
  /** `text` is what the element holds if it has no children, or the joined runs of a string (`si` and `is`). */
  close?(name: string, text: string): void;
  isDone?(): boolean;
}

const withoutPrefix = (name: string): string => name.slice(name.indexOf(':') + 1);

function parserFor(visitor: XmlVisitor): SaxesParser {
  const parser = new SaxesParser({ position: false, xmlns: false });
  let [text, runs, isHint] = ['', '', false];
  for (const event of ['text', 'cdata'] as const) parser.on(event, (more) => (text += more));
  parser.on('opentag', (tag) => {
    const name = withoutPrefix(tag.name);
    text = '';
    // A hint on a string's pronunciation has runs too.
    isHint ||= name === 'rPh';
    visitor.open?.(name, tag.attributes);
  });
  parser.on('closetag', (tag) => {
    const name = withoutPrefix(tag.name);
    if (name === 'rPh') isHint = false;
    else if (name === 't' && !isHint) runs += text;
    else if (name === 'si' || name === 'is') [text, runs] = [runs, ''];
    visitor.close?.(name, text);
  });
  return parser;
}

export type Archive = Awaited<ReturnType<typeof openArchive>>;

export async function openArchive(file: Blob, signal: AbortSignal | undefined) {
  const zip = new ZipReader(new BlobReader(file), { useWebWorkers: false, checkCrc32: true });
  const all = await zip.getEntries();
  const entries = new Map(all.map((entry) => [entry.filename.toLowerCase().replaceAll('\\', '/'), entry]));

  async function visit(path: string, visitor: XmlVisitor): Promise<void> {
    const entry = entries.get(path.toLowerCase());
    expectSound(entry !== undefined && !entry.directory, `it lacks ${path}`);
    checkHeldBytes(entry.uncompressedSize, 'unpacked, the workbook', 'Save the table as CSV.');
    const [parser, decoder] = [parserFor(visitor), new TextDecoder()];
    function write(bytes: Uint8Array): void {
      signal?.throwIfAborted();
      parser.write(decoder.decode(bytes, { stream: true }));
      if (visitor.isDone?.()) throw new Error('The rest is not needed.');
    }
    try {
      await entry.getData(new WritableStream({ write }));
      parser.close();
    } catch (error) {
      if (!visitor.isDone?.()) throw error;
    }
  }
  return { has: (path: string) => entries.has(path.toLowerCase()), visit };
}
