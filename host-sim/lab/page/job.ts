// A command that a button starts, with its progress, a way to cancel it, and what it gives.

import { button, div, fill, h, say } from './dom.ts';
import { Command, type Outcome } from './engine/command.ts';
import type { Files } from './engine/protocol.ts';
import { download } from './download.ts';
import { sentence } from './format.ts';

export class Job {
  readonly element = div('job');
  /** Whether the last was cancelled. */
  wasCancelled = false;
  #command?: Command;
  #figures: string[] = [];

  /** The outcome is undefined unless it succeeds. `doing` names the work, as in "Tuning". */
  async run(doing: string, words: string[], files: Files = {}): Promise<Outcome | undefined> {
    this.clear();
    const [bar, clock, start] = [h('progress', { ariaLabel: doing }), h('span', {}, `${doing}…`), performance.now()];
    const command = (this.#command = new Command(words, files, { progress: (share) => (bar.value = share) }));
    const timer = setInterval(() => say(clock, `${doing}, ${Math.round((performance.now() - start) / 1000)} s`), 1000);
    fill(
      this.element,
      div(
        'progress',
        clock,
        bar,
        button('Cancel', () => command.cancel()),
      ),
    );
    const outcome = await command.outcome;
    clearInterval(timer);
    if (command !== this.#command) return undefined;
    this.wasCancelled = !outcome;
    fill(this.element, ...(outcome ? remarks(outcome.remarks) : [h('p', { role: 'status' }, 'Cancelled.')]));
    return outcome?.succeeded ? outcome : undefined;
  }

  /** Ends any command, and shows nothing. */
  clear(): void {
    this.#command?.cancel();
    this.#command = undefined;
    for (const address of this.#figures.splice(0)) URL.revokeObjectURL(address);
    fill(this.element);
  }

  /** Adds each figure that a command drew, and what it printed. */
  show({ stdout, files }: Outcome, description: string): void {
    for (const [name, bytes] of Object.entries(files).filter(([it]) => it.endsWith('.svg'))) {
      // As an image, its text cannot act on the page.
      const src = URL.createObjectURL(new Blob([bytes], { type: 'image/svg+xml' }));
      this.#figures.push(src);
      const save = button('Save this figure', () => download(name, bytes), 'save', 'bare');
      this.element.append(h('figure', {}, h('img', { src, alt: description }), save));
    }
    this.element.append(h('pre', { tabIndex: 0 }, stdout));
  }
}

/** An error's own line is followed by those that point into the file, or give the usage. */
function remarks(lines: string[]): HTMLElement[] {
  const end = lines.findIndex((it) => it.startsWith('error: '));
  const before = (end < 0 ? lines : lines.slice(0, end)).filter((it) => !it.startsWith('Wrote '));
  const each = before.map((line) => {
    const [, kind, text] = /^(?:(warning|note): )?(.*)/.exec(line) ?? [];
    return h('p', { className: kind === 'warning' ? 'warning' : 'hint' }, sentence(text));
  });
  if (end < 0) return each;
  const rest = lines.slice(end + 1).join('\n');
  return [
    ...each,
    h('div', { className: 'trouble', role: 'alert' }, h('p', {}, sentence(lines[end])), rest && h('pre', {}, rest)),
  ];
}
