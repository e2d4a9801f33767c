/** The GPUDevice was lost or destroyed, and the engine could not carry on with another. */
export class DeviceLostError extends Error {
  override readonly name = 'DeviceLostError';
}

/** The adapter's driver cannot compile a kernel, or computes it wrongly. */
export class DriverError extends Error {
  override readonly name = 'DriverError';
}

/** One variant did not compile. Another may. */
export class CompileError extends Error {}

/**
 * Runs `work` inside error scopes of its own, so that the application's scopes and handlers see nothing of it. Internal
 * errors need none: they come from creating a pipeline, whose promise then rejects.
 */
export async function withErrorScopes<Value>(device: GPUDevice, work: () => Value | Promise<Value>): Promise<Value> {
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const outcome = (async () => work())();
  const pop = (): Promise<GPUError | null> => device.popErrorScope().catch(() => null);
  const [outOfMemory, invalid] = await Promise.all([pop(), pop(), outcome.catch(() => null)]);
  const cause = outOfMemory ?? invalid;
  if (!cause) return outcome;
  throw new Error(`${outOfMemory ? 'The GPU is out of memory' : 'WebGPU reported an error'}: ${cause.message}`, {
    cause,
  });
}
