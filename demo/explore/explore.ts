import { createEngine, etaFromMeanSync } from 'continuous-categorical';
import { byId } from '../ui/dom.js';
import { showPercent } from '../ui/format.js';
import { type Triple, tripleOf } from '../ui/triangle.js';
import { openDensities } from './densities.js';
import { Draws } from './draws.js';
import { openEdges } from './edges.js';
import { makeHandle } from './handle.js';
import { sceneOf } from './scene.js';
import { openWeights } from './weights.js';

const FIRST_LAMBDA: Triple = [0.06, 0.19, 0.75];
const LEAST_LAMBDA = 0.001;
const LEAST_MEAN = 0.02;
const DRAW_INTERVAL_MS = 200;

const logitsOf = (lambda: Triple): Triple => tripleOf((part) => Math.log(lambda[part]));

export async function start(): Promise<void> {
  // A few hundred draws are quicker on the CPU than a round trip to the GPU.
  const [engine, showDensities] = await Promise.all([createEngine({ backend: 'cpu' }), openDensities()]);
  const concentration = byId<HTMLInputElement>('concentration');
  const keepDrawing = byId<HTMLInputElement>('keep-drawing');
  let scene = sceneOf(logitsOf(FIRST_LAMBDA), concentration.valueAsNumber);
  let draws: Draws;

  const showEdges = openEdges();
  const showWeights = openWeights((lambda) => show(logitsOf(lambda)));
  const placeLambda = makeHandle(byId('lambda-handle'), {
    name: 'λ',
    least: LEAST_LAMBDA,
    followsPresses: true,
    onMove: (lambda) => moveTo(logitsOf(lambda)),
  });
  const meanPlacers = ['cc', 'dirichlet'].map((family) =>
    makeHandle(byId(`${family}-mean-handle`), {
      name: 'Mean',
      least: LEAST_MEAN,
      followsPresses: family === 'dirichlet',
      onMove(mean) {
        // The marker must have moved before the next key, whose step starts from it.
        const eta = etaFromMeanSync({ parts: 3, mean });
        moveTo(tripleOf((part) => eta[part]));
      },
    }),
  );

  async function drawMore(): Promise<void> {
    await draws.add();
    draws.show();
  }

  async function show(eta: Triple): Promise<void> {
    scene = sceneOf(eta, concentration.valueAsNumber);
    placeLambda(scene.lambda);
    for (const place of meanPlacers) place(scene.mean);
    for (const [part, share] of scene.mean.entries()) byId(`mean-${part}`).textContent = showPercent(share);
    byId('concentration-value').textContent = concentration.value;
    byId('alpha').textContent = scene.dirichlet.alpha.map((alpha) => alpha.toFixed(2)).join(', ');
    showEdges(scene);
    draws = new Draws(engine, scene);
    await Promise.all([showDensities(scene), drawMore()]);
  }

  /** Unlike typing, a move rewrites the fields. */
  async function moveTo(eta: Triple): Promise<void> {
    const shown = show(eta);
    showWeights(scene.lambda);
    await shown;
  }

  concentration.addEventListener('input', () => show(scene.eta));
  keepDrawing.checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  await moveTo(scene.eta);
  setInterval(() => {
    if (keepDrawing.checked && !document.hidden && !byId('explore-part').hidden) drawMore();
  }, DRAW_INTERVAL_MS);
}
