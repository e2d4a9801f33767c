import { byId, element, messageOf } from '../ui/dom.js';
import { describeAdapter, gpuEngine } from '../ui/gpu.js';
import { BAND_COLOURS, BANDS_PER_DOUBLING, densityOf } from './bands.js';
import { cpuPainter } from './cpu-painter.js';
import { gpuPainter } from './gpu-painter.js';
import type { Painter } from './picture.js';
import { FAMILIES, type Scene } from './scene.js';

function paintOnCpu(reason: string): Painter {
  byId('explore-backend').textContent = `${reason}, so the densities are drawn on the CPU.`;
  return cpuPainter();
}

const afterFault = (error: unknown): Painter => paintOnCpu(`WebGPU failed (${messageOf(error)})`);

async function choosePainter(): Promise<Painter> {
  const engine = await gpuEngine();
  if (!engine?.device || !engine.adapter) return paintOnCpu('WebGPU is not available here');
  byId('explore-backend').textContent = `Drawn by a fragment shader on ${describeAdapter(engine.adapter)}.`;
  return gpuPainter(engine.device).catch(afterFault);
}

function showColourKey(): void {
  const cells = BAND_COLOURS.map((colour, band) => {
    const density = densityOf(band);
    const label = density < 1 ? `1/${1 / density}` : `${density}`;
    const cell = element('li', {}, band % BANDS_PER_DOUBLING === 0 ? label : '');
    cell.style.borderTopColor = colour;
    return cell;
  });
  byId('colour-key').replaceChildren(...cells);
}

/** Returns a function that draws both densities. A scene that is outdated before its turn comes is never drawn. */
export async function openDensities(): Promise<(scene: Scene) => Promise<void>> {
  showColourKey();
  let paint = await choosePainter();
  let waiting: Scene | undefined;
  const figures = byId('densities');

  async function draw(scene: Scene): Promise<void> {
    for (const family of FAMILIES) {
      const image = await paint(scene, family).catch((error) => {
        paint = afterFault(error);
        return paint(scene, family);
      });
      const canvas = byId<HTMLCanvasElement>(`${family}-density`);
      if (canvas.width !== image.width) Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext('2d')?.putImageData(image, 0, 0);
    }
  }

  return async (scene) => {
    waiting = scene;
    if (figures.ariaBusy === 'true') return;
    figures.ariaBusy = 'true';
    while (waiting) {
      const next = waiting;
      waiting = undefined;
      await draw(next);
    }
    figures.ariaBusy = 'false';
  };
}
