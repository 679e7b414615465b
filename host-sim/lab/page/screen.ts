// What each tab is.

import type { Controls } from './play/input.ts';

export interface Screen {
  readonly element: HTMLElement;
  /** What the keyboard and a gamepad work. */
  readonly controls?: Controls;
  /** Called when it comes into view, and when it goes. */
  enter?(): void;
  leave?(): void;
  /** Called for each of the display's frames while it is in view, with the real seconds since the last. */
  tick?(now: number, seconds: number): void;
}
