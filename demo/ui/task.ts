import { byId } from './dom.js';
import type { Reply } from './worker-side.js';

/** Runs one job at a time in a worker of its own, with a part's progress bar, Cancel button and error line. */
export class Task {
  private readonly name: string;
  private readonly script: string;
  private stop: (() => void) | undefined;

  constructor(name: 'score' | 'benchmark') {
    this.name = name;
    // A worker is bound by the page's security policy only if it starts from a blob.
    const source = `import ${JSON.stringify(new URL(`${name}-worker.js`, location.href))};`;
    this.script = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    this.control('cancel').addEventListener('click', () => {
      this.stop?.();
      this.say('Cancelled.');
    });
  }

  /** Gives undefined if the job fails, is cancelled or gives way to another. */
  run<Result>(request: unknown): Promise<Result | undefined> {
    this.stop?.();
    this.say('');
    const opener = document.activeElement;
    const worker = new Worker(this.script, { type: 'module' });
    this.showProgress('Starting…', undefined);
    this.control('running').hidden = false;
    return new Promise((resolve) => {
      const finish = (result?: Result): void => {
        worker.onmessage = null;
        worker.terminate();
        this.stop = undefined;
        if (document.activeElement === this.control('cancel') && opener instanceof HTMLElement) opener.focus();
        this.control('running').hidden = true;
        this.control('status').textContent = '';
        resolve(result);
      };
      const fail = (message: string): void => {
        finish();
        this.fail(message);
      };
      this.stop = finish;
      worker.onerror = ({ message }) => fail(`The work stopped: ${message ?? 'its script did not load'}.`);
      worker.onmessage = ({ data }: MessageEvent<Reply<Result>>) => {
        if ('status' in data) this.showProgress(data.status, data.fraction);
        else if ('error' in data) fail(data.error);
        else finish(data.result);
      };
      worker.postMessage(request);
    });
  }

  say(status: string): void {
    this.control('status').textContent = status;
    this.control('error').textContent = '';
  }

  fail(message: string): void {
    this.stop?.();
    this.control('status').textContent = '';
    this.control('error').textContent = message;
    this.control('error').scrollIntoView({ block: 'nearest' });
  }

  private showProgress(status: string, fraction: number | undefined): void {
    this.control('step').textContent = status;
    if (fraction === undefined) this.control('progress').removeAttribute('value');
    else this.control('progress').setAttribute('value', String(fraction));
  }

  private control(role: string): HTMLElement {
    return byId(`${this.name}-${role}`);
  }
}
