/**
 * Once it has failed, rejects every promise that it guards. Unlike a race with a long-lived promise, it keeps none that
 * have settled.
 */
export class FailureLatch {
  failure: Error | undefined;
  private readonly waiting = new Set<(failure: Error) => void>();

  guard<Value>(promise: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.failure) reject(this.failure);
      else this.waiting.add(reject);
      promise.then(resolve, reject).then(() => this.waiting.delete(reject));
    });
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure;
  }

  /** The first failure is the one that stays. */
  fail(failure: Error): void {
    this.failure ??= failure;
    for (const reject of this.waiting) reject(this.failure);
    this.waiting.clear();
  }
}
