// All that a link holds and a reload keeps. It comes from outside, so every part of it has bounds.

import * as v from 'valibot';

export const MOST_RUNS = 16;
export const MOST_TEXT = 1 << 20;
export const MOST_IN_FIELD = 2000;
/** As shares of the usual speed. */
export const SPEEDS = [0.01, 0.1, 0.25, 0.5, 1, 2, 4];

const word = v.pipe(v.string(), v.maxLength(MOST_IN_FIELD));
const byName = <T extends v.GenericSchema>(value: T) => v.pipe(v.record(word, value), v.maxEntries(200));

export const File = v.object({
  name: v.pipe(v.string(), v.regex(/^[^/\\\p{C}]{1,100}$/u)),
  text: v.pipe(v.string(), v.maxLength(MOST_TEXT)),
});

export const State = v.object({
  version: v.literal(1),
  tab: v.optional(v.picklist(['play', 'precision', 'equations', 'board', 'lessons']), 'play'),
  /** With none, the page opens the pendulum. */
  file: v.optional(File),
  /** Whether that differs from what was opened, and so would be missed. */
  isEdited: v.optional(v.boolean(), false),
  /** The unit that each key is shown in. */
  units: v.optional(byName(word), {}),
  speed: v.optional(v.picklist(SPEEDS), 1),
  atEnd: v.optional(v.picklist(['carry_on', 'restart', 'pause']), 'carry_on'),
  shown: v.optional(v.array(v.picklist(['trail', 'velocity', 'force'])), ['trail']),
  /** The column that is charted against time, and the two against each other. Blank is the usual one. */
  charted: v.optional(v.object({ time: word, x: word, y: word }), { time: '', x: '', y: '' }),
  variants: v.optional(v.pipe(v.array(byName(word)), v.minLength(1), v.maxLength(MOST_RUNS)), [
    { numeric: 'f32' },
    { numeric: 'fixed' },
    { numeric: 'fixed', method: 'euler' },
    { numeric: 'q12.16' },
  ]),
  /** The column whose error is measured, and the run whose bits are shown. */
  measured: v.optional(word, ''),
  inspected: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0)), 3),
  tool: v.optional(v.picklist(['result', 'bode', 'tune', 'fit', 'picture']), 'result'),
  /** What has been typed or chosen in the tools' and the lessons' fields. */
  fields: v.optional(byName(word), {}),
  lesson: v.optional(word, ''),
});
export type State = v.InferOutput<typeof State>;
export type Tab = State['tab'];
