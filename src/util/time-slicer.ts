const SLICE_MS = 10;

/** Waits for one turn of the event loop. */
export async function nextTurn(): Promise<void> {
  // Node loads its whole HTTP client for the first message event, which takes a tenth of a second.
  if (globalThis.process?.versions?.node) return new Promise((resolve) => setImmediate(resolve));
  // A message, as timers are held back for up to a minute in a hidden tab.
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

/** Lets the event loop run during long computations. */
export class TimeSlicer {
  private sliceStart = performance.now();

  async pauseIfDue(): Promise<void> {
    if (performance.now() - this.sliceStart < SLICE_MS) return;
    await nextTurn();
    this.sliceStart = performance.now();
  }
}
