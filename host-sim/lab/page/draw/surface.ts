// A canvas that fills its box at the screen's resolution, and the colours to draw in.

import { h } from '../dom.ts';

const NAMES = ['paper', 'ink', 'faint', 'grid', 'fixture', 'rod', 'velocity', 'force', 'target'] as const;
const SERIES = 7;
/** In px. */
const USUAL_TEXT = 15.5;
/** So that colour is never all that tells two lines apart. */
export const DASHES = [[], [9, 5], [2, 5], [12, 4, 2, 4]];

export type Palette = Record<(typeof NAMES)[number], string> & { series(index: number): string };

let cached: [string | undefined, Palette] | undefined;

/** From the style sheet's variables, for the present theme. */
function palette(): Palette {
  const { theme } = document.documentElement.dataset;
  if (cached && cached[0] === theme) return cached[1];
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  const series = Array.from({ length: SERIES }, (_, index) => colour(`series-${index}`));
  const named = Object.fromEntries(NAMES.map((name) => [name, colour(name)]));
  cached = [theme, { ...named, series: (index) => series[index % SERIES] } as Palette];
  return cached[1];
}

/** A run's or a line's colour, for a style. */
export function seriesColour(index: number): string {
  return `var(--series-${index % SERIES})`;
}

export function font(size: number, weight = 400): string {
  return `${weight} ${size}px system-ui, sans-serif`;
}

const surfaces = new WeakMap<Element, Surface>();
const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) surfaces.get(target)?.resize(contentRect.width, contentRect.height);
});

export abstract class Surface {
  readonly canvas: HTMLCanvasElement;
  /** In its own pixels, which grow with the page's text. They are zero while it is hidden. */
  width = 0;
  height = 0;
  #zoom = 1;

  constructor(ariaLabel: string) {
    this.canvas = h('canvas', { role: 'img', ariaLabel, className: 'surface' });
    surfaces.set(this.canvas, this);
    sizes.observe(this.canvas);
  }

  /** Draws all that are on the page again, in the present theme. */
  static redrawAll(): void {
    document.querySelectorAll('canvas').forEach((it) => surfaces.get(it)?.draw());
  }

  /** For one that will not be shown again. */
  dispose(): void {
    sizes.unobserve(this.canvas);
  }

  /** In its own pixels. */
  pointer({ offsetX, offsetY }: MouseEvent): [number, number] {
    return [offsetX / this.#zoom, offsetY / this.#zoom];
  }

  resize(width: number, height: number): void {
    this.#zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_TEXT;
    [this.width, this.height] = [width / this.#zoom, height / this.#zoom];
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.draw();
  }

  draw(): void {
    const context = this.canvas.getContext('2d');
    if (!context || this.width === 0 || this.height === 0) return;
    context.reset();
    context.scale(this.canvas.width / this.width, this.canvas.height / this.height);
    context.lineJoin = context.lineCap = 'round';
    context.fillStyle = palette().paper;
    context.fillRect(0, 0, this.width, this.height);
    this.paint(context, palette());
  }

  protected abstract paint(context: CanvasRenderingContext2D, colours: Palette): void;
}
