import { STRIDE } from './nodes.js';

/**
 * Fills `sums` with Σ Re(c g) for each weight from `first` to `end`, where c is the term at the node u and
 * g = 1 / (1 + w u). With v = 1 / u, that is Σ Re(c v / (w + v)). Two nodes at a time share one division.
 */
export function sumOverNodes(
  nodes: number[],
  terms: number[],
  weights: number[],
  sums: number[],
  first: number,
  end: number,
): void {
  for (let i = first; i < end; i++) sums[i] = 0;
  for (let left = 0; left < nodes.length; left += 2 * STRIDE) {
    const right = left + STRIDE;
    const leftRe = nodes[left + 2];
    const leftIm = nodes[left + 3];
    const leftSquare = leftIm * leftIm;
    const leftSlope = terms[left] * leftRe - terms[left + 1] * leftIm;
    const leftLevel = (terms[left] * leftIm + terms[left + 1] * leftRe) * leftIm;
    const rightRe = nodes[right + 2];
    const rightIm = nodes[right + 3];
    const rightSquare = rightIm * rightIm;
    const rightSlope = terms[right] * rightRe - terms[right + 1] * rightIm;
    const rightLevel = (terms[right] * rightIm + terms[right + 1] * rightRe) * rightIm;
    for (let i = first; i < end; i++) {
      const leftSum = weights[i] + leftRe;
      const rightSum = weights[i] + rightRe;
      const leftNorm = leftSum * leftSum + leftSquare;
      const rightNorm = rightSum * rightSum + rightSquare;
      sums[i] +=
        ((leftSum * leftSlope + leftLevel) * rightNorm + (rightSum * rightSlope + rightLevel) * leftNorm) /
        (leftNorm * rightNorm);
    }
  }
}
