/** log Z − top by the published sum, with every operation rounded by `round`. */
export function publishedLogAboveTop(eta: number[], round: (value: number) => number): number {
  const top = Math.max(...eta);
  const terms = eta.map((own, k) => {
    const product = eta.reduce((value, other, i) => (i === k ? value : round(value * round(own - other))), 1);
    return round(round(Math.exp(round(own - top))) / product);
  });
  return Math.log(terms.reduce((sum, term) => round(sum + term)));
}
