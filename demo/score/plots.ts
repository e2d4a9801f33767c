// The fit's plots. They are those of `contcat fit --plot`, in the page's colours and widths.
import type { PlotOptions } from '@observablehq/plot';
import { effectPlots, type PlottedShares, sharePlot, ternaryPlot } from 'continuous-categorical/plot';
import { Chart, legendOf } from '../ui/chart.js';
import { byId, element } from '../ui/dom.js';
import { showCount } from '../ui/format.js';
import { wrappableName } from '../ui/names.js';
import type { Scores } from './types.js';

const COLOURS = { observed: 'var(--teal)', fitted: 'var(--orange)' };
const EFFECT_OPTIONS = { terms: 6, clear: 'var(--teal)', unclear: 'var(--grey)' };

interface Panel {
  title: string;
  description: string;
  optionsFor(width: number): PlotOptions;
}

let charts: Chart[] = [];

function draw(container: HTMLElement, optionsFor: Panel['optionsFor']): void {
  const chart = new Chart(container);
  chart.show(optionsFor);
  charts.push(chart);
}

function showPanels(id: string, panels: Panel[]): void {
  const containers = panels.map(({ description }) =>
    element('div', { className: 'chart', role: 'img', ariaLabel: description }),
  );
  byId(id).replaceChildren(
    ...panels.map(({ title }, i) =>
      element('figure', {}, element('figcaption', {}, wrappableName(title)), containers[i]),
    ),
  );
  for (const [i, { optionsFor }] of panels.entries()) draw(containers[i], optionsFor);
}

function showEffects(fit: Scores['fit']): void {
  const plots = effectPlots(fit, EFFECT_OPTIONS);
  const shown = plots.flatMap(({ effects }) => effects).length;
  byId('effects-plot-note').textContent =
    shown < fit.effects.length
      ? `The plots show ${shown} of the ${showCount(fit.effects.length)} effects, and the table has all.`
      : '';
  const panels = plots.map(({ term }, i) => ({
    title: term,
    description: `The effect of ${term} on each part. The table below has the figures.`,
    optionsFor: (width: number) => effectPlots(fit, { ...EFFECT_OPTIONS, width })[i].plot,
  }));
  showPanels('effects-plot', panels);
}

function showShares(plotted: PlottedShares): void {
  const { parts, allParts, observed, allRows } = plotted;
  byId('plots-note').textContent = [
    'Each dot is a row’s share of that part. A perfect fit would lie on the dashed line.',
    parts.length < allParts ? `These are the ${parts.length} largest parts.` : '',
    observed.length < allRows ? `The plots show ${showCount(observed.length)} rows from all over the table.` : '',
  ].join(' ');
  const panels = parts.map((name, part) => ({
    title: name,
    description: `Observed against fitted shares of ${name}`,
    optionsFor: (width: number) => sharePlot(plotted, part, { ...COLOURS, width }),
  }));
  showPanels('share-plots', panels);
}

function showTernary(plotted: PlottedShares): void {
  byId('ternary-card').hidden = plotted.allParts < 3;
  if (plotted.allParts < 3) return;
  byId('ternary-note').textContent =
    `${plotted.allParts > 3 ? 'The two largest parts against the rest. ' : ''}Each corner gives its part’s share there.`;
  byId('ternary-legend').replaceChildren(
    ...legendOf([
      { label: 'Observed', colour: COLOURS.observed },
      { label: 'Fitted', colour: COLOURS.fitted },
    ]),
  );
  draw(byId('ternary-plot'), (width) => ternaryPlot(plotted, { ...COLOURS, width }));
}

export function showPlots(fit: Scores['fit'], plotted: PlottedShares): void {
  for (const chart of charts) chart.dispose();
  charts = [];
  showEffects(fit);
  showShares(plotted);
  showTernary(plotted);
}
