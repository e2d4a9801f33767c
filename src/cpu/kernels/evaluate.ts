// Every row has parameters of its own, or meets each of a few shared rows.
import { absentIn } from './lib/gaps.js';
import { beginBlock, nextGroup, readValue, setSlot } from './lib/group.js';
import { has, inLogits, sharedRows } from './lib/job.js';
import { prepareOutputs, readObservations, writeOutputs } from './lib/outputs.js';
import { prepareRows, readRows } from './lib/rows.js';
import { given, prepareSummaries, raiseTop, selectSummary, summarise, summariseShared } from './lib/summary.js';
import { Port } from './ports.js';

export function prepareEvaluate(): void {
  prepareRows();
  prepareSummaries(sharedRows > 0 ? sharedRows : 1);
  prepareOutputs();
  for (let index = 0; index < sharedRows; index++) summariseShared(index);
}

/** A block meets so many of the shared rows, from `firstSlot` on. */
export function evaluate(rows: i32, firstSlot: i32, slots: i32): void {
  for (beginBlock(rows); nextGroup();) {
    if (sharedRows === 0) {
      readRows(Port.parameters, given, absentIn(inLogits));
      summarise();
      if (has(Port.tops)) raiseTop(readValue(Port.tops));
    }
    const invalid = readObservations();
    for (let slot = 0; slot < slots; slot++) {
      selectSummary(firstSlot + slot);
      setSlot(slot);
      writeOutputs(invalid);
    }
  }
}
