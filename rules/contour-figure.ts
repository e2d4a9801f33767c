// npm run figure:contour: draws docs/contour.svg from the float32 rule that the library uses for a row of four parts.
import { writeFileSync } from 'node:fs';
import { contour, dot, line, plot, ruleY, text } from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { float32RuleFor } from '../src/batch/rules-float32.js';
import { integrandsAt, powerSum } from './float32/rows.js';

/** The logits 0, −1, −1 and −4. */
const levels = [
  { gap: 0, count: 1 },
  { gap: 1, count: 2 },
  { gap: 4, count: 1 },
];
const [ACROSS, UP] = [
  [-9, 12],
  [-12.5, 12.5],
];
const [INK, NODE] = ['#18202b', '#b3400c'];

/** Where Σw = 1, by Newton's method on 1 / Σw. */
let saddle = 1;
for (let step = 0; step < 10; step++) {
  const sum = powerSum(levels, saddle, 1);
  saddle += (sum * (sum - 1)) / powerSum(levels, saddle, 2);
}

/** The integrand over its value at the saddle. */
const integrand = (x: number, y: number): number[] => integrandsAt({ levels, saddle }, x, y);

const rule = float32RuleFor(4, false);
const centre = rule.shift * powerSum(levels, rule.trialShift, 1);
const nodes = rule.nodeRe.map((offset, n) => {
  const [x, y] = [centre + offset, rule.nodeIm[n]];
  // This rule's weights include exp(u), so it is taken out of the integrand.
  const [re, im] = integrand(x, y).map((value) => value * Math.exp(-offset));
  const [plainRe, plainIm] = [re * Math.cos(y) + im * Math.sin(y), im * Math.cos(y) - re * Math.sin(y)];
  return { x, y, term: rule.weightRe[n] * plainRe - rule.weightIm[n] * plainIm };
});
const total = nodes.reduce((sum, { term }) => sum + term, 0);
const mirrored = nodes.map((node) => ({ ...node, y: -node.y })).reverse();
const at = { x: 'x', y: 'y' };
const label = { fill: INK, stroke: 'white', strokeWidth: 4 };

const figure = plot({
  document: parseHTML('<html></html>').document,
  ariaLabel: 'The nodes of a quadrature rule in the complex plane',
  width: 640,
  height: 460,
  marginTop: 32,
  marginBottom: 44,
  style: { background: 'white', color: INK, fontSize: '13px' },
  x: { domain: ACROSS, label: 'Real part of z' },
  y: { domain: UP, label: 'Imaginary part of z' },
  color: { type: 'linear', domain: [-6, 3], range: ['#ffffff', '#4fa8a0'], clamp: true },
  marks: [
    contour({
      x1: ACROSS[0],
      x2: ACROSS[1],
      y1: UP[0],
      y2: UP[1],
      pixelSize: 5,
      fill: (x: number, y: number) => Math.log10(Math.hypot(...integrand(x, y).slice(0, 2))),
      thresholds: [-9, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3],
      stroke: INK,
      strokeOpacity: 0.15,
      clip: true,
    }),
    ruleY([0], { strokeOpacity: 0.3 }),
    line([...mirrored, ...nodes], { ...at, curve: 'catmull-rom', stroke: NODE, strokeWidth: 1.5 }),
    dot(nodes, { ...at, r: 5, fill: NODE }),
    dot(mirrored, { ...at, r: 4.5, fill: 'white', stroke: NODE }),
    text(nodes, {
      ...at,
      ...label,
      text: ({ term }) => `${Number(((100 * term) / total).toPrecision(3))}%`.replace('-', '−'),
      textAnchor: 'start',
      dx: 10,
      dy: -5,
    }),
    dot(levels, { x: ({ gap }) => -gap, y: () => 0, symbol: 'times', r: 5, stroke: INK, strokeWidth: 2 }),
    dot([saddle], { x: Number, y: () => 0, symbol: 'diamond', r: 4, fill: INK }),
    text([[-2.2, -1.3]], { ...label, text: () => 'Poles, at the logits' }),
    text([[saddle, -1.3]], { ...label, text: () => 'Saddle' }),
  ],
});
// The style sheet would size it for a web page.
figure.querySelector('style')?.remove();
figure.setAttribute('role', 'img');
figure.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
// Tenths of a pixel are enough for a path, and halve the file.
const svg = figure.outerHTML.replace(/ d="[^"]*"/g, (path) => path.replace(/(\.\d)\d+/g, '$1'));
writeFileSync('docs/contour.svg', `${svg}\n`);
