// What a worker runs. The build bundles it into a string, so that the package needs no file beside it.
import { type Build, buildFrom, instanceFor } from '../build.js';
import type { Instance } from '../instance.js';
import type { Plan } from '../plan.js';
import { nodeModule } from './hosts.js';
import type { Reply, Request } from './messages.js';

/** A worker that has had no work for so long asks to be ended, which frees its memory. */
const IDLE_MS = 10_000;

const parent = nodeModule('worker_threads')?.parentPort;
const builds = new Map<number, Build>();
const jobs = new Map<number, { plan: Plan; instance: Instance }>();
let busy = true;

function reply(message: Reply): void {
  const transfer = typeof message === 'string' ? [] : [message];
  if (parent) parent.postMessage(message, transfer);
  else postMessage(message, { transfer });
}

function handle(request: Request): void {
  busy = true;
  if (request.kind === 'compile') {
    builds.set(request.build, buildFrom(request.module, request.float32));
  } else if (request.kind === 'open') {
    const { build, plan } = request;
    jobs.set(plan.id, { plan, instance: instanceFor(builds.get(build) as Build, plan) });
  } else if (request.kind === 'run') {
    const job = jobs.get(request.job);
    job?.instance.run(job.plan, request.work);
    reply(request.buffer);
  } else {
    jobs.delete(request.job);
  }
}

if (parent) parent.on('message', handle);
else addEventListener('message', ({ data }) => handle(data));

setInterval(() => {
  if (!busy) reply('idle');
  busy = false;
}, IDLE_MS);
reply('ready');
