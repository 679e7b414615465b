// The run of the present file. Play and Equations both show it.

import { button, div, fill, h, say } from '../dom.ts';
import { Stage } from '../draw/stage.ts';
import { Engine, Refusal, Superseded } from '../engine/engine.ts';
import type { Description, Frame, Place, PlayAction, ScenarioFile } from '../engine/protocol.ts';
import { sentence } from '../format.ts';
import { complain, tell } from '../notice.ts';
import { state, update, watch } from '../store.ts';
import { EnergyBars } from './energy.ts';
import { History } from './history.ts';
import { type Controls, listenForDrags } from './input.ts';
import { Transport, pushButtons } from './transport.ts';

/** A newer file need not wait for an older one that has had this long, in ms. */
const SLOW_MS = 400;
/** A run that has ended is shown for this long before it starts again. */
const REST_MS = 1200;

/** What became of a file or a change. `isNew` is false if only a key's value differs. */
export type News = { description: Description; isNew: boolean } | { refusal: Refusal };

export class Player implements Controls {
  readonly stage = new Stage('The scenario in motion. The arrow keys push it, and space pauses it');
  readonly history = new History();
  readonly energy = new EnergyBars();
  readonly transport = new Transport(this, pushButtons(this));
  #trouble = h('div', { className: 'trouble banner', role: 'alert', hidden: true });
  #warning = h('p', { className: 'warning', hidden: true });
  readonly element = h(
    'section',
    { className: 'card player', ariaLabel: 'The run' },
    div('frame', this.stage.canvas, this.#trouble, this.#warning),
    this.transport.element,
  );

  description?: Description;
  frame?: Frame;
  /** Of the last whole run of this file. */
  hash?: string;
  /** Every change so far is then in the file. */
  settled = Promise.resolve();
  #listeners: ((news: News) => void)[] = [];
  #engine = new Engine();
  /** The file that was last opened or refused. */
  #file?: ScenarioFile;
  #isRunning = false;
  #isDrawn = true;
  #asked = 0;
  /** Real seconds that no request has covered yet. */
  #elapsed = 0;
  #endedAt?: number;
  /** Of the last change that was refused. */
  #complaint?: HTMLElement;
  /** Only the latest of each matters, so they wait here for a request in flight. */
  #hold?: PlayAction;
  #changes = new Map<string, string[]>();

  constructor() {
    this.stage.canvas.tabIndex = 0;
    listenForDrags(
      this.stage,
      (mass, place) => (this.#hold = { hold: { mass, place } }),
      (mass) => {
        if (this.#hold) this.#act(this.#hold);
        this.#hold = undefined;
        this.#act({ release: mass });
      },
    );
    watch(['shown'], () => (this.#isDrawn = false));
    watch(['atEnd'], () => this.frame?.hash && (this.transport.isPaused = false));
  }

  listen(listener: (news: News) => void): void {
    this.#listeners.push(listener);
  }

  toggle(): void {
    if (this.frame?.failure) return this.restart();
    this.transport.isPaused = !this.transport.isPaused;
    if (this.frame?.hash && state.atEnd === 'pause') this.restart();
  }

  step(): void {
    this.transport.isPaused = true;
    if (this.frame?.hash) this.#act('carry_on');
    this.#act('step');
  }

  restart(): void {
    if (!this.#isRunning) this.#file = undefined;
    else this.#act('restart');
    this.transport.isPaused = false;
  }

  push(direction: Place): void {
    this.#act({ kick: direction });
  }

  /** Each of the `texts` is tried in turn. */
  change(key: string, ...texts: string[]): void {
    this.#changes.set(key, texts);
    this.settled = this.settled.then(() => this.#change(key));
  }

  /** Call it for each of the screen's frames, with the real seconds since the last. */
  tick(now: number, seconds: number): void {
    if (state.file && state.file !== this.#file) void this.#open(state.file);
    if (!this.#isDrawn) this.#draw();
    this.#elapsed = this.transport.isPaused ? 0 : Math.min(this.#elapsed + seconds, 0.1);
    if (this.#asked > 0 || !this.#isRunning || !this.description) return;

    if (this.#hold) this.#act(this.#hold);
    this.#hold = undefined;
    if (this.transport.isPaused) return;
    this.#endedAt = this.frame?.hash ? (this.#endedAt ?? now) : undefined;
    if (this.#endedAt !== undefined && state.atEnd === 'carry_on') this.#act('carry_on');
    else if (this.#endedAt !== undefined && state.atEnd === 'pause') this.transport.isPaused = true;
    else if (this.#endedAt !== undefined && now - this.#endedAt > REST_MS) this.#act('restart');
    this.#act({ advance: this.#elapsed * state.speed * this.description.speed });
    this.#elapsed = 0;
  }

  async #counted<T>(request: Promise<T>): Promise<T> {
    this.#asked++;
    return request.finally(() => this.#asked--);
  }

  async #open(file: ScenarioFile): Promise<void> {
    [this.#file, this.#isRunning, this.hash] = [file, false, undefined];
    this.#changes.clear();
    if (this.#engine.busyFor > SLOW_MS) this.#engine.reset();
    try {
      const description = await this.#counted(this.#engine.ask('open', file));
      if (file !== this.#file) return;
      [this.#isRunning, this.frame, this.transport.isPaused] = [true, undefined, false];
      this.#forget();
      this.#describe(description, true);
    } catch (cause) {
      if (file === this.#file) this.#fail(cause);
    }
  }

  async #change(key: string): Promise<void> {
    const [before, [text, ...others] = []] = [this.#file, this.#changes.get(key)];
    this.#changes.delete(key);
    if (text === undefined || !this.#isRunning || before !== state.file) return;
    try {
      const description = await this.#counted(this.#engine.ask('change', { key, text }));
      if (state.file !== before) return;
      this.#file = description.file;
      update({ file: description.file, isEdited: true });
      if (this.frame?.failure) this.transport.isPaused = false;
      this.#describe(description, false);
    } catch (cause) {
      if (state.file !== before) return;
      if (!this.#engine.isAlive) return this.#fail(cause);
      if (others.length > 0) return void (this.#changes.has(key) || this.change(key, ...others));
      this.#complaint = complain(cause);
      if (this.description) this.#tell({ description: this.description, isNew: false });
    }
  }

  #describe(description: Description, isNew: boolean): void {
    [this.description, this.hash] = [description, undefined];
    this.#complaint?.remove();
    this.history.describe(description);
    this.#tell({ description, isNew });
    this.#act({ advance: 0 });
  }

  #tell(news: News): void {
    for (const listener of this.#listeners) listener(news);
  }

  #forget(): void {
    this.stage.reset();
    this.energy.reset();
    this.history.clear();
  }

  #act(action: PlayAction): void {
    if (!this.#isRunning) return;
    const take = (frame: Frame): void => {
      if (!this.#isRunning) return;
      if (action === 'restart' && (this.frame?.failure || !this.frame?.hash)) this.#forget();
      if (frame.time < (this.frame?.time ?? 0) || this.stage.held !== undefined) this.stage.clearTrail();
      this.stage.extendTrail(frame.trail);
      this.history.add(frame.samples);
      [this.frame, this.#isDrawn] = [frame, false];
      this.hash = frame.hash ?? this.hash;
      if (frame.failure) this.transport.isPaused = true;
    };
    const refused = (cause: unknown): void => {
      if (!this.#engine.isAlive) this.#fail(cause);
      else if (!(cause instanceof Superseded)) tell(sentence(cause));
    };
    this.#counted(this.#engine.ask('play', action)).then(take, refused);
  }

  #fail(cause: unknown): void {
    if (cause instanceof Superseded) return;
    [this.#isRunning, this.frame, this.hash] = [false, undefined, undefined];
    const mend = button('Open the editor', () => update({ tab: 'equations' }), undefined, 'only-play');
    fill(this.#trouble, h('p', {}, sentence(cause)), mend).hidden = false;
    this.#tell({ refusal: cause instanceof Refusal ? cause : new Refusal(sentence(cause)) });
  }

  #draw(): void {
    const { frame, description } = this;
    this.#isDrawn = true;
    if (!frame || !description || !this.#isRunning) return;
    this.stage.show({ scene: frame.scene, motions: frame.motions, shown: state.shown });
    this.history.draw(this.transport.isPaused);
    this.element.classList.toggle('graph', frame.scene.isGraph);
    this.energy.show(frame.energies, frame.row[description.columns.findIndex((it) => it.name === 'energy')]);
    this.transport.showTime(frame.time, description.speed, frame.isBehind);
    this.#trouble.hidden = !frame.failure;
    if (frame.failure) fill(this.#trouble, h('p', {}, sentence(frame.failure)));
    this.#warning.hidden = frame.warnings.length === 0 || Boolean(frame.failure);
    say(this.#warning, frame.warnings.map(sentence).join(' '));
  }
}
