// Every row has parameters of its own.
#import source
#import solve
#import outputs
#import row-entry

fn gapOfPart(part: u32) -> f32 {
  return gapsOf(highestBits, vec4u(parameterBits(part))).x;
}

fn runTask(task: Task) {
  parameterStart = startOf(view.parameters, task.row);
  writeOutputs(task, task.row, solveRow());
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  enter(invocation);
}
