// The state, who is told when it changes, and how it outlasts a reload.

import * as v from 'valibot';
import type { ScenarioFile } from './engine/protocol.ts';
import { complain } from './notice.ts';
import { File, State } from './schema.ts';

const MOST_KEPT = 12;

/** What is stored under a key, if the browser allows storage and it has that shape. */
export function recall<T extends v.GenericSchema>(key: string, schema: T): v.InferOutput<T> | undefined {
  try {
    return v.parse(schema, JSON.parse(localStorage.getItem(`pendulo.${key}`) ?? ''));
  } catch {
    return undefined;
  }
}

let hasWarned = false;

export function remember(key: string, value: unknown): void {
  try {
    localStorage.setItem(`pendulo.${key}`, JSON.stringify(value));
  } catch {
    if (!hasWarned) complain('this browser will not keep your work through a reload. Use Save or Share');
    hasWarned = true;
  }
}

export const fresh = (): State => structuredClone(v.parse(State, { version: 1 }));

/** Change it only through `update` and `replace`. */
export const state: State = recall('state', State) ?? fresh();

const listeners: [(keyof State)[], () => void][] = [];

/** Calls `listener` after any of these `parts` is given a value. */
export function watch(parts: (keyof State)[], listener: () => void): void {
  listeners.push([parts, listener]);
}

export function update(change: Partial<State>): void {
  Object.assign(state, change);
  remember('state', state);
  for (const [parts, listener] of listeners) if (parts.some((it) => it in change)) listener();
}

export function setField(name: string, text: string): void {
  update({ fields: { ...state.fields, [name]: text } });
}

/** The edited files that others have taken the place of, the newest first. */
export function earlierWork(): ScenarioFile[] {
  return recall('earlier', v.array(File)) ?? [];
}

/** As `update`, for a change that brings another file. An edited one is kept among the earlier work. */
export function replace(change: Partial<State> & { file: ScenarioFile }): void {
  const { file, isEdited } = state;
  if (file && isEdited && file.text !== change.file.text) {
    remember('earlier', [file, ...earlierWork().filter((it) => it.text !== file.text)].slice(0, MOST_KEPT));
  }
  const { units, charted, measured } = fresh();
  update({ units, charted, measured, isEdited: false, atEnd: 'restart', ...change });
}
