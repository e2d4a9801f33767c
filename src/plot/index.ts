export { type EffectPlotOptions, effectPlots } from './effects.js';
export { labelOf, rowsToPlot } from './points.js';
