// What holds however many threads share a call.
import { spawnSync } from 'node:child_process';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Random } from '../harness/random.js';
import { continuousBernoulli, createEngine, evaluateLinear, evaluateSync, maximumLikelihood } from '../src/index.js';

/** The real threads, with what each has been sent. */
const threads = vi.hoisted(() => ({ started: [], onRun: undefined }));

vi.mock('../src/cpu/workers/hosts.js', async (original) => {
  const hosts = await original();
  const startThread = (script, onReply, onFailure) => {
    const thread = hosts.startThread(script, onReply, onFailure);
    const record = { runs: 0, thread };
    threads.started.push(record);
    const send = (request, transfer) => {
      if (request.kind === 'run') record.runs++;
      if (request.kind === 'run' && threads.onRun) threads.onRun(thread, request, transfer);
      else thread.send(request, transfer);
    };
    return { ...thread, send };
  };
  return { ...hosts, countCores: () => 3, startThread };
});

afterEach(() => {
  threads.onRun = undefined;
  vi.useRealTimers();
});

const [parts, rows] = [7, 90_001];
const random = new Random(1);
const [eta, other] = [0, 1].map(() => random.floats(rows * parts, -9, 9));
const [x, weights] = [random.compositions(rows, parts), random.floats(rows, 0, 2)];
const few = eta.subarray(0, 5 * parts);

const CALLS = {
  evaluate: (engine) =>
    engine.evaluate({ parts, eta, x, weights }, [
      'mean',
      'variance',
      'totalLogLikelihood',
      'totalLogLikelihoodGradient',
    ]),
  'long rows': (engine) => engine.evaluate({ parts: 1001, eta: eta.subarray(0, 600_600) }, ['logNormalizer', 'mean']),
  'rows that share their nodes': (engine) =>
    engine.evaluate({ parts: 30, eta: eta.with(62, NaN).subarray(0, 300_000) }, ['mean'], { onInvalid: 'nan' }),
  allPairs: (engine) =>
    engine.evaluate({ parts, eta: few, x }, ['logLikelihood', 'totalLogLikelihood'], { allPairs: true }),
  mixture: (engine) => engine.evaluate({ parts, eta: few, x }, ['logMixture', 'bestComponent'], { allPairs: true }),
  klDivergence: (engine) => engine.klDivergence({ parts, eta }, { parts, eta: other }),
  sample: (engine) => engine.sample({ parts, eta: few }, { count: 20_001, seed: 5 }),
  maximumLikelihood: (engine) => maximumLikelihood(engine, { parts, x, weights }),
  linear: (engine) => evaluateLinear(engine, { parts, predictors: other, coefficients: eta.subarray(0, 49) }, ['mean']),
  bernoulli: (engine) => continuousBernoulli(engine).sample({ logits: eta }, { seed: 5 }),
};

const bitsOf = (results) =>
  Buffer.concat(
    (ArrayBuffer.isView(results) ? [results] : Object.values(results).filter(Boolean)).map(
      ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
    ),
  );

const totalRuns = () => threads.started.reduce((sum, { runs }) => sum + runs, 0);

/** Repeats a call until workers, which take a while to start, have had a share of it. */
async function withWorkers(call) {
  for (const before = totalRuns(); ;) {
    const results = await call();
    if (totalRuns() > before) return results;
  }
}

describe.each(['float32', 'float64'])('in %s', async (precision) => {
  const [alone, shared] = await Promise.all(
    [1, 3].map((threads) => createEngine({ backend: 'cpu', precision, threads })),
  );

  it.each(Object.entries(CALLS))('%s gives the same bits with workers as without', async (_, call) => {
    const before = totalRuns();
    const expected = bitsOf(await call(alone));
    expect(totalRuns()).toBe(before);
    expect(bitsOf(await withWorkers(() => call(shared))).equals(expected)).toBe(true);
  });

  it('a row gives the same bits wherever it falls, and whatever its neighbours are', () => {
    const size = 40;
    const rowsOf = (row) => (_, i) => (row % 3 === 0 && i >= 3 + row ? -Infinity : -random.uniform() * 4 ** (row % 7));
    const logits = Float32Array.from(
      Array.from({ length: 23 }, (_, row) => Array.from({ length: size }, rowsOf(row))).flat(),
    );
    const evaluate = (eta) => evaluateSync({ parts: size, eta }, ['logNormalizer', 'mean', 'variance'], { precision });
    const together = evaluate(logits);
    for (let row = 0; row < 23; row++) {
      for (const [name, own] of Object.entries(evaluate(logits.subarray(row * size, (row + 1) * size)))) {
        expect(own).toEqual(together[name].subarray(row * own.length, (row + 1) * own.length));
      }
    }
  });
});

describe('with workers', async () => {
  const engine = await createEngine({ backend: 'cpu' });
  const expected = bitsOf(evaluateSync({ parts, eta }, ['mean']));
  const call = (options) => engine.evaluate({ parts, eta }, ['mean'], options);

  it('threads limits them, and so does the number of cores', async () => {
    const two = await createEngine({ backend: 'cpu', threads: 2 });
    await withWorkers(call);
    const before = threads.started.map(({ runs }) => runs);
    await withWorkers(() => two.evaluate({ parts, eta }, ['mean']));
    expect(threads.started.filter(({ runs }, i) => runs > before[i]).length).toBe(1);
    expect(threads.started.length).toBe(2);
  });

  it('progress comes in order, and the first invalid row is the one named', async () => {
    const reports = [];
    await call({ onProgress: ({ done }) => reports.push(done) });
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect([reports.length > 2, reports.at(-1)]).toEqual([true, rows]);
    const spoilt = eta.with(parts * 80_000, NaN).with(parts * 30_000, NaN);
    await expect(engine.evaluate({ parts, eta: spoilt }, ['mean'])).rejects.toMatchObject({ row: 30_000 });
  });

  it('nothing is written once an aborted call has rejected', async () => {
    const [into, stop] = [{ mean: new Float64Array(eta.length) }, new AbortController()];
    await expect(call({ into, signal: stop.signal, onProgress: () => stop.abort('enough') })).rejects.toBe('enough');
    into.mean.fill(7);
    await call();
    expect(into.mean.every((value) => value === 7)).toBe(true);
  });

  it('a worker that dies loses nothing', async () => {
    threads.onRun = (thread) => thread.end();
    expect(bitsOf(await withWorkers(call)).equals(expected)).toBe(true);
  });

  it('a worker that falls silent is given up', async () => {
    await withWorkers(call);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    threads.onRun = () => setImmediate(() => vi.runAllTimers());
    expect(bitsOf(await withWorkers(call)).equals(expected)).toBe(true);
  });
});

it('workers keep Node alive while a call needs them, and no longer', () => {
  const program = `
    import { createEngine } from './dist/index.js';
    const engine = await createEngine({ backend: 'cpu' });
    const eta = new Float32Array(2e6);
    for (let call = 0; call < 12; call++) await engine.evaluate({ parts: 10, eta }, ['logNormalizer']);
    const done = performance.now();
    process.on('exit', () => console.log(performance.now() - done < 5000));`;
  const { stdout, stderr, status } = spawnSync(process.execPath, ['--input-type=module'], {
    input: program,
    encoding: 'utf8',
  });
  expect({ stdout, stderr, status }).toEqual({ stdout: 'true\n', stderr: '', status: 0 });
});

it.each([
  [{ threads: 0 }, /threads must be a whole number from 1/],
  [{ threads: '2' }, /got "2"/],
  [{ backend: 'cpu', precision: 'half' }, /precision must be "float32" or "float64"/],
  [{ precision: 'float64' }, /needs backend: 'cpu'/],
])('createEngine refuses %j', async (options, message) => {
  await expect(createEngine(options)).rejects.toThrow(message);
});
