// Makes elements. A string always becomes text, never markup.

type Child = Node | string | null | undefined | false;
type Properties<E> = Partial<Omit<E, 'style' | 'list'>> & { style?: string; list?: string };

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  { style, list, ...properties }: Properties<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  if (style) element.style.cssText = style;
  if (list) element.setAttribute('list', list);
  return fill(element, ...children);
}

/** Puts these children in place of any that it has. */
export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((it): it is Node | string => Boolean(it)));
  return element;
}

/** Leaves it alone if it has that text, so that a selection lasts and a screen reader is not told again. */
export function say(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function div(className: string, ...children: Child[]): HTMLDivElement {
  return h('div', { className }, ...children);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return h('section', { className: 'card' }, h('h2', {}, title), ...children);
}

export function hint(...children: Child[]): HTMLParagraphElement {
  return h('p', { className: 'hint' }, ...children);
}

/** On a grid of 24, to be stroked. */
const ICONS = {
  play: 'M7 4l13 8-13 8z',
  pause: 'M8 5v14M16 5v14',
  step: 'M5 5l10 7-10 7zM19 5v14',
  restart: 'M4 4v6h6M4.5 10A8 8 0 1 1 5 16',
  left: 'M19 12H5M11 6l-6 6 6 6',
  right: 'M5 12h14M13 6l6 6-6 6',
  close: 'M6 6l12 12M18 6L6 18',
  add: 'M12 5v14M5 12h14',
  gallery: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  open: 'M3 19V5h6l2 3h10v11z',
  save: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  share: 'M10 14l4-4M8 11l-3 3a3.5 3.5 0 0 0 5 5l3-3M16 13l3-3a3.5 3.5 0 0 0-5-5l-3 3',
  theme: 'M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10z',
};
export type Icon = keyof typeof ICONS;

export function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

export function icon(name: Icon): SVGElement {
  return svg('svg', { viewBox: '0 0 24 24', class: 'icon', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));
}

/** With the class `bare`, only its icon shows. */
export function button(label: string, onclick: () => unknown, picture?: Icon, className = ''): HTMLButtonElement {
  const title = className.includes('bare') ? label : '';
  return h('button', { type: 'button', onclick, className, title }, picture && icon(picture), h('span', {}, label));
}

export function labelled(text: string, control: HTMLElement, className = 'field'): HTMLLabelElement {
  control.ariaLabel ??= text;
  return h('label', { className }, h('span', {}, text), control);
}

/** Each option is a value, or a value and what to call it. */
export function select(
  options: (string | [string, string])[],
  value: string,
  change: (value: string) => unknown,
  ariaLabel: string | null = null,
): HTMLSelectElement {
  const each = options.map((it) => (typeof it === 'string' ? new Option(it, it) : new Option(it[1], it[0])));
  const element = h('select', { ariaLabel, onchange: () => change(element.value) }, ...each);
  element.value = value;
  return element;
}

export function checkbox(text: string, checked: boolean, change: (isChecked: boolean) => unknown): HTMLLabelElement {
  const input = h('input', { type: 'checkbox', checked, onchange: () => change(input.checked) });
  return h('label', { className: 'check' }, input, h('span', {}, text));
}

export function textField(value: string, change: (text: string) => unknown, placeholder = ''): HTMLInputElement {
  const input = h('input', { type: 'text', value, placeholder, spellcheck: false, autocapitalize: 'off' });
  input.onchange = () => change(input.value);
  return input;
}

/** A field that acts on Enter alone, and not when it loses the focus. */
export function commandField(enter: (field: HTMLInputElement) => unknown, placeholder = ''): HTMLInputElement {
  const field = textField('', () => undefined, placeholder);
  field.onkeydown = (event) => void (event.key === 'Enter' && enter(field));
  return field;
}

/** Shows a dialog, which goes when it is closed. */
export function dialog(title: string, className: string, ...children: Child[]): HTMLDialogElement {
  const close = button('Close', () => element.close(), 'close', 'bare');
  const element = h('dialog', { className, ariaLabel: title }, div('heading', h('h2', {}, title), close), ...children);
  element.onclose = () => element.remove();
  element.setAttribute('closedby', 'any');
  document.body.append(element);
  element.showModal();
  return element;
}

/** A row of tabs, between which the arrow keys move. It returns the row, and a way to mark one as chosen. */
export function tabs<T extends string>(
  ariaLabel: string,
  titles: Record<T, string>,
  choose: (tab: T) => void,
): [HTMLElement, (tab: T) => void] {
  const names = Object.keys(titles) as T[];
  const buttons = names.map((name, index) => {
    const onkeydown = (event: KeyboardEvent): void => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const next = move && buttons.at((index + move) % names.length);
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    };
    return h('button', { role: 'tab', onclick: () => choose(name), onkeydown }, titles[name]);
  });
  const mark = (tab: T): void =>
    buttons.forEach((it, index) => {
      it.ariaSelected = String(names[index] === tab);
      it.tabIndex = names[index] === tab ? 0 : -1;
    });
  return [h('div', { role: 'tablist', ariaLabel, className: 'tabs' }, ...buttons), mark];
}
