import { byId, messageOf } from '../ui/dom.js';
import { shortened, showCount } from '../ui/format.js';
import { fillTable } from '../ui/table.js';
import { Task } from '../ui/task.js';
import { Choices } from './choices.js';
import { showNotes, showScores } from './results.js';
import { fetchSample, SAMPLE, sourceOf, watchForFiles } from './source.js';
import type { Outline, ScoreRequest, Scores, Source } from './types.js';

function showOutline({ file }: Source, { names, corner, notes }: Outline): void {
  byId('score-choices').hidden = false;
  byId('file-name').textContent = file.name;
  byId('file-shape').textContent = `${showCount(names.length)} columns. It starts:`;
  fillTable(
    byId('preview'),
    names.slice(0, corner[0].length).map((name) => shortened(name)),
    corner,
  );
  showNotes('reading-notes', notes);
}

export function start(): void {
  const task = new Task('score');
  const choices = new Choices();
  const readingOptions = byId<HTMLFormElement>('reading-options');
  let current: { source: Source; isSample: boolean } | undefined;

  /** Progress and errors appear under the step that they belong to. */
  function reportUnder(step: string): void {
    byId(step).append(byId('score-activity'));
  }

  async function open(file: File, isSample: boolean): Promise<void> {
    const source = sourceOf(file);
    current = { source, isSample };
    for (const id of ['score-choices', 'score-results']) byId(id).hidden = true;
    reportUnder('score-input');
    const outline = await task.run<Outline>({ source } satisfies ScoreRequest);
    if (!outline) return;
    const named = (names: string[]): number[] =>
      names.map((name) => outline.names.indexOf(name)).filter((at) => at >= 0);
    showOutline(source, outline);
    choices.reset(
      outline,
      isSample ? named(SAMPLE.parts) : outline.likelyParts,
      isSample ? named(SAMPLE.predictors) : [],
    );
    task.say(`Opened ${file.name}.`);
  }

  function openNew(file: File, isSample: boolean): Promise<void> {
    // Options that were set before any file was chosen are meant for the first.
    if (current || isSample) readingOptions.reset();
    return open(file, isSample);
  }

  async function fit(source: Source): Promise<void> {
    reportUnder('score-choices');
    byId('score-results').hidden = true;
    const scores = await task.run<Scores>({ source, choice: choices.read() } satisfies ScoreRequest);
    if (!scores) return;
    showScores(scores, source.file.name);
    byId('fit-title').focus({ preventScroll: true });
    byId('score-results').scrollIntoView();
  }

  watchForFiles((file) => openNew(file, false));
  readingOptions.addEventListener('change', () => current && open(current.source.file, current.isSample));
  readingOptions.addEventListener('submit', (event) => event.preventDefault());
  byId('use-sample').addEventListener('click', async () => {
    try {
      await openNew(await fetchSample(), true);
    } catch (error) {
      reportUnder('score-input');
      task.fail(`The sample could not be loaded. ${messageOf(error)}`);
    }
  });
  byId('fit').addEventListener(
    'click',
    () => current && fit(current.source).catch((error) => task.fail(messageOf(error))),
  );
}
