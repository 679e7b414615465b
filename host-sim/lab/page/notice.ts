// A message at the foot of the page.

import { button, div, fill, h } from './dom.ts';
import { Superseded } from './engine/engine.ts';
import { sentence } from './format.ts';

const SHOWN_MS = 4000;

export const notices = h('div', { className: 'notices', role: 'status' });
let timer = 0;

function show(className: string, text: string): HTMLElement {
  clearTimeout(timer);
  const dismiss = button('Dismiss', () => fill(notices), 'close', 'bare');
  const notice = div(className, h('p', {}, text), dismiss);
  fill(notices, notice);
  return notice;
}

export function tell(text: string): void {
  show('notice', text);
  timer = window.setTimeout(() => fill(notices), SHOWN_MS);
}

/** It stays until it is dismissed, or another takes its place. */
export function complain(cause: unknown): HTMLElement | undefined {
  return cause instanceof Superseded ? undefined : show('notice trouble', sentence(cause));
}
