import { quoted } from '../../util/wording.js';
import { TableError } from '../errors.js';
import { hexText } from '../exact-text.js';
import { checkColumns } from '../limits.js';
import type { Block, Field, NamedSource, OpenOptions, Table } from '../types.js';
import { spareThread } from './decoder.js';
import { readDelimited } from './delimited.js';
import { type FileContent, type Note, refuseUnloaded } from './format.js';
import { Input } from './input.js';

const SIGNATURE_LENGTH = 8;

interface Format {
  name: string;
  /** The bytes that it starts with. A text file may start with letters too, so the next byte counts. */
  signature: RegExp;
  load(): Promise<(input: Input, options: OpenOptions, note: Note) => Promise<FileContent>>;
}

const TEXT: Format = { name: 'text', signature: /^/, load: async () => readDelimited };
const FORMATS: Format[] = [
  { name: 'Parquet', signature: /^50415231(15|[01][^9ad])/, load: async () => (await import('./parquet.js')).read },
  { name: 'Arrow', signature: /^(4152524f57310000|ffffffff)/, load: async () => (await import('./arrow.js')).read },
  { name: '.npy', signature: /^934e554d5059/, load: async () => (await import('./npy.js')).read },
  { name: 'xlsx', signature: /^504b0304/, load: async () => (await import('./xlsx.js')).read },
];

const UNREAD: [RegExp, string][] = [
  [/^d0cf11e0/, 'this is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.'],
  [/^(425a683.3141|fd377a585a|28b52ffd)/, 'this is compressed, and not by gzip. Unpack it first.'],
  [/^4645413100/, 'this is Feather version 1. Save it as version 2, which is Arrow.'],
];

const signatureOf = async ({ bytes }: Input): Promise<string> => hexText(await bytes.peek(SIGNATURE_LENGTH));

async function formatOf(input: Input, options: OpenOptions): Promise<Format> {
  if ((await signatureOf(input)).startsWith('1f8b'))
    input.unpack(options.gunzip ?? (await import('./gzip.js').catch(refuseUnloaded)).gunzip);
  const signature = await signatureOf(input);
  for (const [pattern, problem] of UNREAD) if (pattern.test(signature)) throw new TableError('unsupported', problem);
  return FORMATS.find((format) => format.signature.test(signature)) ?? TEXT;
}

export interface OpenFile extends Pick<Table, 'name' | 'place'> {
  fields: Field[];
  blocks: AsyncGenerator<Block>;
  /** For a file whose blocks will not be read. */
  close?(): void;
}

/** Tells a file's format from its content, and reads its header. Every fault is given the file's name. */
export async function openFile({ name, source }: NamedSource, options: OpenOptions, note: Note): Promise<OpenFile> {
  const { signal, onProgress } = options;
  const input = new Input(source, signal);
  const namedNote: Note = (code, text, remedy) => note(code, `${name}: ${text}`, remedy);
  let format = TEXT;
  const fail = (error: Error): never => {
    input.close();
    signal?.throwIfAborted();
    if (error instanceof TableError) throw new TableError(error.code, `${name}: ${error.problem}`, error.remedy);
    if (format.name === 'Arrow' && /^Unrecognized type: "(\w*ListView|RunEndEncoded)/.test(error.message))
      throw new TableError(
        'unsupported',
        `${name}: a column has a type that is not read (${error.message}).`,
        'Save it as a plain type.',
      );
    if (error.name === 'NotReadableError')
      throw new TableError('damaged', `${name}: it was changed or removed while it was read.`);
    throw new TableError(
      'damaged',
      `${name}: it cannot be read as ${input.packed ? 'gzip' : format.name}, and may be damaged or cut short (${error.message}).`,
    );
  };
  async function start(): Promise<FileContent> {
    format = await formatOf(input, options);
    if (options.sheet !== undefined && format.name !== 'xlsx')
      throw new TableError('sheet', 'this is no workbook, so it has no sheets.');
    if (format.name === 'Arrow' || format.name === 'Parquet') spareThread(format.name);
    const reading = await (await format.load().catch(refuseUnloaded))(input, options, namedNote);
    checkColumns(reading.fields.length);
    if (reading.fields.length === 0) throw new TableError('empty', 'the table has no columns.');
    return reading;
  }
  const reading = await start().catch(fail);
  const { delimiter } = reading;
  // Those who separate cells by commas do not group digits by points, unless they also write decimal commas.
  const notation = { mark: options.decimal, prefersPoints: (delimiter ?? ',') === ',', delimiter };
  const fields = reading.fields.map((field) => ({ ...field, notation }));

  async function* blocks(): AsyncGenerator<Block> {
    let rows = 0;
    try {
      for await (const block of reading.blocks) {
        signal?.throwIfAborted();
        rows += block.length;
        onProgress?.({ rows, fraction: reading.rows ? rows / reading.rows : input.fraction });
        yield block;
      }
    } catch (error) {
      fail(error as Error);
    } finally {
      input.close();
    }
  }
  const place: Table['place'] = ({ lines }, row, column) => {
    const heading =
      column === undefined ? '' : `, column ${fields[column].name.trim() ? quoted(fields[column].name) : column + 1}`;
    return `${name}: ${format === TEXT ? 'line' : 'row'} ${lines[row]}${heading}`;
  };
  return { name, fields, place, blocks: blocks(), close: () => input.close() };
}
