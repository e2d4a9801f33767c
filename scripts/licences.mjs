import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A bundle carries its dependencies inside it, so their licences go with it. */
export function licencesOf({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const byText = new Map();
  for (const folder of [...folders].sort()) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const { license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    // A few packages state their licence only in their manifest.
    const text = file ? readFileSync(join(folder, file), 'utf8') : `${license} licence, by ${author?.name ?? author}\n`;
    byText.set(text, [...(byText.get(text) ?? []), folder.split('node_modules/').at(-1)]);
  }
  return [...byText].map(([text, names]) => `${names.join(', ')}\n\n${text}`);
}
