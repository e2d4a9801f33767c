import { LruCache } from '../util/lru-cache.js';
import { withErrorScopes } from './errors.js';
import { COPY_DST, LABEL, STORAGE, UNIFORM } from './flags.js';
import { sizeClass } from './pool.js';

const MAX_VIEWS = 1024;

interface Kept {
  buffer: GPUBuffer;
  /** Used in an application's encoder, which may be submitted at any later time. */
  lent: boolean;
}

/** The buffers that dispatches use besides their arguments. */
export class KeptBuffers {
  private readonly device: GPUDevice;
  private readonly views = new LruCache<Kept>(MAX_VIEWS, (view) => this.retire(view));
  /** Destroying a lent view would spoil the application's submit, so these wait for the garbage collector or `destroy`. */
  private readonly retired = new Set<WeakRef<GPUBuffer>>();
  private readonly collected = new FinalizationRegistry<WeakRef<GPUBuffer>>((view) => this.retired.delete(view));
  private readonly scratchByPurpose = new Map<string, GPUBuffer>();
  /** Outgrown scratch stays alive for the same reason. Sizes double, so it is less than the scratch in use. */
  private readonly allScratch: GPUBuffer[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** A uniform buffer that holds these words and is never written again. */
  view(words: number[], lent: boolean): GPUBuffer {
    let key = `${words.length}`;
    for (let at = 0; at < words.length; at++) if (words[at] !== 0) key += ` ${at}:${words[at]}`;
    const kept = this.views.get(key, () => {
      const contents = new Uint32Array(words);
      const descriptor = { label: `${LABEL} view`, size: contents.byteLength, usage: UNIFORM | COPY_DST };
      return { buffer: this.allocate(descriptor, () => this.views.evict(key), contents), lent };
    });
    kept.lent ||= lent;
    return kept.buffer;
  }

  /** Storage that one dispatch hands to the next. Dispatches run in order, so all work can share it. */
  scratch(purpose: string, bytes: number): GPUBuffer {
    let buffer = this.scratchByPurpose.get(purpose);
    if (!buffer || buffer.size < bytes) {
      const descriptor = { label: `${LABEL} ${purpose}`, size: sizeClass(bytes), usage: STORAGE };
      buffer = this.allocate(descriptor, () => this.scratchByPurpose.delete(purpose));
      this.scratchByPurpose.set(purpose, buffer);
      this.allScratch.push(buffer);
    }
    return buffer;
  }

  destroy(): void {
    this.views.clear();
    for (const view of this.retired) view.deref()?.destroy();
    for (const buffer of this.allScratch.splice(0)) buffer.destroy();
  }

  private retire({ buffer, lent }: Kept): void {
    if (lent) {
      const view = new WeakRef(buffer);
      this.retired.add(view);
      this.collected.register(buffer, view);
    } else {
      buffer.destroy();
    }
  }

  /** Work that uses a failed allocation fails validation. Forgetting the buffer lets later work succeed. */
  private allocate(
    descriptor: GPUBufferDescriptor,
    forget: () => void,
    contents?: Uint32Array<ArrayBuffer>,
  ): GPUBuffer {
    let buffer: GPUBuffer | undefined;
    withErrorScopes(this.device, () => {
      buffer = this.device.createBuffer(descriptor);
      if (contents) this.device.queue.writeBuffer(buffer, 0, contents);
    }).catch(forget);
    if (!buffer) throw new Error(`The GPU could not allocate ${descriptor.size} bytes for ${descriptor.label}.`);
    return buffer;
  }
}
