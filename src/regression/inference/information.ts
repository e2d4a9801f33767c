// The whole information matrix, which only the coefficients' errors need.
import { evaluateSync } from '../../index.js';
import { ArrowMatrix, Layout } from '../arrow.js';
import { BLOCK_VALUES } from '../context.js';
import { gramOf, type Rows, sliceOf, times } from '../rows.js';
import { ridgeGradient } from '../solver/problem.js';
import type { Fitted } from './fitted.js';

/** The derivatives of some rows' means in their linear predictors, K × K a row. */
function derivativesOf({ problem, sample, coefficients }: Fitted, first: number, count: number): Float64Array {
  const { parts } = sample.rows;
  const terms = sliceOf(sample.rows, first, count);
  if (problem.link === 'canonical')
    return evaluateSync({ parts, eta: times(terms, coefficients) }, ['covariance']).covariance;
  const { mean, slope } = sample.moments;
  const derivatives = new Float64Array(terms.length * parts * parts);
  for (let start = first * parts, at = 0; at < derivatives.length; start += parts)
    for (let i = start; i < start + parts; i++)
      for (let k = start; k < start + parts; k++) derivatives[at++] = i === k ? slope[i] : -mean[i] * mean[k];
  return derivatives;
}

/** With the ridge's, in the sample's whitened terms, by part and then by term. */
export async function informationOf(fitted: Fitted, white: Rows): Promise<ArrowMatrix> {
  const { problem } = fitted;
  const { layout, parts, length, weights } = white;
  const { size, width } = layout;
  const blocks = Array.from({ length: parts }, (_, i) =>
    Array.from({ length: i + 1 }, (_, k) =>
      i === problem.anchor || k === problem.anchor ? undefined : new ArrowMatrix(layout),
    ),
  );
  const blockRows = Math.ceil(BLOCK_VALUES / parts ** 2);
  for (let first = 0; first < length; first += blockRows) {
    const derivatives = derivativesOf(fitted, first, blockRows);
    const terms = sliceOf(white, first, blockRows);
    const own = new Float64Array(terms.length);
    for (let i = 0; i < parts; i++) {
      for (let k = 0; k <= i; k++) {
        if (!blocks[i][k]) continue;
        for (let row = 0; row < own.length; row++)
          own[row] = weights[first + row] * derivatives[(row * parts + i) * parts + k];
        gramOf(terms, own, blocks[i][k]);
      }
    }
    await problem.context.pause();
  }

  const whole = parts * size;
  const information = new ArrowMatrix(Layout.dense(whole));
  const unit = new Float64Array(whole);
  for (let column = 0; column < whole && problem.ridge > 0; column++) {
    information.entries.set(
      ridgeGradient(problem, unit.fill(0).fill(1, column, column + 1)).subarray(column),
      column * (whole + 1),
    );
  }
  for (const [i, row] of blocks.entries()) {
    for (const [k, block] of row.entries()) {
      for (let term = 0; block && term < size; term++) {
        for (let slot = layout.slotOf(term); slot < width; slot++) {
          const [other, entry] = [layout.termAt(layout.groupOf(term), slot), block.entries[term * width + slot]];
          information.entries[(k * size + term) * whole + i * size + other] += entry;
          if (i > k && other > term) information.entries[(k * size + other) * whole + i * size + term] += entry;
        }
      }
    }
  }
  return information;
}
