// Every row has parameters of its own.
#import source
#import solve
#import outputs
#if STAGED
#import tile
#endif

fn gapOfPart(part: u32) -> f32 {
  return gapsOf(highestBits, vec4u(parameterBits(part))).x;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  var task = takeTask(invocation);
#if STAGED
  fillTile(task);
#endif
#if ALONE
  if (task.idle) {
    return;
  }
  task.idle = false;
#endif
  parameterStart = startOf(view.parameters, task.row);
  writeOutputs(task, task.row, solveRow());
}
