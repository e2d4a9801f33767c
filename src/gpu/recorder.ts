import type { GpuContext } from './context.js';
import { LABEL, WORD_BYTES } from './flags.js';
import type { Program } from './programs.js';
import { VIEW_BINDING } from './shader.js';
import { bytesOf, packedSpan, type Region, type Span } from './span.js';

const WIDE_BYTES = 16;

/** Records dispatches into one compute pass. */
export class Recorder {
  readonly context: GpuContext;
  private readonly pass: GPUComputePassEncoder;
  private readonly lent: boolean;

  /** `lent`: the pass is the application's, and nobody knows when it is submitted. */
  constructor(context: GpuContext, pass: GPUComputePassEncoder, lent: boolean) {
    this.context = context;
    this.pass = pass;
    this.lent = lent;
  }

  scratch(role: string, rows: number, values: number): Span {
    return packedSpan(this.context.kept.scratch(role, rows * values * WORD_BYTES), values);
  }

  /** For a binding that the shader will not touch. */
  placeholder(role: string): Region {
    return { buffer: this.context.kept.scratch(role, WIDE_BYTES), offset: 0, stride: 0, width: WIDE_BYTES, rows: 1 };
  }

  /** For a binding of 16-byte words, which must hold at least one. */
  wide(region: Region | undefined): Region | undefined {
    return region && bytesOf(region, region.rows) < WIDE_BYTES ? this.placeholder('blank') : region;
  }

  /** Binds each region under its name, and gives the shader their positions and the counts through its `view`. */
  dispatch(
    { pipeline, layout, storage, viewWords }: Program,
    workgroups: number,
    regions: Record<string, Region | undefined>,
    counts: Record<string, number>,
    layers = 1,
  ): void {
    const { device, kept, offsetAlignment } = this.context;
    const words = viewWords.map(() => 0);
    const entries: GPUBindGroupEntry[] = [];
    for (const [name, binding] of storage) {
      const region = regions[name] as Region;
      // A binding starts on an aligned offset, and the shader skips the rest.
      const skipped = region.offset % offsetAlignment;
      const at = viewWords.indexOf(name);
      if (at >= 0) {
        words[at] = skipped / WORD_BYTES;
        words[at + 1] = region.stride / WORD_BYTES;
      }
      const size = skipped + bytesOf(region, region.rows);
      const resource = { buffer: region.buffer, offset: region.offset - skipped, size };
      entries.push({ binding, resource });
    }
    for (const name in counts) words[viewWords.indexOf(name)] = counts[name];
    entries.push({ binding: VIEW_BINDING, resource: { buffer: kept.view(words, this.lent) } });
    this.pass.setPipeline(pipeline);
    this.pass.setBindGroup(0, device.createBindGroup({ label: LABEL, layout, entries }));
    this.pass.dispatchWorkgroups(workgroups, layers);
  }
}
