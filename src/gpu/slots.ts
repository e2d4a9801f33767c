// The buffer arguments that a kernel has.
import { type InputDescription, inputOf, type Role, widthOf } from '../batch/description.js';
import { type Signature, widthOfInput } from '../batch/signature.js';
import { checkChoice, checkFlag, checkKeys } from '../util/checks.js';
import type { KernelRequest } from './kernel.js';
import type { KernelSignature } from './operation.js';
import { extentOf } from './record-rows.js';
import type { Layout } from './types.js';

export interface Slot {
  /** As the caller spells it. */
  name: string;
  /** As the shaders do. */
  binding: string;
  /** In a row. */
  values: number;
  /** What it has a row for. */
  per: 'row' | 'result' | 'shared' | 'call';
  layout: Layout | undefined;
  /** Whether it holds u32. */
  whole?: boolean | undefined;
  written: boolean;
  optional: boolean;
}

/** An input with one form has that name. The parameters have the one that was chosen, and any other input its role. */
function argumentFor({ description, parameter }: Signature, role: Role): string {
  const [form, second] = Object.keys((inputOf(description, role) as InputDescription).forms);
  return role === 'parameters' ? (parameter as string) : second ? role : form;
}

/** The inputs come first. */
export function slotsOf({ signature, finish }: KernelRequest): Slot[] {
  const { description, parts, roles, outputs, layouts } = signature;
  const inputs = roles.map((role) => ({
    name: argumentFor(signature, role),
    binding: role,
    values: widthOfInput(signature, role),
    per: inputOf(description, role)?.per === 'call' ? ('call' as const) : extentOf(signature, role),
    layout: layouts?.[role],
    written: false,
    optional: outputs.some(({ takes }) => takes === role),
  }));
  const results = outputs.map((output) => ({
    name: finish?.name ?? output.name,
    binding: output.name,
    values: widthOf(output, parts),
    per: extentOf(signature, output.name),
    layout: finish ? finish.signature.layouts?.[finish.signature.outputs[0].name] : layouts?.[output.name],
    whole: output.isIndex,
    written: true,
    optional: false,
  }));
  const status = {
    name: 'status',
    binding: 'status',
    values: 1,
    layout: undefined,
    whole: true,
    written: true,
    optional: true,
  };
  return [...inputs, ...results, { ...status, per: 'result' }];
}

export function checkLayout(name: string, layout: Layout): Layout {
  checkKeys(`layouts.${name}`, layout, ['format', 'planar']);
  const format = checkChoice(`layouts.${name}.format`, layout.format ?? 'f32', ['f32', 'f16'] as const);
  return { format, planar: checkFlag(`layouts.${name}.planar`, layout.planar) };
}

/** The signature with the option `layouts`, which goes by the arguments' names. */
export function withLayouts(signature: Signature, given: Record<string, Layout | undefined> = {}): KernelSignature {
  const bindings = new Map([
    ...signature.roles.map((role): [string, string] => [argumentFor(signature, role), role]),
    ...signature.outputs.filter(({ isIndex }) => !isIndex).map(({ name }): [string, string] => [name, name]),
  ]);
  checkKeys('layouts', given, [...bindings.keys()]);
  const layouts: Record<string, Layout> = {};
  for (const [name, binding] of bindings) {
    if (given[name] !== undefined) layouts[binding] = checkLayout(name, given[name]);
  }
  return { ...signature, layouts };
}
