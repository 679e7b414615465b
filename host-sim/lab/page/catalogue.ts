// The scenarios that are built in, as the gallery arranges them.

import groups from './gallery.json' with { type: 'json' };

export interface Entry {
  name: string;
  title: string;
  /** Rows of LaTeX, for its default choices. An equation file is typeset from its own text. */
  maths?: string[];
  symbols?: Record<string, string>;
}

export const GROUPS = groups as unknown as { title: string; scenarios: Entry[] }[];

export function catalogued(name: string | null): Entry | undefined {
  return GROUPS.flatMap((it) => it.scenarios).find((it) => it.name === name);
}
