const QUOTED_LENGTH = 60;

/** A long text loses its middle, as names often differ only at their ends. */
export function quoted(text: string): string {
  const half = QUOTED_LENGTH / 2;
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, half)}…${text.slice(-half)}` : text);
}

export function listed(names: readonly string[], most: number): string {
  const more = names.length > most ? `, and ${names.length - most} more` : '';
  return `${names.slice(0, most).map(quoted).join(', ')}${more}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
