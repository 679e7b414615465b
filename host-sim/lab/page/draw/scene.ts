// Paints a scene's shapes.

import type { Place, Scene, Segment } from '../engine/protocol.ts';
import type { View } from './camera.ts';
import { type Palette, font } from './surface.ts';

export interface Brush {
  context: CanvasRenderingContext2D;
  colours: Palette;
  view: View;
  /** One on a large stage, and less on a small one. */
  weight: number;
}

/** The radius of a point, in pixels. The more there are, the smaller. */
export function radiusOf(scene: Scene, radius: number, { view, weight }: Pick<Brush, 'view' | 'weight'>): number {
  const count = scene.masses.length;
  const ofPoint = weight * (scene.isGraph ? 9 : count <= 3 ? 17 : count <= 12 ? 9 : 4);
  return radius > 0 && !scene.isGraph ? Math.min(Math.max(radius * view.scale, 5 * weight), 1e5) : ofPoint;
}

function stroke({ context, view }: Brush, segments: Segment[], colour: string, width: number): void {
  context.beginPath();
  for (const [from, to] of segments) {
    context.moveTo(...view.toScreen(from));
    context.lineTo(...view.toScreen(to));
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: Math.max(width, 1) });
  context.stroke();
}

function polygon({ context, view }: Brush, corners: Place[], colour: string, edge: string, opacity: number): void {
  context.beginPath();
  for (const corner of corners) context.lineTo(...view.toScreen(corner));
  context.closePath();
  context.save();
  Object.assign(context, { fillStyle: colour, globalAlpha: context.globalAlpha * opacity });
  context.fill();
  context.restore();
  Object.assign(context, { strokeStyle: edge, lineWidth: 1.5 });
  context.stroke();
}

function disc(context: CanvasRenderingContext2D, [x, y]: Place, radius: number, fill: string | CanvasGradient): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = fill;
  context.fill();
}

/** What stays where it is. */
export function paintBackdrop(brush: Brush, scene: Scene): void {
  const { colours, weight } = brush;
  for (const corners of scene.fixtures) polygon(brush, corners, colours.fixture, colours.fixture, 0.55);
  stroke(brush, scene.scenery, colours.fixture, 3 * weight);
}

/** What moves, with its masses and bodies in `colour`. A ghost is all of that colour. */
export function paintMoving(brush: Brush, scene: Scene, colour: string, isGhost = false): void {
  const { context, colours, view, weight } = brush;
  const ofRods = isGhost ? colour : colours.rod;
  const isProfile = scene.isGraph && scene.masses.length === 0;
  for (const corners of scene.bodies) polygon(brush, corners, colour, colour, 0.35);
  stroke(brush, scene.wires, isProfile ? colour : ofRods, (isProfile ? 4 : 2.5) * weight);
  stroke(brush, scene.rods, ofRods, 6 * weight);
  for (const [place, size] of scene.masses) {
    const [at, radius] = [view.toScreen(place), radiusOf(scene, size, brush)];
    disc(context, at, radius, colour);
    if (isGhost || radius < 5 || !Number.isFinite(at[0] + at[1])) continue;
    const light = context.createRadialGradient(at[0] - radius / 3, at[1] - radius / 3, 0, ...at, radius);
    light.addColorStop(0, '#fff8');
    light.addColorStop(0.55, '#fff0');
    light.addColorStop(1, '#0003');
    disc(context, at, radius, light);
  }
}

/** Pins, targets and captions, which go on top. */
export function paintMarks(brush: Brush, scene: Scene): void {
  const { context, colours, view, weight } = brush;
  for (const place of scene.pivots) {
    disc(context, view.toScreen(place), 7 * weight, colours.rod);
    disc(context, view.toScreen(place), 3 * weight, colours.paper);
  }
  Object.assign(context, { strokeStyle: colours.target, lineWidth: Math.max(2.5 * weight, 1) });
  for (const place of scene.marks) {
    const [[x, y], size] = [view.toScreen(place), 13 * weight];
    context.beginPath();
    context.arc(x, y, 0.6 * size, 0, 2 * Math.PI);
    context.rect(x - size, y, 2 * size, 0);
    context.rect(x, y - size, 0, 2 * size);
    context.stroke();
  }
  Object.assign(context, { font: font(15), fillStyle: colours.ink, textAlign: 'center', textBaseline: 'middle' });
  if (weight > 0.6) for (const [place, text] of scene.labels) context.fillText(text, ...view.toScreen(place));
}

/** Where each mass has been, the oldest faintest. */
export function paintTrails({ context, view, weight }: Brush, trail: Place[][], colour: string): void {
  const SHADES = 8;
  const [masses, length] = [trail.at(-1)?.length ?? 0, Math.ceil(trail.length / SHADES)];
  context.save();
  Object.assign(context, {
    strokeStyle: colour,
    lineWidth: Math.max((masses > 3 ? 1.5 : 3) * weight, 1.25),
    lineCap: 'butt',
  });
  for (let shade = 0; shade < SHADES; shade++) {
    const part = trail.slice(shade * length, (shade + 1) * length + 1);
    context.globalAlpha = (0.6 * (shade + 1)) / SHADES;
    context.beginPath();
    for (let mass = 0; mass < masses; mass++) {
      part.forEach((places, index) =>
        context[index ? 'lineTo' : 'moveTo'](...view.toScreen(places[mass] ?? [NaN, NaN])),
      );
    }
    context.stroke();
  }
  context.restore();
}

/** In pixels. A hollow head tells one kind from the other without colour. */
export function paintArrow(
  { context, colours }: Brush,
  from: Place,
  [dx, dy]: Place,
  colour: string,
  isHollow: boolean,
): void {
  const length = Math.hypot(dx, dy);
  const head = Math.min(length / 2, 14);
  if (!(length > 2)) return;
  context.save();
  context.translate(...from);
  context.rotate(Math.atan2(dy, dx));
  Object.assign(context, { strokeStyle: colour, fillStyle: isHollow ? colours.paper : colour, lineWidth: 3.5 });
  context.stroke(new Path2D(`M0 0H${length - head}`));
  const tip = new Path2D(`M${length} 0l${-head} ${head / 2}v${-head}z`);
  context.lineWidth = 2.5;
  context.fill(tip);
  context.stroke(tip);
  context.restore();
}
