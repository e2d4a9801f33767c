const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const AMBIGUOUS = /^[1-9]\d{0,2},\d{3}$/;

/** Such as 1,500, whose comma may mark either thousands or decimals. */
export function isAmbiguous(text: string): boolean {
  return AMBIGUOUS.test(text);
}

/** A number without a sign, typed with either decimal mark. Anything else is NaN. */
export function parseDecimal(text: string): number {
  return DECIMAL.test(text) && !isAmbiguous(text) ? Number(text.replace(',', '.')) : NaN;
}
