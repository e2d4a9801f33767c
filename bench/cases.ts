// What a benchmark runs beside the GPU: in a page, or in Node itself.
import { measureBroadcast } from './broadcast.js';
import { measureClassification } from './classification.js';
import { measureFeatures } from './features.js';
import type { Findings, Settings } from './findings.js';
import { measureLayouts } from './layouts.js';
import { measureLogits } from './logits.js';
import { measureLoss } from './loss.js';
import { measureOverheads } from './overheads.js';
import { type Rig, withRig } from './rig.js';
import { measureSmallBatches } from './small-batches.js';
import { measureStartUp } from './start-up.js';
import { measureThroughput } from './throughput.js';

export { describeDevice } from './rig.js';
export { locateTfjsWasm } from './tfjs.js';

const SECTIONS = {
  overheads: measureOverheads,
  throughput: measureThroughput,
  batches: measureSmallBatches,
  logits: measureLogits,
  broadcast: measureBroadcast,
  startup: measureStartUp,
  features: measureFeatures,
  layouts: measureLayouts,
  classification: (rig: Rig) => measureClassification(rig.engine, 'GPU', rig),
  loss: measureLoss,
};

export type SectionName = keyof typeof SECTIONS;

export function measure(section: SectionName, settings: Settings): Promise<Findings> {
  return withRig(settings, SECTIONS[section]);
}
