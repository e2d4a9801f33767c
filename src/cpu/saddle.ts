/** The search stops within so many widths of the saddle. */
export const NEAR_ENOUGH = 0.1;

/** Where on the real line the integrand is least. A contour that passes near it has terms that do not cancel. */
export class Saddle {
  present = 0;
  /** Above the top logit: the shift at which Σ w is about 1, with w = 1 / (shift + gap). */
  shift = 0.5;
  /** 1 / √Σw² */
  width = 0.5;
  /** Σw³ in units of the width: 1 if the top part is alone, and near 0 among many equals. */
  skew = 0.5;

  /** Counts the present parts, and searches only if there are more than `few`. Otherwise the shift is 0. */
  find(gaps: Float64Array, few: number): void {
    let present = 0;
    let total = 0;
    for (let i = 0; i < gaps.length; i++) {
      if (gaps[i] === Infinity) continue;
      present++;
      total += gaps[i];
    }
    this.present = present;
    this.shift = 0;
    // The root is above both: by the top part's w, and by Jensen's inequality.
    for (let shift = Math.max(1, present - total / present); present > few; ) {
      let first = 0;
      let second = 0;
      let third = 0;
      for (let i = 0; i < gaps.length; i++) {
        const weight = 1 / (shift + gaps[i]);
        const square = weight * weight;
        first += weight;
        second += square;
        third += square * weight;
      }
      const width = 1 / Math.sqrt(second);
      if (!((first - 1) * width > NEAR_ENOUGH)) {
        this.shift = shift;
        this.width = width;
        this.skew = (third * width) / second;
        return;
      }
      // Newton's step on 1 / Σw, which rises to the root without passing it.
      shift += (first * (first - 1)) / second;
    }
  }
}
