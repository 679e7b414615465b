// Lessons: the pages of docs/lessons, whose commands run here.

import { button, div, fill, h } from '../dom.ts';
import { words } from '../engine/command.ts';
import type { Variant } from '../engine/protocol.ts';
import { openNamed } from '../gallery.ts';
import { Job } from '../job.ts';
import { complain } from '../notice.ts';
import { MOST_RUNS } from '../schema.ts';
import type { Screen } from '../screen.ts';
import { setField, state, update, watch } from '../store.ts';

/** The build has made one from each page. They are the project's own text, so they may hold markup. */
const PAGES = [...document.querySelectorAll<HTMLTemplateElement>('template[data-lesson]')];

/** Opens the runs of a `pendulo compare` command in Precision. */
function watchIt([, , name = '', ...options]: string[]): Promise<void> {
  const all = (option: string): string[] => options.filter((_, index) => options[index - 1] === `--${option}`);
  const pair = (text: string): [string, string] => [text.replace(/=.*/, ''), text.replace(/.*?=/, '')];
  const set = [...all('set').map(pair), ...all('duration').map((it): [string, string] => ['duration', it])];
  const lists = [
    ...all('vary').map(pair),
    ...['method', 'numeric', 'dt'].map((key): [string, string] => [key, all(key).join()]),
  ];
  let variants: Variant[] = [{}];
  for (const [key, list] of lists.filter((it) => it[1] !== '')) {
    const values = list.split(',');
    // The reference has the first value of a key that is varied.
    if (key !== 'numeric') set.push([key, values[0] ?? '']);
    if (key === 'numeric' || values.length > 1)
      variants = variants.flatMap((it) => values.map((value) => ({ ...it, [key]: value })));
  }
  const [measured = ''] = all('column');
  return openNamed(name, set, { tab: 'precision', variants: variants.slice(0, MOST_RUNS), inspected: 0, measured });
}

export class LessonsScreen implements Screen {
  readonly element: HTMLElement;
  #article = h('article', { className: 'card', tabIndex: -1 });
  #links = PAGES.map(({ dataset: { lesson = '' }, content }) => {
    const number = /^\d+/.exec(lesson)?.[0];
    const title = content.querySelector('h1')?.textContent ?? lesson;
    return h(
      'button',
      { onclick: () => update({ lesson }) },
      h('b', {}, number && String(Number(number))),
      h('span', {}, title),
    );
  });
  #job = new Job();
  #shown?: HTMLTemplateElement;

  constructor() {
    this.element = div(
      'screen lessons',
      h('nav', { className: 'card', ariaLabel: 'Lessons' }, ...this.#links),
      this.#article,
    );
    this.#article.onclick = (event) => {
      const lesson = (event.target as Element).closest<HTMLElement>('a[data-lesson]')?.dataset.lesson;
      if (lesson === undefined) return;
      event.preventDefault();
      update({ lesson });
    };
    watch(['lesson'], () => {
      if (state.tab !== 'lessons') return;
      this.#shown = undefined;
      this.enter();
      this.#article.focus();
      this.#article.scrollIntoView();
    });
  }

  enter(): void {
    const page = PAGES.find((it) => it.dataset.lesson === state.lesson) ?? PAGES[0];
    if (!page || page === this.#shown) return;
    this.#shown = page;
    this.#job.clear();
    this.#links.forEach((link, index) => (link.ariaCurrent = String(PAGES[index] === page)));
    fill(this.#article, page.content.cloneNode(true));
    const command = this.#article.querySelector<HTMLElement>('[data-command]');
    command?.replaceWith(this.#console(page.dataset.lesson ?? '', command.dataset));
  }

  #console(lesson: string, { command: own = '', figure = '' }: DOMStringMap): HTMLElement {
    const field = h('textarea', {
      value: state.fields[lesson] ?? own,
      rows: 3,
      spellcheck: false,
      ariaLabel: 'The command',
    });
    const run = async (): Promise<void> => {
      const [program, ...rest] = words(field.value);
      const outcome = await this.#job.run('Running', program === 'pendulo' ? rest : words(field.value));
      if (outcome) this.#job.show(outcome, figure);
    };
    const reset = (): unknown => {
      setField(lesson, (field.value = own));
      return run();
    };
    field.oninput = () => setField(lesson, field.value);
    field.onkeydown = (event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault();
      void run();
    };
    // Another may have come in a link, so it waits to be read.
    if (field.value === own) void run();
    const show = (): unknown => watchIt(words(field.value)).catch(complain);
    const buttons = div(
      'row',
      button('Run', run, 'play', 'primary'),
      button('Watch it', show),
      button('Reset', reset, 'restart'),
    );
    return div('console', field, buttons, this.#job.element);
  }
}
