// Where a dispatch's rows lie in its bindings. Each kernel declares its View, in which a vec2u is the offset and the
// stride, in words, of the binding of that name. idleRows counts the rows that the last workgroup has room for and
// does not get: unlike the number of rows, it takes few values.
#import lanes

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(8) var<storage, read_write> status: array<u32>;

struct Invocation {
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) index: u32,
}

// Threads past the last row repeat it, as they must still reach every barrier, and store nothing.
struct Task {
  row: u32,
  idle: bool,
  layer: u32,
  // Of the whole workgroup.
  firstRow: u32,
  rows: u32,
}

fn takeTask(invocation: Invocation) -> Task {
  thread = invocation.index;
  let firstRow = invocation.group.x * (THREADS / LANES);
  let rows = THREADS / LANES - select(0u, view.idleRows, invocation.group.x + 1u == invocation.groups.x);
  let row = thread >> firstTrailingBit(LANES);
  return Task(firstRow + min(row, rows - 1u), row >= rows, select(0u, invocation.group.y, LAYERS > 1u), firstRow, rows);
}

fn startOf(span: vec2u, row: u32) -> u32 {
  return span.x + span.y * row;
}

// Layers other than the first exist only to share a covariance matrix.
fn stores(task: Task) -> bool {
  return !task.idle & (task.layer == 0u);
}

// Whether this thread is the one to write a row's single values.
fn leadsRow(task: Task) -> bool {
  return stores(task) & (lane() == 0u);
}

fn writeStatus(task: Task, rowStatus: u32) {
  // A stride of 0 marks the placeholder that is bound when the caller wants no status.
  if ((view.status.y != 0u) & leadsRow(task)) {
    status[startOf(view.status, task.row)] = rowStatus;
  }
}
