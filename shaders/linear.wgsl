// Each row's logits are its predictors times a matrix of coefficients, and never leave the chip.
#import solve
#import outputs

@group(0) @binding(1) var<storage, read> parameters: array<f32>;
@group(0) @binding(15) var<storage, read> q: array<f32>;

var<private> predictorStart: u32;
var<private> coefficientStart: u32;

// Arithmetic may lose a NaN, and −Infinity would read as an absent part.
fn magnitudeOf(value: f32) -> i32 {
  return bitcast<i32>(value) & 0x7fffffff;
}

fn checkedBits(logit: f32, largestFactor: i32) -> u32 {
  let tooLarge = max(largestFactor, magnitudeOf(logit)) > bitcast<i32>(f32(0.5 * MAX_SPREAD));
  return select(bitcast<u32>(logit), NAN_BITS, tooLarge);
}

// KEPT is 1, or PARTS where a thread holds a whole row. It then forms the logits once, and reads each predictor once.
var<private> logitBits: array<u32, KEPT>;

fn formLogits(firstPart: u32) {
  var logits = array<f32, KEPT>();
  var largest = 0;
  @unroll(FEW_TERMS) for (var term = 0u; term < TERMS; term++) {
    let predictor = parameters[predictorStart + term];
    largest = max(largest, magnitudeOf(predictor));
    @unroll for (var i = 0u; i < KEPT; i++) {
      let coefficient = q[coefficientStart + term * PARTS + firstPart + i];
      largest = max(largest, magnitudeOf(coefficient));
      logits[i] += predictor * coefficient;
    }
  }
  @unroll for (var i = 0u; i < KEPT; i++) {
    logitBits[i] = checkedBits(logits[i], largest);
  }
}

fn parameterBits(part: u32) -> u32 {
  if (KEPT == 1u) {
    formLogits(part);
  }
  return logitBits[min(part, KEPT - 1u)];
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let task = takeTask(invocation);
  predictorStart = startOf(view.parameters, task.row);
  coefficientStart = startOf(view.q, task.row);
  if (KEPT > 1u) {
    formLogits(0u);
  }
  writeOutputs(task, task.row, solveRow());
}
