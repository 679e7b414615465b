// The virtual Pico's parts: its matrix, its servo, its LED and its button.

import { div, h, svg } from '../dom.ts';
import type { BoardFrame } from '../engine/protocol.ts';

/** In µs: the middle of a hobby servo's travel, and the change that turns it by a degree. */
const PULSE = { middle: 1500, perDegree: 2000 / 180 };

function part(caption: string, ...children: Node[]): HTMLElement {
  return h('figure', { className: 'part' }, ...children, h('figcaption', {}, caption));
}

function picture(viewBox: string, label: string, ...shapes: SVGElement[]): SVGElement {
  return svg('svg', { viewBox, role: 'img', 'aria-label': label }, ...shapes);
}

export class Parts {
  readonly element: HTMLElement;
  #isPressed = false;
  #wasPressed = false;
  #dots = Array.from({ length: 64 }, (_, it) =>
    svg('circle', { cx: 15 + 20 * (it % 8), cy: 15 + 20 * (it >> 3), r: 8 }),
  );
  #horn = svg('path', { d: 'M-11 0a11 11 0 1 1 22 0l-6 58a5 5 0 0 1-10 0z', fill: '#f4f4f0', stroke: '#555' });
  #led = svg('circle', { cx: 24, cy: 34, r: 5, class: 'led' });

  constructor() {
    const pins = Array.from({ length: 40 }, (_, it) =>
      svg('circle', { cx: it % 2 ? 78 : 6, cy: 18 + 7.4 * (it >> 1), r: 2.4, fill: '#e2c25a' }),
    );
    const pico = picture(
      '0 0 84 170',
      'A Raspberry Pi Pico, with its LED',
      svg('rect', { y: 6, width: 84, height: 164, rx: 5, fill: '#17744a' }),
      svg('rect', { x: 29, width: 26, height: 20, rx: 2, fill: '#b9c0c8' }),
      svg('rect', { x: 26, y: 74, width: 32, height: 32, rx: 2, fill: '#20242a' }),
      svg('text', { x: 42, y: 136, fill: '#fff', 'text-anchor': 'middle', 'font-size': 15 }, 'Pico'),
      ...pins,
      this.#led,
    );
    const matrix = picture(
      '0 0 170 170',
      'The LED matrix',
      svg('rect', { width: 170, height: 170, rx: 8, fill: '#15171b' }),
      ...this.#dots,
    );
    matrix.classList.add('matrix');
    const servo = picture(
      '-72 -98 144 170',
      'The servo',
      svg('rect', { x: -16, y: -92, width: 32, height: 128, rx: 4, fill: '#2e62b8' }),
      svg('rect', { x: -24, y: -78, width: 48, height: 100, rx: 5, fill: '#3f7be0' }),
      this.#horn,
      svg('circle', { r: 4, fill: '#555' }),
    );
    const button = h('button', { className: 'push', ariaLabel: "The board's button" });
    const press = (isPressed: boolean) => (event: Event) => {
      if (event instanceof KeyboardEvent && ![' ', 'Enter'].includes(event.key)) return;
      button.classList.toggle('pressed', (this.#isPressed = isPressed));
      this.#wasPressed ||= isPressed;
    };
    button.onpointerdown = button.onkeydown = press(true);
    button.onpointerup = button.onpointerleave = button.onpointercancel = button.onkeyup = button.onblur = press(false);
    button.oncontextmenu = (event) => event.preventDefault();
    this.element = div(
      'parts',
      part('Board', pico),
      part('LED matrix', matrix),
      part('Servo', servo),
      part('Button', button),
    );
  }

  /** Whether the button has been down since this was last asked. */
  takePress(): boolean {
    const wasPressed = this.#wasPressed;
    this.#wasPressed = this.#isPressed;
    return wasPressed;
  }

  show({ rows, pulse, isLit }: BoardFrame): void {
    this.#dots.forEach((dot, it) => dot.classList.toggle('lit', Boolean((rows[it >> 3] ?? 0) & (0x80 >> (it % 8)))));
    this.#led.classList.toggle('lit', isLit);
    this.#horn.setAttribute('transform', `rotate(${(PULSE.middle - (pulse ?? PULSE.middle)) / PULSE.perDegree})`);
  }
}
