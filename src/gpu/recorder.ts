import type { GpuContext } from './context.js';
import { LABEL, WORD_BYTES } from './flags.js';
import type { Program, Programs, Variant } from './programs.js';
import { bytesOf, inWholeWords, packedSpan, type Region, regionOf, type Span } from './span.js';

const SLOT_WORDS = 4;

export type Regions = Record<string, Region | undefined>;

/** Records dispatches into one compute pass. */
export class Recorder {
  readonly context: GpuContext;
  private readonly programs: Programs;
  private readonly pass: GPUComputePassEncoder;
  private readonly lent: boolean;

  /** `lent`: the pass is the application's, and nobody knows when it is submitted. */
  constructor(context: GpuContext, programs: Programs, pass: GPUComputePassEncoder, lent: boolean) {
    this.context = context;
    this.programs = programs;
    this.pass = pass;
    this.lent = lent;
  }

  scratch(purpose: string, rows: number, values: number): Span {
    return packedSpan(this.context.kept.scratch(purpose, rows * values * WORD_BYTES), values);
  }

  /** For a buffer that the caller left out. Its stride is 0, and it reads as 0. */
  placeholder(purpose: string): Region {
    return { ...regionOf(this.scratch(purpose, 1, 1), 0, 1), stride: 0 };
  }

  /** Binds each region under its name, and gives the shader their positions and the counts through its `view`. */
  dispatch(variant: Variant, workgroups: number, regions: Regions, counts: Record<string, number>, layers = 1): void {
    const { device, kept, offsetAlignment } = this.context;
    const { pipeline, bindGroupLayout } = this.programs.get(variant) as Program;
    const { storage, view } = variant.shader.layout;
    const words: number[] = new Array(view.words).fill(0);
    const entries: GPUBindGroupEntry[] = [];
    variant.bindings.bound.forEach((name, slot) => {
      const region = regions[name] as Region;
      const at = view.offsets.spans + slot * SLOT_WORDS;
      words[at] = (region.offset % offsetAlignment) / region.valueBytes;
      words[at + 1] = region.stride / region.valueBytes;
      words[at + 2] = region.partStride / region.valueBytes;
      entries.push(this.entryOf(storage[name].binding, region));
    });
    for (const name in counts) words[view.offsets[name]] = counts[name];
    entries.push({ binding: view.binding, resource: { buffer: kept.view(words, this.lent) } });
    this.pass.setPipeline(pipeline);
    this.pass.setBindGroup(0, device.createBindGroup({ label: LABEL, layout: bindGroupLayout, entries }));
    this.pass.dispatchWorkgroups(workgroups, layers);
  }

  /** A binding starts on an aligned offset, and the shader skips the rest. */
  private entryOf(binding: number, region: Region): GPUBindGroupEntry {
    const skipped = region.offset % this.context.offsetAlignment;
    const size = inWholeWords(skipped + bytesOf(region, region.rows));
    return { binding, resource: { buffer: region.buffer, offset: region.offset - skipped, size } };
  }
}
