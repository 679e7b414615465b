// Which part of the world a stage shows.

import type { Place, Scene } from '../engine/protocol.ts';
import { type Box, FURTHEST, type Span, mapping, padded, plotBox } from './axes.ts';

export interface View {
  box: Box;
  spans: [Span, Span];
  toScreen(place: Place): Place;
  /** Pixels in a metre, across. */
  scale: number;
}

/** It takes in all that it has seen, so the view only ever widens. */
export class Camera {
  #seen: [Span, Span] = [
    [Infinity, -Infinity],
    [Infinity, -Infinity],
  ];

  see(scene: Scene): void {
    const { rods, wires, scenery, bodies, fixtures, pivots, marks, covered } = scene;
    for (const group of [rods, wires, scenery, bodies, fixtures, [pivots, marks, covered]]) {
      for (const places of group) for (const place of places) this.include(place);
    }
    for (const [place, radius] of scene.masses) this.include(place, radius);
    for (const [place] of scene.labels) this.include(place);
  }

  include(place: Place, radius = 0): void {
    this.#seen.forEach((span, axis) => {
      const at = place[axis] ?? NaN;
      if (!(Math.abs(at) < FURTHEST)) return;
      span[0] = Math.min(span[0], at - radius);
      span[1] = Math.max(span[1], at + radius);
    });
  }

  /** A graph has a scale for each axis, and with `hasAxes` room for their labels. */
  view(width: number, height: number, isGraph: boolean, hasAxes: boolean): View {
    const margin = Math.min(width, height) * 0.055;
    const box = hasAxes
      ? plotBox(width, height, 14)
      : { left: margin, top: margin, width: width - 2 * margin, height: height - 2 * margin };
    let spans = this.#seen.map((it) => padded(it, hasAxes ? 0.08 : 0)) as [Span, Span];
    if (!isGraph) {
      const [[left, right], [bottom, top]] = this.#seen;
      const metres = Math.max((right - left) / box.width, (top - bottom) / box.height) || 1 / box.height;
      const around = ([low, high]: Span, pixels: number): Span => [
        (low + high - metres * pixels) / 2,
        (low + high + metres * pixels) / 2,
      ];
      spans = [around(spans[0], box.width), around(spans[1], box.height)];
    }
    const [toX, toY] = mapping(box, ...spans);
    return { box, spans, toScreen: ([x, y]) => [toX(x), toY(y)], scale: box.width / (spans[0][1] - spans[0][0]) };
  }
}

export function toWorld({ box, spans: [[left, right], [bottom, top]] }: View, [x, y]: Place): Place {
  return [left + ((x - box.left) / box.width) * (right - left), top - ((y - box.top) / box.height) * (top - bottom)];
}
