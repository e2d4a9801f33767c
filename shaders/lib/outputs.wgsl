// Writes the outputs that were asked for. The importer supplies gapQuad(quad), meanQuad(quad), parameterBits(part)
// and highestBits.
#import row-view
#import parameter
#import x-source
#if HAS_x
#import composition
#endif
#if HAS_vector
#import vector
#endif
#if SECOND_ORDER
#import moment-outputs
#endif

@group(0) @binding(3) var<storage, read_write> logNormalizer: array<u32>;
@group(0) @binding(4) var<storage, read_write> logLikelihood: array<u32>;
@group(0) @binding(5) var<storage, read_write> mean: array<u32>;
@group(0) @binding(6) var<storage, read_write> logNormalizerGradient: array<u32>;
@group(0) @binding(7) var<storage, read_write> logLikelihoodGradient: array<u32>;
@group(0) @binding(10) var<storage, read_write> entropy: array<u32>;
@group(0) @binding(11) var<storage, read_write> mode: array<u32>;

#if WANTS_mode
// By the bits, as two weights that differ can have the same logarithm in f32.
fn topsOf(quad: u32) -> vec4f {
  let bits = parameterQuad(quad);
  let bothZero = ((bits | vec4u(highestBits)) & vec4u(~SIGN_BIT)) == vec4u();
  return select(vec4f(), vec4f(1.0), (bits == vec4u(highestBits)) | bothZero);
}

// Where parts tie on top, the density is flat on their face, and this is its centre.
fn writeMode(task: Task, poison: u32) {
  var tops = vec4f();
  @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
    tops += topsOf(quad);
  }
  let share = 1.0 / sumOfFour(sumOverLanes(tops));
  if (stores(task)) {
    @unroll(FEW_QUADS) for (var quad = 0u; quad < ROW_QUADS; quad++) {
      let parts = partsOf(quad);
      let bits = bitcast<vec4u>(share * topsOf(quad)) | vec4u(poison);
      @unroll for (var i = 0u; i < 4; i++) {
        if (parts[i] < PARTS) {
          mode[startOf(view.mode, task.row) + parts[i]] = bits[i];
        }
      }
    }
  }
}
#endif

// One part's entries of the outputs that have one for each part.
fn storeEntries(row: u32, part: u32, entries: vec3u) {
#if WANTS_mean
  mean[startOf(view.mean, row) + part] = entries.x;
#endif
#if WANTS_logNormalizerGradient
  logNormalizerGradient[startOf(view.logNormalizerGradient, row) + part] = entries.y;
#endif
#if WANTS_logLikelihoodGradient
  logLikelihoodGradient[startOf(view.logLikelihoodGradient, row) + part] = entries.z;
#endif
}

// Returns gap × mean, for the entropy.
fn writeQuad(row: u32, quad: u32, poison: u32) -> vec4f {
  let parts = clampedPartsOf(quad);
  let means = meanQuad(quad);
  let normalizerGradients = gradientBits(means, parameterQuad(quad));
#if HAS_x
  let likelihoodGradients = gradientBits(residualQuad(quad, means), parameterQuad(quad));
#else
  let likelihoodGradients = vec4u();
#endif
  @unroll for (var step = 0u; step < 4; step++) {
    const i = 3u - step;
    let entries = vec3u(bitcast<u32>(means[i]), normalizerGradients[i], likelihoodGradients[i]) | vec3u(poison);
#if STAGED
    // Padding would overwrite a parameter that is yet to be read.
    if (!isPadding(quad)[i]) {
      putEntries(parts[i], entries);
    }
#else
    if (LANES * BLOCKS > 1u || !isPadding(quad)[i]) {
      storeEntries(row, parts[i], entries);
    }
#endif
  }
  return gapQuad(quad) * means;
}

fn writeOutputs(task: Task, inputRow: u32, normalizer: Normalizer) {
  var rowStatus = normalizer.status;
#if HAS_x
  xStart = startOf(view.x, inputRow);
  let composition = readComposition();
  rowStatus = firstFault(rowStatus, composition.status);
#endif
#if HAS_vector
  rowStatus = firstFault(rowStatus, readVector(startOf(view.vector, inputRow)));
#endif
  let poison = poisonOf(rowStatus);
  var meanGaps = vec4f();
#if NEEDS_MEANS
  // Backwards, so that the last part overwrites the padding that stood for it. A test before each store would cost more.
  if (stores(task)) {
    @unroll(RESIDENT) for (var block = 0u; block < BLOCKS; block++) {
      var blockGaps = vec4f();
      @unroll for (var quad = 0u; quad < QUADS; quad++) {
        blockGaps += writeQuad(task.row, (BLOCKS - block) * QUADS - 1u - quad, poison);
      }
      meanGaps += blockGaps;
    }
  }
#if STAGED
  emptyTile(task);
#endif
#endif
#if WANTS_entropy
  let meanGap = sumOfFour(sumOverLanes(meanGaps));
#endif
  writeStatus(task, rowStatus);
  if (leadsRow(task)) {
#if WANTS_logNormalizer
    logNormalizer[startOf(view.logNormalizer, task.row)] = logNormalizerBits(normalizer) | poison;
#endif
#if WANTS_logLikelihood
    logLikelihood[startOf(view.logLikelihood, task.row)] = logLikelihoodBits(normalizer, composition) | poison;
#endif
#if WANTS_entropy
    entropy[startOf(view.entropy, task.row)] = bitcast<u32>(normalizer.logAboveTop + meanGap) | poison;
#endif
  }
#if WANTS_mode
  writeMode(task, poison);
#endif
#if SECOND_ORDER
  writeMoments(task, poison);
#endif
}
