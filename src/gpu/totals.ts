import sumShader from '../../shaders/sum.wgsl';
import type { Output } from '../batch/description.js';
import { bindingConstants } from './bindings.js';
import type { KernelSignature } from './operation.js';
import type { Variant } from './programs.js';
import type { Recorder } from './recorder.js';
import { type Region, regionOf, type Span } from './span.js';
import type { Layout } from './types.js';

const THREADS = 64;
const FAN_IN = 16;

/** The most values that the totals of finished slices may take before they are added up. */
const MAX_SUBTOTAL_VALUES = 2 ** 20;

export interface TotalPlan {
  name: string;
  sumOf: string;
  /** One level of the sum: without and with weights, and for each, into scratch memory and into the caller's buffer. */
  variants: Variant[][];
}

export function planTotal({ layouts }: KernelSignature, { name, sumOf }: Output): TotalPlan {
  const variantOf = (bound: string[], sums: Layout | undefined): Variant => ({
    shader: sumShader,
    constants: { THREADS, FAN_IN, ...bindingConstants(sumShader, { bound }, { weights: layouts?.weights, sums }) },
    bindings: { bound },
  });
  const variants = [
    ['terms', 'sums'],
    ['terms', 'sums', 'weights'],
  ].map((bound) => [variantOf(bound, undefined), variantOf(bound, layouts?.[name])]);
  return { name, sumOf: sumOf as string, variants };
}

/** Adds up one output over a batch that arrives in slices. A row holds `groups` entries, each with a total of its own. */
export class Total {
  private readonly recorder: Recorder;
  private readonly variants: Variant[][];
  private readonly destination: Span;
  private readonly groups: number;
  private readonly width: number;
  private readonly capacity: number;
  private readonly subtotals: Span[];
  private filled = 0;

  constructor(recorder: Recorder, { name, variants }: TotalPlan, destination: Span, groups: number, slices: number) {
    this.recorder = recorder;
    this.variants = variants;
    this.destination = destination;
    this.groups = groups;
    this.width = destination.values;
    this.capacity = Math.min(slices, Math.max(4, Math.floor(MAX_SUBTOTAL_VALUES / (groups * this.width))));
    const roles = slices <= 1 ? [] : slices <= this.capacity ? ['a'] : ['a', 'b'];
    this.subtotals = roles.map((role) => recorder.scratch(`${name} ${role}`, this.capacity * groups, this.width));
  }

  add(terms: Region, weights: Region | undefined): void {
    if (this.subtotals.length > 0 && this.filled === this.capacity) {
      this.addUpSubtotals(this.subtotals[1]);
      this.subtotals.reverse();
      this.filled = 1;
    }
    const [subtotals = this.destination] = this.subtotals;
    this.sumUp(terms, weights, regionOf(subtotals, this.filled++ * this.groups, this.groups));
  }

  finish(): void {
    if (this.subtotals.length > 0) this.addUpSubtotals(this.destination);
    else if (this.filled === 0) this.add(regionOf(this.recorder.scratch('sum 1', 1, this.width), 0, 0), undefined);
  }

  private addUpSubtotals(destination: Span): void {
    this.sumUp(regionOf(this.subtotals[0], 0, this.filled * this.groups), undefined, destination);
  }

  private sumUp(terms: Region, weights: Region | undefined, destination: Span, level = 0): void {
    const { recorder, variants, groups, width } = this;
    const rows = terms.rows / groups;
    const entries = Math.max(1, Math.ceil(rows / FAN_IN)) * groups;
    const last = entries === groups;
    const sums = regionOf(last ? destination : recorder.scratch(`sum ${level % 2}`, entries, width), 0, entries);
    const workgroups = Math.ceil((entries * width) / THREADS);
    const variant = variants[Number(weights !== undefined)][Number(sums.buffer === this.destination.buffer)];
    recorder.dispatch(variant, workgroups, { terms, weights, sums }, { empty: Number(rows === 0), groups, width });
    if (!last) this.sumUp(sums, undefined, destination, level + 1);
  }
}
