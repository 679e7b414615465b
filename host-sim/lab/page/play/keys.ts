// A scenario's keys, as sliders and fields in the user's units.

import { div, fill, h, labelled, select, textField } from '../dom.ts';
import type { Description, Key, Unit } from '../engine/protocol.ts';
import { plain } from '../format.ts';
import { state, update } from '../store.ts';

export const NUMBER_TYPES = ['f64', 'f32', 'f32-micromath', 'fixed', 'q16.16', 'q8.24', 'q8.8'];
export const TITLES: Record<string, string> = {
  numeric: 'Number type',
  method: 'Method',
  dt: 'Step, dt',
  duration: 'Duration',
};
const MOST_IN_VIEW = 6;
const NOTCHES = 200;

/** Sets a key to the first of the `texts` that it takes. */
export type Change = (key: string, ...texts: string[]) => void;

export function shownUnit({ name, units, shown }: Key): Unit {
  const find = (symbol: unknown): Unit | undefined => units?.find((it) => it.symbol === symbol);
  return find(state.units[name]) ?? find(shown) ?? units?.[0] ?? { symbol: '', size: 1 };
}

interface Row {
  element: HTMLElement;
  show(key: Key): void;
}

/** From a share of a slider's travel to a value in SI units, and back. `value` lies well within it. */
function travel(key: Key, value: number): [(share: number) => number, (value: number) => number] {
  if (!key.mayBeZero) {
    const [middle, ratio] = [value || 1, key.name === 'dt' ? 1e4 : 64];
    return [(share) => middle * ratio ** (share - 0.5), (it) => 0.5 + Math.log(it / middle) / Math.log(ratio)];
  }
  const isAngle = key.units?.[0]?.symbol === 'rad' && Math.abs(value) <= Math.PI;
  const high = isAngle && key.mayBeNegative ? Math.PI : 10 ** Math.ceil(Math.log10(1.5 * Math.abs(value) || 10));
  const top = !isAngle && Math.abs(value) > 0 && Math.abs(value) < 0.3 * high ? high / 2 : high;
  // Of an equation file's parameter, nothing is known but its value.
  const isParameter = key.about === '' && value > 0 && !isAngle;
  const low = key.mayBeNegative && !isParameter ? -top : 0;
  return [(share) => low + share * (top - low), (it) => (it - low) / (top - low)];
}

function numberRow(first: Key, change: Change): Row {
  let [key, [toValue, toShare]] = [first, travel(first, Number(first.text))];
  const title = TITLES[key.name] ?? key.name;
  // What is typed may have a unit of its own, or be `none`.
  const set = (...texts: string[]): void =>
    change(key.name, ...texts.map((it) => (/^[-−+\d.\s/e]+$/.test(it) ? `${it} ${shownUnit(key).symbol}` : it)));
  const field = Object.assign(textField('', set, 'none'), { ariaLabel: title, className: 'number' });
  // What is being typed must not be written over.
  let isTyping = false;
  field.oninput = () => (isTyping = true);
  for (const type of ['change', 'blur']) field.addEventListener(type, () => (isTyping = false));
  const slider = h('input', { type: 'range', max: String(NOTCHES), ariaLabel: `${title} slider` });
  slider.oninput = () => {
    const [wanted, now] = [slider.valueAsNumber, Math.round(toShare(Number(key.text)) * NOTCHES)];
    // Past a limit, it takes the nearest notch that is allowed. A count, such as of balls, must be whole.
    const notches = Array.from(
      { length: Math.abs(now - wanted) || 1 },
      (_, it) => wanted + it * Math.sign(now - wanted),
    );
    const { size, symbol } = shownUnit(key);
    const values = notches.map((it) => toValue(it / NOTCHES) / size);
    const texts = values.flatMap((it) => [plain(it, key.name === 'dt' ? 2 : 3), ...(symbol ? [] : [it.toFixed()])]);
    set(...new Set(texts));
  };
  slider.onblur = () => show(key);
  const show = (latest: Key): void => {
    const [value, { symbol, size }] = [Number((key = latest).text), shownUnit(latest)];
    const isUnset = Number.isNaN(value);
    if (!isTyping) field.value = isUnset ? '' : plain(value / size, 5);
    slider.hidden = isUnset;
    slider.ariaValueText = `${field.value} ${symbol}`;
    if (!(Math.abs(toShare(value) - 0.5) < 0.53)) [toValue, toShare] = travel(key, value);
    if (document.activeElement !== slider) slider.value = String(toShare(value) * NOTCHES);
  };
  const symbols = (key.units ?? [])
    .map((it) => it.symbol)
    .filter((it) => !/^(°|us|turns|ohm|kohm|uF)/.test(it) || it === key.shown);
  const choose = (symbol: string): void => {
    update({ units: { ...state.units, [key.name]: symbol } });
    show(key);
  };
  const unit =
    symbols.length > 1 ? select(symbols, shownUnit(key).symbol, choose, `Unit of ${title}`) : h('span', {}, symbols[0]);
  unit.className = 'unit';
  const about = key.name in TITLES ? '' : key.about;
  return {
    element: div(
      'key',
      h('span', { title: about }, title, about && h('small', {}, about.replace(/^(.{10,}?)[,;:].*/, '$1'))),
      field,
      unit,
      slider,
    ),
    show,
  };
}

function choiceRow(key: Key, change: Change): Row {
  const options = key.choices.length > 0 ? key.choices : [...new Set([...NUMBER_TYPES, key.text])];
  const chooser = select(options, key.text, (text) => change(key.name, text));
  return {
    element: labelled(TITLES[key.name] ?? key.name, chooser, 'key choice'),
    show: ({ text }) => (chooser.value = text),
  };
}

export class Keys {
  readonly own = div('keys');
  readonly solver = div('keys');
  #rows = new Map<string, Row>();

  constructor(readonly change: Change) {}

  /** Makes the rows afresh. */
  offer(description: Description): void {
    const { keys, takesMethod } = description;
    this.#rows = new Map(keys.map((key) => [key.name, (key.units ? numberRow : choiceRow)(key, this.change)]));
    const rows = (some: Key[]): (HTMLElement | undefined)[] => some.map((it) => this.#rows.get(it.name)?.element);
    const own = keys.filter((it) => !(it.name in TITLES));
    const first = own
      .filter((it) => it.text !== 'none' && !it.name.includes('.') && it.name !== 'tolerance')
      .slice(0, MOST_IN_VIEW);
    const rest = own.filter((it) => !first.includes(it));
    fill(this.own, ...rows(first), h('details', {}, h('summary', {}, 'More settings'), div('keys', ...rows(rest))));
    fill(this.solver, ...rows(keys.filter((it) => it.name in TITLES && (takesMethod || it.name !== 'method'))));
    this.show(description);
  }

  show({ keys }: Description): void {
    for (const key of keys) this.#rows.get(key.name)?.show(key);
  }
}
