// A graph's grid, ticks and labels.

import { ticks } from 'd3-array';
import { brief } from '../format.ts';
import { type Palette, font } from './surface.ts';

/** Far beyond this, a span would overflow. */
export const FURTHEST = 1e150;

export type Span = [number, number];

/** Where the plotted part of a surface lies, in pixels. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export function plotBox(width: number, height: number, top = 10): Box {
  return { left: 68, top, width: Math.max(width - 84, 1), height: Math.max(height - top - 42, 1) };
}

/** From values to pixels, across and up. */
export function mapping(box: Box, [x0, x1]: Span, [y0, y1]: Span): [(x: number) => number, (y: number) => number] {
  // A canvas drops a line whose end is very far away.
  const near = (share: number): number => Math.min(Math.max(share, -100), 100);
  return [
    (x) => box.left + near((x - x0) / (x1 - x0)) * box.width,
    (y) => box.top + (1 - near((y - y0) / (y1 - y0))) * box.height,
  ];
}

/** Wider by a `share` at each end, and never empty. */
export function padded([low, high]: Span, share: number): Span {
  if (!(low <= high)) return [-1, 1];
  const margin = high - low > 1e-12 * Math.abs(high) ? share * (high - low) : Math.abs(high) / 10 || 1;
  return [low - margin, high + margin];
}

/** With `isLog`, the upright span is of powers of ten. */
export function paintAxes(
  context: CanvasRenderingContext2D,
  colours: Palette,
  box: Box,
  [across, up]: [Span, Span],
  labels: [string, string],
  isLog = false,
): void {
  const [toX, toY] = mapping(box, across, up);
  const bottom = box.top + box.height;
  const tick = (value: number, [low, high]: Span): string => {
    const digits = 3 + Math.log10(Math.max(Math.abs(value) / (high - low), 1));
    return brief(value, Math.min(Math.round(digits), 15));
  };
  context.save();
  Object.assign(context, { font: font(13), fillStyle: colours.faint, strokeStyle: colours.grid, lineWidth: 1 });
  context.beginPath();
  Object.assign(context, { textAlign: 'center', textBaseline: 'top' });
  for (const x of ticks(...across, Math.max(box.width / 90, 2))) {
    context.rect(Math.round(toX(x)) + 0.5, box.top, 0, box.height);
    context.fillText(tick(x, across), toX(x), bottom + 5);
  }
  Object.assign(context, { textAlign: 'right', textBaseline: 'middle' });
  for (const y of ticks(...up, Math.max(box.height / 40, 2)).filter((it) => !isLog || Number.isInteger(it))) {
    context.rect(box.left, Math.round(toY(y)) + 0.5, box.width, 0);
    context.fillText(isLog ? `1e${brief(y)}` : tick(y, up), box.left - 5, toY(y), box.left - 24);
  }
  context.rect(box.left + 0.5, box.top + 0.5, box.width, box.height);
  context.stroke();
  Object.assign(context, { font: font(14), fillStyle: colours.ink, textAlign: 'center' });
  context.fillText(labels[0], box.left + box.width / 2, bottom + 30, box.width);
  context.rotate(-Math.PI / 2);
  context.fillText(labels[1], -box.top - box.height / 2, 10, box.height + 20);
  context.restore();
}
