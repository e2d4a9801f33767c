// A fit's effects, and observed against fitted shares, as SVG.
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import {
  effectPlots,
  labelOf,
  type PlottedShares,
  plottedShares,
  SHARE_COLOURS,
  sharePlot,
  ternaryPlot,
} from '../plot/index.js';
import type { Data, Fit } from '../regression/index.js';

const PANEL = 280;
const PANELS_ACROSS = 4;
const TERNARY_WIDTH = 480;
const CAPTION_HEIGHT = 34;
const EFFECT_WIDTH = 1.5 * PANEL;
const TITLE_HEIGHT = 22;

type Predict = Parameters<typeof plottedShares>[1];

const { document } = parseHTML('<html></html>');

function placed(options: Plot.PlotOptions, x: number, y: number): string {
  const plot = Plot.plot({ ...options, document });
  // Its style sheet would size it for a web page.
  plot.querySelector('style')?.remove();
  return `<g transform="translate(${x},${y})">${plot.outerHTML}</g>`;
}

/** Some elements, from the top left. */
interface Section {
  elements: string[];
  width: number;
  height: number;
}

/** The document escapes the words. */
function textAt(words: string, x: number, y: number, style: string): string {
  const element = document.createElement('span');
  element.textContent = words;
  return `<text x="${x}" y="${y}" font-family="system-ui, sans-serif" ${style}>${element.innerHTML}</text>`;
}

/** Plots of one size under a caption, each with its title, so many across. */
function gridOf(caption: string, plots: { title: string; plot: Plot.PlotOptions }[], across: number): Section {
  const [width, height] = [plots[0].plot.width as number, TITLE_HEIGHT + (plots[0].plot.height as number) + 10];
  const elements = plots.flatMap(({ title, plot }, i) => {
    const [x, y] = [(i % across) * width, CAPTION_HEIGHT + Math.floor(i / across) * height];
    return [
      textAt(labelOf(title, Math.floor(width / 8)), x + 14, y + 14, 'font-size="12" font-weight="bold"'),
      placed(plot, x, y + TITLE_HEIGHT),
    ];
  });
  return {
    elements: [textAt(caption, 14, 22, 'font-size="14"'), ...elements],
    width: Math.max(2 * PANEL, across * width),
    height: CAPTION_HEIGHT + Math.ceil(plots.length / across) * height,
  };
}

function effectsSection(fit: Fit): Section {
  const plots = effectPlots(fit, { width: EFFECT_WIDTH });
  const shown = plots.reduce((sum, { effects }) => sum + effects.length, 0);
  const caption = `Effects, with 95% intervals; filled where q < 0.05${shown < fit.effects.length ? `; the clearest ${shown} of ${fit.effects.length}` : ''}`;
  return gridOf(
    caption,
    plots.map(({ term, plot }) => ({ title: term, plot })),
    Math.min(plots.length, 2),
  );
}

function sharesSection(shares: PlottedShares): Section {
  const { parts, allParts, observed, allRows } = shares;
  const caption = [
    'Observed against fitted shares',
    observed.length < allRows ? `${observed.length} of ${allRows} rows` : `${allRows} rows`,
    ...(parts.length < allParts ? [`the ${parts.length} commonest of ${allParts} parts`] : []),
  ].join(', ');
  const plots = parts.map((title, part) => ({ title, plot: sharePlot(shares, part, { width: PANEL }) }));
  return gridOf(caption, plots, Math.ceil(parts.length / Math.ceil(parts.length / PANELS_ACROSS)));
}

function ternarySection(shares: PlottedShares): Section {
  const plot = ternaryPlot(shares, { width: TERNARY_WIDTH });
  const legend = Object.entries(SHARE_COLOURS).map(([name, colour], i) =>
    textAt(`● ${name}`, 14, 40 + 18 * i, `font-size="13" fill="${colour}"`),
  );
  return { elements: [placed(plot, 40, 0), ...legend], width: 40 + TERNARY_WIDTH, height: plot.height as number };
}

export async function plotOf(fit: Fit, data: Data, predict: Predict): Promise<string> {
  const shares = await plottedShares(data, predict);
  const sections = [
    ...(fit.effects.length > 0 ? [effectsSection(fit)] : []),
    sharesSection(shares),
    ...(shares.allParts === 3 ? [ternarySection(shares)] : []),
  ];
  const topOf = (index: number): number => sections.slice(0, index).reduce((sum, { height }) => sum + height, 0);
  const [width, height] = [Math.max(...sections.map((section) => section.width)), Math.ceil(topOf(sections.length))];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" color="#222">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...sections.flatMap(({ elements }, i) => [`<g transform="translate(0,${topOf(i)})">`, ...elements, '</g>']),
    '</svg>\n',
  ].join('\n');
}
