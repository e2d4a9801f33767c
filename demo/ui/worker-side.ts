import { messageOf } from './dom.js';

/** `fraction` is undefined where the amount of work is not known. */
export type Report = (status: string, fraction?: number) => void;

export type Reply<Result> = { status: string; fraction: number | undefined } | { result: Result } | { error: string };

/** Makes this worker answer one request from a `Task`. */
export function answer<Request, Result>(work: (request: Request, report: Report) => Promise<Result>): void {
  const reply = (message: Reply<Result>): void => postMessage(message);
  addEventListener('message', async ({ data }: MessageEvent<Request>) => {
    try {
      reply({ result: await work(data, (status, fraction) => reply({ status, fraction })) });
    } catch (error) {
      reply({ error: messageOf(error) });
    }
  });
}
