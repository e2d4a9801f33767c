import { all, keep, laneNumbers } from '../lanes.js';
import { log } from './elementary.js';
import { lanesShareRow, sumOverLanes } from './group.js';
import { nextUniform } from './random.js';

/** Holds for each draw with probability exp(−cost). */
export function accepts(cost: Lanes): Mask {
  const allowance = -log(nextUniform());
  return cost <= (lanesShareRow ? sumOverLanes(keep(laneNumbers() === all(0), allowance)) : allowance);
}
