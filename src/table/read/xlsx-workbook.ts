// What the sheets of a workbook share: their list, the texts, and the formats of numbers.
import { TableError } from '../errors.js';
import { expectSound } from './format.js';
import type { Archive } from './xlsx-archive.js';

const WORKBOOK = 'xl/workbook.xml';

export type NumberFormat = 'date' | 'time' | 'percentage' | undefined;

export type Workbook = Awaited<ReturnType<typeof readWorkbook>>;

export const isTrue = (flag: string | undefined): boolean => flag === '1' || flag === 'true';

/** Characters that XML forbids are written as `_x000D_`. */
export const unescaped = (text: string): string =>
  text.includes('_x')
    ? text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

/** ECMA-376, part 1, 18.8.30. */
function builtInFormat(id: number): NumberFormat {
  if (id === 9 || id === 10) return 'percentage';
  if ([18, 19, 20, 21, 32, 33, 45, 46, 47].includes(id)) return 'time';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'date' : undefined;
}

function formatOfCode(code: string): NumberFormat {
  // What is quoted or escaped is only text, and brackets hold colours and locales, or elapsed time.
  const letters = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General/gi, '');
  if (letters.includes('%')) return 'percentage';
  return /[yd]/i.test(letters) ? 'date' : /[hs]/i.test(letters) ? 'time' : /m/i.test(letters) ? 'date' : undefined;
}

async function readFormats(archive: Archive, path: string): Promise<NumberFormat[]> {
  const [codes, ids] = [new Map<number, string>(), [] as number[]];
  let section = '';
  await archive.visit(path, {
    open(name, { numFmtId = 0, formatCode = '' }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      else if (name === 'numFmt' && section === 'numFmts') codes.set(Number(numFmtId), formatCode);
      else if (name === 'xf' && section === 'cellXfs') ids.push(Number(numFmtId));
    },
  });
  return ids.map((id) => (codes.has(id) ? formatOfCode(codes.get(id) as string) : builtInFormat(id)));
}

export async function readWorkbook(archive: Archive) {
  if (!archive.has(WORKBOOK))
    throw new TableError(
      'unsupported',
      'this is a zip archive and no .xlsx workbook. Unpack it, or save the table as .xlsx or CSV.',
    );
  const links = new Map<string | undefined, { kind: string | undefined; path: string }>();
  await archive.visit('xl/_rels/workbook.xml.rels', {
    open(_, { Id, Type, Target = '' }) {
      const path = decodeURIComponent(new URL(Target, `file:///${WORKBOOK}`).pathname.slice(1));
      links.set(Id, { kind: Type?.split('/').at(-1), path });
    },
  });
  const pathOf = (kind: string): string | undefined => [...links.values()].find((link) => link.kind === kind)?.path;
  const [styles, texts] = [pathOf('styles'), pathOf('sharedStrings')];
  const workbook = {
    /** A sheet that is a chart has no path. */
    sheets: [] as { name: string; path: string | undefined; isHidden: boolean }[],
    texts: [] as string[],
    /** By the number of a cell's style. */
    formats: styles ? await readFormats(archive, styles) : [],
    countsFrom1904: false,
    /** Programs that cannot calculate give a formula the value 0, and ask for a calculation on opening. */
    isUncalculated: false,
  };
  if (texts && archive.has(texts))
    await archive.visit(texts, { close: (name, text) => name === 'si' && workbook.texts.push(unescaped(text)) });
  await archive.visit(WORKBOOK, {
    open(name, attributes) {
      if (name === 'workbookPr') workbook.countsFrom1904 ||= isTrue(attributes.date1904);
      if (name === 'calcPr') workbook.isUncalculated = isTrue(attributes.fullCalcOnLoad);
      if (name !== 'sheet') return;
      const link = links.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1] ?? '');
      expectSound(link !== undefined, 'a sheet has no file');
      const path = link.kind === 'worksheet' ? link.path : undefined;
      workbook.sheets.push({ name: attributes.name ?? '', path, isHidden: /hidden/i.test(attributes.state ?? '') });
    },
  });
  return workbook;
}
