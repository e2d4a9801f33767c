import type { KernelPlan, PreparedKernel } from '../gpu/kernel.js';
import { show } from '../util/show.js';
import type { Scheduler } from './scheduler.js';

/** What the functions that take an engine need of it. They are not its methods, so that a bundle has only those it uses. */
export interface Workings {
  scheduler: Scheduler;
  prepare(plan: KernelPlan): Promise<PreparedKernel>;
}

export const WORKINGS = new WeakMap<object, Workings>();

export function workingsOf(engine: object): Workings {
  const workings = WORKINGS.get(engine);
  if (!workings) throw new TypeError(`Expected an engine from createEngine; got ${show(engine)}.`);
  return workings;
}
