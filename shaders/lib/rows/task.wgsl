// Which row a thread works on.
// Needs from its importer: the bindings, and the uniform `view`, with `idleRows`, the rows that the last workgroup has room for and does
// not get. Unlike the number of rows it takes few values, so the host can reuse the uniform's buffer.
#import rows/lanes

struct Invocation {
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
#if SHUFFLED_LANES > 1
  @builtin(subgroup_invocation_id) index: u32,
#else
  @builtin(local_invocation_index) index: u32,
#endif
}

// Threads past the last row repeat it, as they must still reach every barrier, and store nothing.
struct Task {
  row: u32,
  idle: bool,
  // Layers other than the first exist only to share out a row's K × K results.
  layer: u32,
  // Of the whole workgroup.
  firstRow: u32,
  rows: u32,
}

var<private> task: Task;

// Every access is clamped to its binding's length (gpuweb/gpuweb#1202), which SwiftShader works out anew each time, unless a
// statement that always runs has done so before. This is that statement. It can go once SwiftShader hoists such work.
fn beyondEveryRow() -> u32 {
  var beyond = THREADS;
#if 1 > SECTIONS
#for $name in BOUND
  beyond |= arrayLength(&$name);
#endfor
#endif
  return beyond;
}

fn takeTask(invocation: Invocation) {
  numberThread(invocation.index);
  let firstRow = invocation.group.x * (THREADS / LANES);
  let rows = THREADS / LANES - select(0u, view.idleRows, invocation.group.x + 1u == invocation.groups.x);
  let row = min(thread >> firstTrailingBit(LANES), beyondEveryRow());
  task = Task(firstRow + min(row, rows - 1u), row >= rows, select(0u, invocation.group.y, LAYERS > 1u), firstRow, rows);
}

// Whether the thread is idle and no other waits for it. A kernel that asks must then return, and its stores need no test.
fn mayLeave() -> bool {
#if SECTIONS > 0 || LANES > 1
  return false;
#else
  let idle = task.idle;
  task.idle = false;
  return idle;
#endif
}

fn storesParts() -> bool {
  return !task.idle & (task.layer == 0u);
}

// Whether this thread is the one to write the row's single values.
fn leadsRow() -> bool {
  return storesParts() & (lane() == 0u);
}
