// Which draw a thread makes: `count` tasks in a row belong to one row of parameters.
// Needs from its importer: the uniform `view: View`.
#import rows/access
#import math/random

struct View {
  spans: Spans,
  idleRows: u32,
  count: u32,
  firstDraw: u32,
  rowLow: u32,
  rowHigh: u32,
  seedLow: u32,
  seedHigh: u32,
}

struct Draw {
  parameterRow: u32,
  key: vec4u,
  index: u32,
}

fn ownDraw() -> Draw {
  let parameterRow = (view.firstDraw + task.row) / view.count;
  let rowLow = view.rowLow + parameterRow;
  let key = vec4u(view.seedLow, view.seedHigh, rowLow, view.rowHigh + u32(rowLow < parameterRow));
  return Draw(parameterRow, key, view.firstDraw + task.row - parameterRow * view.count);
}
