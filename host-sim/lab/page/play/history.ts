// The last few seconds of a run, against time and against each other.

import { div, fill, h, labelled, select } from '../dom.ts';
import { Chart } from '../draw/chart.ts';
import type { Description } from '../engine/protocol.ts';
import { withUnit } from '../format.ts';
import type { State } from '../schema.ts';
import { state, update, watch } from '../store.ts';
import { shownUnit } from './keys.ts';

/** Across the chart, in real seconds at the usual speed. */
const SPAN = 8;
const MOST_LINES = 3;

export class History {
  readonly againstTime = new Chart('Chart against time');
  readonly againstOther = new Chart('Chart of one column against another');
  #choices = [div('heading'), div('heading')] as const;
  readonly cards = [this.againstTime, this.againstOther].map((chart, index) =>
    h('section', { className: 'card chart' }, this.#choices[index], div('frame', chart.canvas)),
  );
  /** The time, and then the columns. */
  #rows: number[][] = [];
  #description?: Description;
  #isTimeNext = false;

  constructor() {
    watch(['charted', 'units'], () => this.#offer());
  }

  describe(description: Description): void {
    const isSame = JSON.stringify(description.columns) === JSON.stringify(this.#description?.columns);
    this.#description = description;
    if (isSame) return;
    this.clear();
    this.#offer();
  }

  clear(): void {
    this.#rows = [];
  }

  add(samples: number[][]): void {
    const [first = NaN] = samples[0] ?? [];
    if (first < (this.#rows.at(-1)?.[0] ?? 0)) this.clear();
    this.#rows.push(...samples);
    const start = (this.#rows.at(-1)?.[0] ?? 0) - this.#span;
    this.#rows.splice(0, Math.max(this.#rows.findIndex(([time = 0]) => time >= start) - 1, 0));
  }

  get #span(): number {
    const { speed = 1, duration = Infinity } = this.#description ?? {};
    return Math.min(SPAN * speed, duration);
  }

  /** The index of the column that each chooser stands at. */
  #chosen(which: keyof State['charted']): number {
    const columns = this.#description?.columns ?? [];
    const find = (name: string): number => columns.findIndex((it) => it.name === name);
    // A throw's path reads best the right way up.
    const [distance, height] = [find('distance'), find('height')];
    const usual = distance >= 0 && height >= 0 ? { time: 0, x: distance, y: height } : { time: 0, x: 0, y: 1 };
    const found = find(state.charted[which]);
    return found >= 0 ? found : Math.min(usual[which], columns.length - 1);
  }

  #offer(): void {
    const names = this.#description?.columns.map((it) => it.name) ?? [];
    const chooser = (which: keyof State['charted'], label: string): HTMLElement =>
      select(
        names,
        names[this.#chosen(which)] ?? '',
        (name) => update({ charted: { ...state.charted, [which]: name } }),
        label,
      );
    this.cards[1]?.toggleAttribute('hidden', names.length < 2);
    const focused = document.activeElement?.ariaLabel;
    fill(this.#choices[0], chooser('time', 'Charted against time'), h('span', {}, 'against time'));
    fill(
      this.#choices[1],
      chooser('y', 'Charted upwards'),
      labelled('against', chooser('x', 'Charted across'), 'inline'),
    );
    for (const it of this.#choices.flatMap((row) => [...row.querySelectorAll('select')]))
      if (it.ariaLabel === focused) it.focus();
    this.draw();
  }

  draw(isWhole = true): void {
    const [description, rows] = [this.#description, this.#rows];
    if (!description) return;
    const { columns, keys } = description;
    // A column that starts from a key is shown in that key's unit.
    const axis = (index: number): { label: string; size: number; unit: string } => {
      const { name = '', unit = '' } = columns[index] ?? {};
      const key = keys.find((it) => it.name === name && it.units?.[0]?.symbol === unit);
      const { symbol, size } = key ? shownUnit(key) : { symbol: unit, size: 1 };
      return { label: withUnit(name, symbol), size, unit: symbol };
    };
    const [first, x, y] = [this.#chosen('time'), this.#chosen('x'), this.#chosen('y')];
    const unit = columns[first]?.unit;
    const alike = [...columns.keys()].filter((it) => it !== first && unit && columns[it]?.unit === unit);
    const charted = [first, ...alike].slice(0, MOST_LINES);
    const end = Math.max(rows.at(-1)?.[0] ?? 0, this.#span);
    // They take turns, since the two would take most of a frame's time.
    this.#isTimeNext = !this.#isTimeNext;
    if (isWhole || this.#isTimeNext)
      this.againstTime.show({
        lines: charted.map((it, style) => ({
          rows,
          x: 0,
          y: it + 1,
          style,
          label: alike.length > 0 ? columns[it]?.name : '',
        })),
        labels: ['time (s)', alike.length > 0 ? axis(first).unit : axis(first).label],
        units: [1, axis(first).size],
        across: [end - this.#span, end],
      });
    if (isWhole || !this.#isTimeNext)
      this.againstOther.show({
        lines: [{ rows, x: x + 1, y: y + 1, style: 0 }],
        labels: [axis(x).label, axis(y).label],
        units: [axis(x).size, axis(y).size],
        hasHeads: true,
      });
  }
}
