/** A caller's value, briefly, for an error message. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  if (typeof value === 'object' && value !== null) return `an object of type ${typeName(value)}`;
  return String(value);
}

/** Unlike `instanceof`, this also knows arrays from another realm, such as an iframe or a test runner's sandbox. */
export function typeName(value: unknown): string {
  // This way is several times as fast.
  if (ArrayBuffer.isView(value)) return (value as Uint8Array)[Symbol.toStringTag];
  return Object.prototype.toString.call(value).slice(8, -1);
}
