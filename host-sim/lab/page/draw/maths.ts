// A scenario's equations, typeset.

import katex from 'katex';
import { catalogued } from '../catalogue.ts';
import { div, h, hint } from '../dom.ts';
import type { Description } from '../engine/protocol.ts';

/** More would be slow to typeset, and nobody would read them. */
const MOST_LETTERS = 12000;

function typeset(latex: string, element: HTMLElement): HTMLElement {
  katex.render(latex, element, { throwOnError: false, strict: 'ignore', trust: false });
  return element;
}

function aligned(rows: string[]): HTMLElement {
  let letters = 0;
  const few = rows.filter((row) => (letters += row.length) < MOST_LETTERS);
  const shown = few.length < rows.length ? [...few, '&\\cdots'] : few;
  // One that is too wide scrolls, which the keyboard must be able to do.
  return typeset(
    `\\begin{aligned}${shown.join('\\\\[0.3em]')}\\end{aligned}`,
    h('div', { className: 'maths', tabIndex: 0 }),
  );
}

export function maths({ scenario, maths: groups }: Description): HTMLElement[] {
  const entry = catalogued(scenario);
  if (!entry?.maths) return groups.flatMap(({ title, rows }) => [h('h3', {}, title), aligned(rows)]);
  const symbols = Object.entries(entry.symbols ?? {});
  const each = symbols.map(([symbol, meaning]) => h('span', {}, typeset(symbol, h('span')), ` ${meaning}`));
  return [aligned(entry.maths), div('symbols', ...each), hint('This is for the default choices and terms.')];
}
