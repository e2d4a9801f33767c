/** The results of `next` in order, up to the first that is undefined. So many more are under way while one is in use. */
export async function* withLookahead<Value>(
  next: () => Promise<Value | undefined>,
  ahead: number,
): AsyncGenerator<Value> {
  const pending: Promise<Value | undefined>[] = [];
  for (;;) {
    while (pending.length <= ahead) {
      pending.push(next());
      // Its failure counts when its turn comes.
      pending.at(-1)?.catch(() => {});
    }
    const value = await pending.shift();
    if (value === undefined) return;
    yield value;
  }
}
