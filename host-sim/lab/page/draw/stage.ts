// A scenario in motion, with a scale, trails and arrows.

import { tickStep } from 'd3-array';
import type { Place, Scene } from '../engine/protocol.ts';
import { brief } from '../format.ts';
import { paintAxes } from './axes.ts';
import { Camera, type View, toWorld } from './camera.ts';
import { type Brush, paintArrow, paintBackdrop, paintMarks, paintMoving, paintTrails, radiusOf } from './scene.ts';
import { type Palette, Surface, font } from './surface.ts';

/** In points. A graph's path is its picture, so it keeps more, and a crowd's would hide the crowd. */
const TRAIL = { ofFew: 400, ofCrowd: 30, ofGraph: 3000 };
const FEW = 3;
/** The frames over which the arrows' scale is judged. */
const RECENT = 240;
const ARROWS = [
  { kind: 'velocity', label: 'velocity', unit: 'm/s' },
  { kind: 'force', label: 'net force', unit: 'N/kg' },
] as const;

export interface Picture {
  scene: Scene;
  /** A grey twin, which the camera follows in its place. */
  truth?: Scene;
  motions?: [Place, Place][];
  shown?: readonly string[];
}

export class Stage extends Surface {
  /** The mass in the user's grip. The view then stays, or it would move under their hand. */
  held?: number;
  #picture?: Picture;
  #camera = new Camera();
  #trail: Place[][] = [];
  /** The largest velocity, and the largest acceleration, of each recent frame. */
  #sizes: number[][] = [[], []];
  /** What the longest arrow of each kind stands for. */
  #largest = [0, 0];

  /** `style` is its place among the colours. A thumbnail has no scale. */
  constructor(
    label: string,
    readonly style = 0,
    readonly isThumbnail = false,
  ) {
    super(label);
  }

  /** Forgets the view, and all that has been drawn. */
  reset(trail: Place[][] = []): void {
    [this.#camera, this.#trail, this.#sizes, this.#largest] = [new Camera(), trail, [[], []], [0, 0]];
    for (const place of trail.flat()) this.#camera.include(place);
  }

  clearTrail(): void {
    this.#trail = [];
  }

  extendTrail(places: Place[][]): void {
    const count = places.at(-1)?.length ?? 0;
    if (count === 0) return;
    if (count !== this.#trail.at(-1)?.length) this.#trail = [];
    const most = count > FEW ? TRAIL.ofCrowd : this.#picture?.scene.isGraph ? TRAIL.ofGraph : TRAIL.ofFew;
    this.#trail.splice(0, this.#trail.push(...places) - most);
  }

  show(picture: Picture): void {
    const { scene, truth, motions = [] } = (this.#picture = picture);
    if (this.held === undefined) this.#camera.see(truth ?? scene);
    this.#sizes.forEach((sizes, kind) => {
      if (motions.length === 0) return;
      sizes.splice(0, sizes.push(Math.max(...motions.map((it) => Math.hypot(...(it[kind] ?? []))))) - RECENT);
      // The few frames of an impact must not set the scale, and it shrinks slowly, so that rest looks like rest.
      const usual = sizes.toSorted((a, b) => b - a)[Math.floor(sizes.length / 8)] ?? 0;
      this.#largest[kind] = Math.max(usual, 0.9995 * (this.#largest[kind] ?? 0));
    });
    this.draw();
  }

  get #view(): View {
    const isGraph = this.#picture?.scene.isGraph ?? false;
    return this.#camera.view(this.width, this.height, isGraph, isGraph && !this.isThumbnail);
  }

  get #weight(): number {
    return Math.min(Math.max(Math.min(this.width, this.height) / 380, 0.4), 1.5);
  }

  /** The place under a pixel, or the nearest that is on the stage. */
  placeAt([x, y]: Place): Place {
    return toWorld(this.#view, [Math.min(Math.max(x, 0), this.width), Math.min(Math.max(y, 0), this.height)]);
  }

  /** The nearest mass to a pixel, if its edge is within `reach`. */
  massNear([x, y]: Place, reach: number): number | undefined {
    const [scene, view, weight] = [this.#picture?.scene, this.#view, this.#weight];
    const gaps = (scene?.masses ?? []).map(([place, size]) => {
      const [across, down] = view.toScreen(place);
      return Math.hypot(across - x, down - y) - (scene ? radiusOf(scene, size, { view, weight }) : 0);
    });
    const least = Math.min(...gaps);
    return least <= reach ? gaps.indexOf(least) : undefined;
  }

  protected paint(context: CanvasRenderingContext2D, colours: Palette): void {
    if (!this.#picture) return;
    const { scene, truth, shown = [] } = this.#picture;
    const [brush, colour] = [{ context, colours, view: this.#view, weight: this.#weight }, colours.series(this.style)];
    const { box, spans } = brush.view;
    if (!this.isThumbnail && scene.isGraph) {
      paintAxes(context, colours, box, spans, scene.axes ?? ['', '']);
      context.clip(new Path2D(`M${box.left} ${box.top}h${box.width}v${box.height}h${-box.width}z`));
    } else if (!this.isThumbnail) this.#paintScale(brush);
    paintBackdrop(brush, scene);
    if (truth) paintMoving(brush, truth, colours.fixture, true);
    if (shown.includes('trail') || scene.isGraph) paintTrails(brush, this.#trail, colour);
    paintMoving(brush, scene, colour);
    paintMarks(brush, scene);
    if (!scene.isGraph) this.#paintArrows(brush, this.#picture);
  }

  /** A grid, and a bar as long as one of its squares. */
  #paintScale({ context, colours, view }: Brush): void {
    const metres = tickStep(0, Math.max(Math.min(this.width, this.height) / 5, 45) / view.scale, 1);
    const [pixels, [left, top]] = [metres * view.scale, toWorld(view, [0, 0])];
    if (!(pixels > 10 && pixels < 1e4)) return;
    const [firstX, firstY] = view.toScreen([Math.floor(left / metres) * metres, Math.ceil(top / metres) * metres]);
    context.beginPath();
    for (let line = 0; line <= Math.max(this.width, this.height) / pixels + 1; line++) {
      context.rect(Math.round(firstX + line * pixels) + 0.5, 0, 0, this.height);
      context.rect(0, Math.round(firstY + line * pixels) + 0.5, this.width, 0);
    }
    Object.assign(context, { strokeStyle: colours.grid, lineWidth: 1 });
    context.stroke();
    const [size, unit] =
      metres >= 1000 ? [1000, 'km'] : metres >= 1 ? [1, 'm'] : metres >= 0.01 ? [0.01, 'cm'] : [0.001, 'mm'];
    Object.assign(context, { strokeStyle: colours.faint, fillStyle: colours.faint, lineWidth: 2, font: font(14) });
    context.stroke(new Path2D(`M12 ${this.height - 17}v6h${pixels}v-6`));
    context.fillText(`${brief(metres / size)} ${unit}`, 18, this.height - 18);
  }

  #paintArrows(brush: Brush, { scene, motions = [], shown = [] }: Picture): void {
    const { context, colours, view } = brush;
    const longest = Math.min(this.width, this.height) / (scene.masses.length > FEW ? 7 : 3.5);
    let down = this.height - 18;
    ARROWS.forEach(({ kind, label, unit }, index) => {
      const largest = this.#largest[index] ?? 0;
      if (!shown.includes(kind) || !(largest > 0)) return;
      const [scale, sample] = [longest / largest, tickStep(0, (50 * largest) / longest, 1)];
      scene.masses.forEach(([place], mass) => {
        const [x, y] = motions[mass]?.[index] ?? [0, 0];
        const cut = Math.min(scale, (2 * longest) / Math.hypot(x, y));
        paintArrow(brush, view.toScreen(place), [cut * x, -cut * y], colours[kind], index > 0);
      });
      paintArrow(brush, [this.width - 90, down], [scale * sample, 0], colours[kind], index > 0);
      Object.assign(context, { font: font(14), fillStyle: colours.ink, textAlign: 'right' });
      context.fillText(`${label}, ${brief(sample)} ${unit}`, this.width - 100, down);
      down -= 24;
    });
  }
}
