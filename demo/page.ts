// Shows the part that the address names, and starts each part the first time that it is shown.
import { byId, messageOf } from './ui/dom.js';
import { holdInput } from './ui/early-input.js';

const PARTS: Record<string, () => Promise<{ start(): unknown }>> = {
  explore: () => import('./explore/explore.js'),
  score: () => import('./score/score.js'),
  benchmark: () => import('./benchmark/benchmark.js'),
};
const started = new Set<string>();

async function showPart(): Promise<void> {
  const named = location.hash.slice(1);
  const shown = Object.hasOwn(PARTS, named) ? named : 'explore';
  for (const name of Object.keys(PARTS)) {
    byId(`${name}-part`).hidden = name !== shown;
    byId(`${name}-link`).ariaCurrent = name === shown ? 'page' : null;
  }
  document.title = `${byId(`${shown}-link`).textContent} · continuous-categorical`;
  if (started.has(shown)) return;
  started.add(shown);
  const replayInput = holdInput(byId(`${shown}-part`));
  try {
    await (await PARTS[shown]()).start();
    byId(`${shown}-part`).ariaBusy = 'false';
    replayInput();
  } catch (error) {
    byId('page-error').textContent = `This part could not start. Try reloading the page. ${messageOf(error)}`;
  }
}

addEventListener('hashchange', showPart);
await showPart();
