import type { Work } from '../instance.js';
import type { Plan } from '../plan.js';

/** What a worker is sent. It answers each `run`, in order. A job goes by its plan's id. */
export type Request =
  | { kind: 'compile'; build: number; module: WebAssembly.Module; float32: boolean }
  | { kind: 'open'; build: number; plan: Plan }
  | { kind: 'run'; job: number; work: Work; buffer: ArrayBuffer }
  | { kind: 'close'; job: number };

/** The results of a `run` are in the buffer that it lent, where its arrays were. */
export type Reply = 'ready' | 'idle' | ArrayBuffer;
