import { type PlotOptions, plot } from '@observablehq/plot';
import { element } from './dom.js';

export interface Series {
  label: string;
  /** A CSS colour, which may be one of the theme's variables. */
  colour: string;
}

export function legendOf(series: Series[]): HTMLElement[] {
  return series.map(({ label, colour }) => {
    const swatch = element('i');
    swatch.style.background = colour;
    return element('li', {}, swatch, label);
  });
}

/** A plot that is as wide as its container, and drawn again when that changes. */
export class Chart {
  private readonly container: HTMLElement;
  private optionsFor: ((width: number) => PlotOptions) | undefined;
  private readonly observer: ResizeObserver;
  private width = 0;

  constructor(container: HTMLElement) {
    this.container = container;
    this.observer = new ResizeObserver(() => {
      // Drawing changes the height, which an observer may not do at once.
      if (container.clientWidth !== this.width) requestAnimationFrame(() => this.draw());
    });
    this.observer.observe(container);
  }

  show(optionsFor: (width: number) => PlotOptions): void {
    this.optionsFor = optionsFor;
    this.draw();
  }

  dispose(): void {
    this.observer.disconnect();
  }

  private draw(): void {
    this.width = this.container.clientWidth;
    if (!this.optionsFor || this.width === 0) return;
    const drawn = plot({ width: this.width, ...this.optionsFor(this.width) });
    // The page's security policy refuses inline style sheets.
    drawn.querySelector('style')?.remove();
    this.container.replaceChildren(drawn);
  }
}
