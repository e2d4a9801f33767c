import { axisX, dot, lineY, type Markish, type PlotOptions, ruleY, text } from '@observablehq/plot';
import { boundOf } from '../../harness/errors.js';
import type { Series } from '../ui/chart.js';
import { showRate } from '../ui/format.js';
import { contenderLabels, deviceName, rateOf, timedParts } from './report.js';
import type { BenchmarkResult, Conformance, Contender } from './types.js';

export interface Curve extends Series {
  /** K, and the value there. */
  points: [number, number][];
  dashed?: boolean;
}

const COLOURS: Record<Contender, string> = {
  kernel: 'var(--violet)',
  arrays: 'var(--teal)',
  cpuFloat32: 'var(--blue)',
  cpuFloat64: 'var(--grey)',
  closedFormGpu: 'var(--orange)',
  closedFormCpu: 'var(--red)',
};

/** Errors beyond these are drawn at them. */
const [EXACT, USELESS] = [1e-17, 1];
const FRAME: PlotOptions = {
  x: { type: 'log', inset: 14 },
  height: 320,
  marginTop: 30,
  marginBottom: 40,
  marginLeft: 48,
};

function marksOf({ points, colour, dashed }: Curve): Markish[] {
  return [
    lineY(points, { x: '0', y: '1', stroke: colour, strokeWidth: 2, strokeDasharray: dashed ? '5 5' : 'none' }),
    dot(points, { fill: colour, r: 3.5 }),
  ];
}

/** By `text`, since a log scale's own format leaves some ticks blank. */
function partsAxis(ticks: number[]): Markish {
  return axisX(ticks, { text: showRate, label: 'Parts, K' });
}

export function rateCurves(result: BenchmarkResult): Curve[] {
  return contenderLabels(result).map(([name, label]) => ({
    label,
    colour: COLOURS[name],
    dashed: name === 'closedFormGpu' || name === 'closedFormCpu',
    points: timedParts(result).flatMap((parts): Curve['points'] => {
      const rate = rateOf(result, name, parts);
      return rate ? [[parts, rate.rowsPerSecond]] : [];
    }),
  }));
}

export function ratePlot(result: BenchmarkResult): PlotOptions {
  const powers = rateCurves(result).flatMap(({ points }) => points.map(([, rate]) => Math.log10(rate)));
  const [low, high] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers))];
  const ticks = Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i));
  return {
    ...FRAME,
    y: {
      type: 'log',
      domain: [10 ** low, 10 ** high],
      ticks,
      tickFormat: showRate,
      grid: true,
      label: 'Rows a second',
    },
    marks: [partsAxis(timedParts(result)), ...rateCurves(result).flatMap(marksOf)],
  };
}

export function errorCurves(result: BenchmarkResult): Curve[] {
  const curve = (label: string, colour: string, errorOf: (entry: Conformance) => number | undefined): Curve => ({
    label,
    colour,
    points: result.conformance.flatMap((entry): Curve['points'] => {
      const error = errorOf(entry);
      return error === undefined ? [] : [[entry.parts, Math.min(Math.max(error, EXACT), USELESS)]];
    }),
  });
  return [
    curve(`${deviceName(result)}, float32, worst fixture`, COLOURS.arrays, ({ gpu }) => gpu?.error),
    curve('CPU, float32, worst fixture', COLOURS.cpuFloat32, ({ cpuFloat32 }) => cpuFloat32.error),
    curve('CPU, float64, worst fixture', COLOURS.cpuFloat64, ({ cpuFloat64 }) => cpuFloat64.error),
    curve('Closed form, float32, median row', COLOURS.closedFormGpu, ({ closedForm }) => closedForm?.medianError),
  ].filter(({ points }) => points.length > 0);
}

export function errorPlot(result: BenchmarkResult): PlotOptions {
  const largest = Math.max(...result.conformance.map(({ parts }) => parts));
  const bound = boundOf('logNormalizer', largest, 'float32');
  const ticks = largest > 100 ? [2, 10, 100, 1000, 10_000] : [2, 3, 5, 10, 32, 100];
  return {
    ...FRAME,
    y: {
      type: 'log',
      domain: [EXACT, USELESS],
      ticks: [1e-16, 1e-12, 1e-8, 1e-4, USELESS],
      tickFormat: (error: number) => (error === USELESS ? '≥ 1' : error.toExponential(0)),
      grid: true,
      label: 'Error of log Z',
    },
    marks: [
      partsAxis(ticks.filter((parts) => parts <= largest)),
      ruleY([bound], { strokeDasharray: '4 4', strokeOpacity: 0.6 }),
      text([bound], {
        y: Number,
        text: () => 'Our float32 bound',
        frameAnchor: largest > 10 ? 'right' : 'left',
        dy: -9,
      }),
      ...errorCurves(result).flatMap(marksOf),
    ],
  };
}
