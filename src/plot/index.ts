export { type EffectPlotOptions, effectPlots } from './effects.js';
export { labelOf, rowsToPlot } from './points.js';
export { type PlottedShares, plottedShares, SHARE_COLOURS, type SharePlotOptions, sharePlot } from './shares.js';
export { ternaryPlot } from './ternary.js';
