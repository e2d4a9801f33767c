// Runs every snippet of the manual. A `console.log` line's comment is what it must print, and so are the lines after a `$` command.
import { execFileSync, execSync } from 'node:child_process';
import { globSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { bundle, openSite } from '../harness/browser.js';

/** A snippet that starts so runs in a page, on a device and buffers that the reader is taken to have. */
const GIVENS = /^\/\/ with: .*/;

const IN_PAGE = `
  import { plainDevice, storageBuffer } from './harness/gpu.ts';
  const [device, rows] = [await plainDevice(), 8];
  const [eta, x, logLikelihood, draws] = [0, 1, 2, 3].map(() => storageBuffer(device, 30_000));
  device.pushErrorScope('validation');`;

const pages = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];
const snippets = pages.flatMap((path) =>
  [...readFileSync(path, 'utf8').matchAll(/```(js|sh)\n(.*?)```/gs)].map(([, language, code], i) => ({
    path,
    i,
    language,
    code,
  })),
);
const withBuild = (code) => code.replaceAll('npx contcat', `node "${resolve('dist/cli/contcat.js')}"`);
const scripts = snippets.filter(({ language }) => language === 'js');

it.each(scripts.filter(({ code }) => !GIVENS.test(code)))('$path, snippet $i, prints what it says', ({ code }) => {
  const promised = [...code.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, output]) => `${output}\n`);
  expect(promised.length).toBeGreaterThan(0);
  expect(
    execFileSync(process.execPath, ['--input-type=module'], { input: code, encoding: 'utf8', stdio: 'pipe' }),
  ).toBe(promised.join(''));
});

it.each(scripts.filter(({ code }) => GIVENS.test(code)))('$path, snippet $i, is valid WebGPU', async ({ code }) => {
  const script = await bundle(
    `${IN_PAGE}\n${code}\nexport const problem = (await device.popErrorScope())?.message ?? 'none';`,
  );
  const { page, close } = await openSite({ '/': '<!doctype html>', '/snippet.js': script });
  expect(await page.evaluate("import('/snippet.js').then(({ problem }) => problem)").finally(close)).toBe('none');
});

it.each(snippets.filter(({ language, code }) => language === 'sh' && code.includes('npx contcat')))(
  '$path, snippet $i, scores a table',
  ({ code }) => {
    const cwd = mkdtempSync(join(tmpdir(), 'contcat-'));
    const output = execSync(withBuild(code), {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
    });
    rmSync(cwd, { recursive: true });
    expect(output).toMatch(/,log_likelihood\n.*,-?\d\.\d+\n/);
  },
);

/** A page's commands, each with what it shows of their output. */
function transcriptOf(path) {
  return [...readFileSync(path, 'utf8').matchAll(/```console\n(.*?)```/gs)].flatMap(([, block]) =>
    [...block.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({ command, shown })),
  );
}

it.each(pages.filter((path) => transcriptOf(path).length > 0))('%s shows what its commands print', (path) => {
  const cwd = mkdtempSync(join(tmpdir(), 'contcat-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  // The last digits of a float64 may differ between machines.
  const rounded = (text) => text.replace(/\d+\.\d{10,}/g, (number) => Number(number).toPrecision(7));
  for (const { command, shown } of transcriptOf(path)) {
    const printed = execSync(`exec 2>&1; ${withBuild(command)}`, { cwd, encoding: 'utf8' });
    // A line of three dots stands for lines that are left out.
    const pieces = rounded(shown).split(/^\.\.\.\n/m);
    expect(rounded(printed)).toMatch(new RegExp(`^${pieces.map(RegExp.escape).join('(.*\\n)+')}$`));
  }
});

function anchorsOf(path) {
  const headings = [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)];
  return headings.map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/** The package's files and folders. npm adds the first three to those that package.json lists. */
const shipped = new Set(
  globSync(['README.md', 'LICENSE', 'package.json', ...manifest.files.flatMap((name) => [name, `${name}/**`])]),
);

/** Inline links and pictures, definitions of links, and the attributes of HTML. */
const LINK = /(?:\]\(<?|^\[[^\]]+\]: +<?|<\w+ [^>]*\b(?:href|src|srcset)=")([^\s)>"]+)/gm;

/** The links that would lead nowhere in the installed package. */
function brokenLinks(path, text) {
  const prose = text.replace(/```.*?```/gs, '');
  return Array.from(prose.matchAll(LINK), ([, link]) => link).filter((link) => {
    if (URL.canParse(link)) return false;
    const [file, anchor] = link.split('#');
    const target = relative('.', file ? join(dirname(path), file) : path);
    return !shipped.has(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
}

it.each([...shipped].filter((path) => path.endsWith('.md')))(
  '%s links only to what is shipped, and names only scripts that exist',
  (path) => {
    const text = readFileSync(path, 'utf8');
    const scriptNames = Array.from(text.matchAll(/npm run ([\w:]+)/g), ([, name]) => name);
    expect([...brokenLinks(path, text), ...scriptNames.filter((name) => !(name in manifest.scripts))]).toEqual([]);
  },
);

it('finds each kind of link to what is not shipped', () => {
  const good = '[a](../examples/worker/) ![b](contour.svg) [c](../LICENSE) [d](#errors) [e](https://example.org/a)';
  const bad = '[a](../demo/page.ts) ![b](../demo/icon.svg) [c](../examples) [d](#none) <a href="../src">\n[f]: ../test';
  expect(brokenLinks('docs/api.md', `${good} ${bad}`)).toEqual([
    '../demo/page.ts',
    '../demo/icon.svg',
    '../examples',
    '#none',
    '../src',
    '../test',
  ]);
});
