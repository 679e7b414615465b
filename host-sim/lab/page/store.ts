// The state, who is told when it changes, and how it outlasts a reload.

import * as v from 'valibot';
import type { ScenarioFile } from './engine/protocol.ts';
import { complain } from './notice.ts';
import { File, MOST_IN_FIELD, State } from './schema.ts';

const MOST_KEPT = 50;

/** A browser may refuse all storage. */
type Place = 'localStorage' | 'sessionStorage';

function stored(key: string, place: Place = 'localStorage'): string | null {
  try {
    return window[place].getItem(`pendulo.${key}`);
  } catch {
    return null;
  }
}

/** What is stored under a key, if it has that shape. */
export function recall<T extends v.GenericSchema>(key: string, schema: T, place?: Place): v.InferOutput<T> | undefined {
  const found = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), stored(key, place));
  return found.success ? found.output : undefined;
}

let hasWarned = false;

export function remember(key: string, value: unknown, place: Place = 'localStorage'): void {
  try {
    window[place].setItem(`pendulo.${key}`, JSON.stringify(value));
  } catch {
    if (!hasWarned) complain('this browser will not keep your work through a reload. Use Save or Share');
    hasWarned = true;
  }
}

const fresh = (): State => structuredClone(v.parse(State, { version: 1 }));

/** Each of the browser's tabs has its own, and a new one starts from the latest. Change it only through `update`. */
export const state: State = recall('state', State, 'sessionStorage') ?? recall('state', State) ?? fresh();
/** The latest as this tab left it. */
let written: string | null = null;

const listeners: [(keyof State)[], () => void][] = [];

/** Calls `listener` after any of these `parts` is given a value. */
export function watch(parts: (keyof State)[], listener: () => void): void {
  listeners.push([parts, listener]);
}

export function update(change: Partial<State>): void {
  if (stored('state') !== written) putAside(recall('state', State), state.file);
  Object.assign(state, change);
  remember('state', state, 'sessionStorage');
  remember('state', state);
  written = stored('state');
  for (const [parts, listener] of listeners) if (parts.some((it) => it in change)) listener();
}

export function setField(name: string, text: string): void {
  update({ fields: { ...state.fields, [name]: text.slice(0, MOST_IN_FIELD) } });
}

/** The edited files that others have taken the place of, the newest first. */
export function earlierWork(): ScenarioFile[] {
  return recall('earlier', v.array(File)) ?? [];
}

/** Keeps the file of an `old` state among those, if it is edited and is not the `next`. */
function putAside(old: State | undefined, next: ScenarioFile | undefined): void {
  const file = old?.isEdited && old.file;
  if (!file || file.text === next?.text) return;
  remember('earlier', [file, ...earlierWork().filter((it) => it.text !== file.text)].slice(0, MOST_KEPT));
}

/** As `update`, for a change that brings another file. What belonged to the old one goes. */
export function replace(change: Partial<State> & { file: ScenarioFile }): void {
  putAside(state, change.file);
  const { units, charted, measured, variants, inspected } = fresh();
  // A lesson's name starts with its number, and a tool's does not.
  const fields = Object.fromEntries(Object.entries(state.fields).filter(([name]) => /^\d/.test(name)));
  update({ units, charted, measured, variants, inspected, fields, isEdited: false, atEnd: 'restart', ...change });
}

// Another of the browser's tabs may have taken this one's place as the latest.
addEventListener('pagehide', () => putAside(state, recall('state', State)?.file));
