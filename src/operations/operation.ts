import type { Description } from '../batch/description.js';
import type { Twin } from '../cpu/twins.js';
import type { GpuOperation } from '../gpu/operation.js';

/** A kind of job, with what computes it on either back end. */
export interface Operation {
  description: Description;
  cpu: Twin;
  gpu: GpuOperation;
}

type OutputsOf<Described extends Description> = Described['outputs'][number];

export type OutputNameOf<Described extends Description> = OutputsOf<Described>['name'];

/** The optional inputs that these outputs need. */
export type NeededBy<Described extends Description, Name> = Extract<
  OutputsOf<Described>,
  { name: Name; needs: string }
>['needs'];

/** The optional inputs that these outputs use if they are given. */
export type TakenBy<Described extends Description, Name> = Extract<
  OutputsOf<Described>,
  { name: Name; takes: string }
>['takes'];
