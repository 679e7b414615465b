// Bars for a run's energy.

import { div, h, say } from '../dom.ts';
import { seriesColour } from '../draw/surface.ts';
import { brief } from '../format.ts';

const PARTS = ['Kinetic', 'Potential', 'Total'];

export class EnergyBars {
  #bars = PARTS.map((name, index) => {
    const [bar, value] = [h('div', { style: `background: ${seriesColour([2, 4, 0][index] ?? 0)}` }), h('span')];
    return { bar, value, element: div('energy', div('tube', bar), h('b', {}, name), value) };
  });
  readonly element = h(
    'section',
    { className: 'card energies', ariaLabel: 'Energy' },
    h('h2', {}, 'Energy (J)'),
    div('bars', ...this.#bars.map((it) => it.element)),
  );
  #low = 0;
  #high = 0;

  reset(): void {
    this.#low = this.#high = 0;
  }

  /** With no `parts`, only the total shows, and with no total nothing does. */
  show(parts: [number, number] | null, total: number | undefined): void {
    const values = [parts?.[0], parts?.[1], total];
    const known = values.filter((it): it is number => Number.isFinite(it));
    [this.#low, this.#high] = [Math.min(this.#low, ...known), Math.max(this.#high, ...known)];
    const percent = (joules: number): string => `${(100 * joules) / (this.#high - this.#low || 1)}%`;
    this.element.hidden = total === undefined;
    this.#bars.forEach(({ bar, value, element }, index) => {
      const joules = values[index];
      element.hidden = joules === undefined;
      if (joules === undefined) return;
      Object.assign(bar.style, { bottom: percent(Math.min(joules, 0) - this.#low), height: percent(Math.abs(joules)) });
      say(value, brief(joules));
    });
  }
}
