/** log Z − top by the published sum, with every operation rounded by `round`. */
export function publishedLogAboveTop(eta: number[], round: (value: number) => number): number {
  const top = Math.max(...eta);
  const terms = eta.map((own, k) => {
    const product = eta.reduce((value, other, i) => (i === k ? value : round(value * round(own - other))), 1);
    return round(round(Math.exp(round(own - top))) / product);
  });
  return Math.log(terms.reduce((sum, term) => round(sum + term)));
}

export const WRONG_BY = 1e-3;

/** The one rule by which the closed form's log Z is called wrong: it is off by more than WRONG_BY, or is no number. */
export function isWrong(logNormalizer: number, exact: number): boolean {
  return !(Math.abs(logNormalizer - exact) <= WRONG_BY);
}
