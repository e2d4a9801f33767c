import type { Engine } from 'continuous-categorical';
import { Random } from '../../harness/random.js';
import { byId } from '../ui/dom.js';
import { showCount, showPercent } from '../ui/format.js';
import { HEIGHT_OVER_WIDTH, pointOf, type Triple, tripleOf } from '../ui/triangle.js';
import { FAMILIES, type Family, type Scene } from './scene.js';

const SHOWN = 250;
const ADDED_AT_ONCE = 10;
const SEED = 1;
/** That of the overlay's viewBox. */
const VIEW_WIDTH = 1000;

function dotAt(shares: Triple): string {
  const { across, down } = pointOf(shares);
  return `M${(across * VIEW_WIDTH).toFixed(1)} ${(down * VIEW_WIDTH * HEIGHT_OVER_WIDTH).toFixed(1)}h0`;
}

/** One scene's stream of random draws: the latest as dots, and the average of all the CC's. */
export class Draws {
  private readonly engine: Engine<Float64Array>;
  private readonly scene: Scene;
  private readonly random = new Random(SEED);
  private readonly dots: Record<Family, string[]> = { cc: [], dirichlet: [] };
  private readonly sums: Triple = [0, 0, 0];
  private calls = 0;
  private count = 0;

  constructor(engine: Engine<Float64Array>, scene: Scene) {
    this.engine = engine;
    this.scene = scene;
  }

  async add(): Promise<void> {
    const count = this.calls === 0 ? SHOWN : ADDED_AT_ONCE;
    const { eta, dirichlet } = this.scene;
    const values = await this.engine.sample({ parts: 3, eta }, { count, seed: SEED, firstRow: this.calls++ });
    for (let draw = 0; draw < count; draw++) {
      const shares = tripleOf((part) => values[3 * draw + part]);
      for (const [part, share] of shares.entries()) this.sums[part] += share;
      this.dots.cc.push(dotAt(shares));
      this.dots.dirichlet.push(dotAt(dirichlet.draw(this.random)));
    }
    this.count += count;
  }

  show(): void {
    if (this.count === 0) return;
    for (const family of FAMILIES) {
      this.dots[family] = this.dots[family].slice(-SHOWN);
      byId(`${family}-draws`).setAttribute('d', this.dots[family].join(''));
    }
    byId('draw-count').textContent = showCount(this.count);
    for (const [part, sum] of this.sums.entries()) byId(`average-${part}`).textContent = showPercent(sum / this.count);
  }
}
