// One of the runs that stand side by side.

import { button, div, fill, h, say, select, svg } from '../dom.ts';
import { Stage } from '../draw/stage.ts';
import { DASHES, seriesColour } from '../draw/surface.ts';
import type { Comparison, Description, PrecisionFrame, Variant, Word } from '../engine/protocol.ts';
import { brief, sentence } from '../format.ts';
import { NUMBER_TYPES } from '../play/keys.ts';
import { state, update } from '../store.ts';

/** Such as "q8.8, euler, dt = 4ms". */
export function titleOf({ numeric, method, ...rest }: Variant): string {
  const others = Object.entries(rest).map(([key, text]) => `${key} = ${text}`);
  return [numeric, method, ...others].filter(Boolean).join(', ');
}

export class Lane {
  readonly stage: Stage;
  readonly element: HTMLElement;
  /** The time, the value, the error and the true value. */
  samples: (number | null)[][] = [];
  words: Word[] = [];
  #choosers: Record<'numeric' | 'method', HTMLSelectElement>;
  #remove: HTMLButtonElement;
  #others = h('small');
  #trouble = h('p', { className: 'warning', hidden: true });
  #error = h('dd');
  #cost = h('dd');
  #unit = '';

  constructor(readonly index: number) {
    const chooser = (key: string, label: string): HTMLSelectElement =>
      select(
        [],
        '',
        (text) => update({ variants: state.variants.with(index, { ...state.variants[index], [key]: text }) }),
        label,
      );
    const name = `run ${index + 1}`;
    this.#choosers = {
      numeric: chooser('numeric', `Number type of ${name}`),
      method: chooser('method', `Method of ${name}`),
    };
    this.#remove = button(
      `Remove ${name}`,
      () => update({ variants: state.variants.toSpliced(index, 1) }),
      'close',
      'bare',
    );
    this.stage = new Stage(`The motion of ${name}, over the reference in grey`, index);
    const dashes = DASHES[index % DASHES.length]?.join(' ') ?? '';
    const stroke = { d: 'M0 2h400', stroke: seriesColour(index), 'stroke-width': 4, 'stroke-dasharray': dashes };
    this.element = h(
      'section',
      { className: 'card lane', ariaLabel: `Run ${index + 1}` },
      svg('svg', { class: 'swatch', 'aria-hidden': 'true' }, svg('path', stroke)),
      div('heading', this.#choosers.numeric, this.#choosers.method),
      div('frame', this.stage.canvas, this.#others, this.#remove, this.#trouble),
      h('dl', { className: 'values' }, h('dt', {}, 'Worst error'), this.#error, h('dt', {}, 'M0 cost'), this.#cost),
    );
  }

  /** Makes it ready for a new run of its variant. */
  start({ keys, takesMethod, columns }: Description, { costs, column }: Comparison): void {
    const { numeric, method, ...rest } = state.variants[this.index] ?? {};
    for (const [name, own] of Object.entries({ numeric, method })) {
      const [key, chooser] = [keys.find((it) => it.name === name), this.#choosers[name as 'numeric' | 'method']];
      const value = own ?? key?.text ?? '';
      const options = new Set([...(name === 'numeric' ? NUMBER_TYPES : (key?.choices ?? [])), value]);
      fill(chooser, ...[...options].map((it) => new Option(it))).value = value;
    }
    this.#choosers.method.hidden = !takesMethod;
    this.#remove.hidden = state.variants.length === 1;
    const cost = costs[this.index];
    const count =
      cost &&
      Number(cost.instructions.toPrecision(cost.isEstimate ? 2 : 6)).toLocaleString('en', { maximumFractionDigits: 0 });
    say(this.#cost, cost ? `${cost.isEstimate ? '≈ ' : ''}${count}` : 'not known');
    // Its chooser has no room for a format with mistakes.
    say(this.#others, titleOf(numeric?.includes('+') ? { numeric, ...rest } : rest));
    [this.samples, this.words, this.#unit] = [[], [], columns[column]?.unit ?? ''];
    this.stage.reset();
  }

  take(run: PrecisionFrame['runs'][number]): void {
    const trouble =
      'refusal' in run ? run.refusal : (run.failure ?? (run.saturations > 0 && `${run.saturations} overflows`));
    this.#trouble.hidden = !trouble;
    say(this.#trouble, trouble ? sentence(trouble) : '');
    this.stage.canvas.style.visibility = 'refusal' in run ? 'hidden' : '';
    if ('refusal' in run) return say(this.#error, '–');
    this.words = run.words;
    this.element.dataset.hash = run.hash ?? '';
    say(this.#error, `${brief(run.worst, 2)} ${this.#unit}`);
    this.stage.extendTrail([run.scene.masses.map(([place]) => place)]);
    this.stage.show({ scene: run.scene, truth: run.truth });
  }
}
