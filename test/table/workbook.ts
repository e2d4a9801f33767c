import { strToU8, zipSync } from 'fflate';

const link = (id, kind, target) => `<Relationship Id="${id}" Type="relationships/${kind}" Target="${target}"/>`;

/** The smallest workbook that has this XML for its rows. `rewrite` changes the XML of every file. */
export function workbookOf(rows, { after = '', settings = '', styles = '', texts = '', rewrite = (xml) => xml } = {}) {
  const files = {
    'xl/workbook.xml': `<workbook>${settings}<sheets><sheet name="One" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${link('a', 'worksheet', '/xl/one.xml')}${link('b', 'styles', 'styles.xml')}${link('c', 'sharedStrings', 'texts.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet>${styles}</styleSheet>`,
    'xl/texts.xml': `<sst>${texts}</sst>`,
    'xl/one.xml': `<worksheet><sheetData>${rows}</sheetData>${after}</worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(rewrite(xml))])), {
    level: 1,
    mtime: new Date(2020, 0, 1),
  });
}

export const textCell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;

/** The columns a and b, with so many rows. */
export function numberRows(count) {
  const rows = Array.from(
    { length: count },
    (_, row) => `<row><c><v>${1 + (row % 97)}</v></c><c><v>${5 + (row % 89)}</v></c></row>`,
  );
  return `<row>${textCell('a')}${textCell('b')}</row>${rows.join('')}`;
}
