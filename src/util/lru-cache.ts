/** Keeps the most recently used values. */
export class LruCache<Value> {
  private readonly byKey = new Map<string, Value>();
  private readonly capacity: number;
  private readonly onEvict: ((value: Value) => void) | undefined;

  constructor(capacity: number, onEvict?: (value: Value) => void) {
    this.capacity = capacity;
    this.onEvict = onEvict;
  }

  get(key: string, create: () => Value): Value {
    const value = this.byKey.get(key) ?? create();
    this.byKey.delete(key);
    this.byKey.set(key, value);
    if (this.byKey.size > this.capacity) this.evict(this.byKey.keys().next().value as string);
    return value;
  }

  evict(key: string): void {
    const value = this.byKey.get(key);
    this.byKey.delete(key);
    if (value !== undefined) this.onEvict?.(value);
  }

  clear(): void {
    for (const key of this.byKey.keys()) this.evict(key);
  }
}
