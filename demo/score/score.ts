import { byId, messageOf } from '../ui/dom.js';
import { shortened, showCounted } from '../ui/format.js';
import { fillTable } from '../ui/table.js';
import { Task } from '../ui/task.js';
import { Choices } from './choices.js';
import { fetchSample, SAMPLE, watchForFiles } from './files.js';
import { settingsIn } from './form.js';
import { markOutdated, showNotes, showScores } from './results.js';
import { nameOf, sourceOf } from './source.js';
import type { Outline, ScoreRequest, Scores, Source } from './types.js';

function showOutline(source: Source, { names, corner, notes, doubts }: Outline, settings: string[]): void {
  byId('score-choices').hidden = false;
  byId('file-name').textContent = nameOf(source);
  byId('file-shape').textContent = `${showCounted(names.length, 'column')}. It starts:`;
  fillTable(
    byId('preview'),
    names.slice(0, corner[0].length).map((name) => shortened(name)),
    corner,
  );
  const inUse = settings.length > 0 ? [`Reading options in use. ${settings.join('. ')}.`] : [];
  showNotes('reading-notes', [...inUse, ...notes, ...doubts]);
}

/** Leads from a file to its columns, and from those to a fit. */
class Score {
  private readonly task = new Task('score');
  private readonly choices = new Choices(() => this.checkResults());
  private readonly readingOptions = byId<HTMLFormElement>('reading-options');
  private files: File[] = [];
  /** Set while the columns on show are this source's. */
  private source: Source | undefined;
  /** What the results on show were made from. */
  private fitted: { source: Source; state: string } | undefined;

  constructor() {
    watchForFiles((files) => this.reporting('score-input', () => this.openNew(files)));
    const reopen = (): Promise<void> => this.reporting('score-input', () => this.open());
    this.readingOptions.addEventListener('change', reopen);
    this.readingOptions.addEventListener('submit', (event) => event.preventDefault());
    byId('reset-reading').addEventListener('click', () => {
      this.readingOptions.reset();
      reopen();
    });
    byId('use-sample').addEventListener('click', () => this.reporting('score-input', () => this.openSample()));
    for (const id of ['fit', 'fit-again']) {
      byId(id).addEventListener('click', () => this.reporting('score-choices', () => this.fit()));
    }
  }

  /** Progress and errors appear under the step that they belong to. */
  private async reporting(step: string, work: () => Promise<unknown>): Promise<void> {
    byId(step).append(byId('score-activity'));
    await work().catch((error) => this.task.fail(messageOf(error)));
  }

  private checkResults(): void {
    const isCurrent = this.fitted?.source === this.source && this.fitted?.state === this.choices.state;
    markOutdated(!isCurrent, this.source !== undefined);
  }

  private async open(): Promise<Outline | undefined> {
    const settings = settingsIn(this.readingOptions);
    byId('reading-count').textContent = settings.length > 0 ? `${settings.length} set` : '';
    if (this.files.length === 0) return undefined;
    this.source = undefined;
    byId('score-choices').hidden = true;
    this.checkResults();
    const source = sourceOf(this.files);
    const outline = await this.task.run<Outline>({ source } satisfies ScoreRequest);
    if (!outline) return undefined;
    this.source = source;
    showOutline(source, outline, settings);
    this.choices.show(outline);
    this.task.say(`Opened ${nameOf(source)}.`);
    return outline;
  }

  /** The reading options stay, as they may have been set for these files. They are stated with the table. */
  private openNew(files: File[]): Promise<Outline | undefined> {
    this.files = files;
    this.choices.reset();
    byId('score-results').hidden = true;
    return this.open();
  }

  private async openSample(): Promise<void> {
    const filesBefore = this.files;
    const isOvertaken = (): boolean => this.files !== filesBefore;
    const file = await fetchSample().catch((error) => {
      if (!isOvertaken()) throw new Error(`The sample could not be loaded. ${messageOf(error)}`);
    });
    if (!file || isOvertaken()) return;
    this.readingOptions.reset();
    const outline = await this.openNew([file]);
    const columnsOf = (names: string[]): number[] => names.map((name) => outline?.names.indexOf(name) ?? -1);
    if (!outline) return;
    this.choices.tick(columnsOf(SAMPLE.parts), columnsOf(SAMPLE.predictors));
    showNotes('reading-notes', [SAMPLE.note]);
  }

  private async fit(): Promise<void> {
    const { source } = this;
    if (!source) return;
    const { state, settings } = this.choices;
    const choice = this.choices.read();
    byId('score-results').hidden = true;
    const scores = await this.task.run<Scores>({ source, choice } satisfies ScoreRequest);
    if (!scores) return;
    this.fitted = { source, state };
    showScores(scores, source, settings);
    this.checkResults();
    byId('fit-title').focus({ preventScroll: true });
    byId('score-results').scrollIntoView();
  }
}

export function start(): void {
  new Score();
}
