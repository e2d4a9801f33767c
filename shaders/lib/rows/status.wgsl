// Why a row is invalid, and how its results show it. The host supplies STATUS_name for each RowStatus.
#import math/float

// Or-ed into an output's bits, this makes them a NaN if the row is invalid.
fn poisonOf(rowStatus: u32) -> u32 {
  return select(NAN_BITS, 0u, rowStatus == STATUS_valid);
}

fn firstFault(earlier: u32, later: u32) -> u32 {
  return select(earlier, later, earlier == STATUS_valid);
}
