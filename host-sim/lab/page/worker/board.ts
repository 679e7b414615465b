// The virtual Pico, with a rig's plant on its pins.

import { Board } from '../../../../firmware/emulator/src/board.js';
import type { Command, Event } from '../../../../firmware/emulator/src/protocol.js';
import { flashFromUf2 } from '../../../../firmware/emulator/src/uf2.js';
import type { BoardFrame, Requests } from '../engine/protocol.ts';
import type { Server } from './server.ts';

const MILLISECOND = 1e6;
/** A frame's share of real time. A slow computer's board falls behind the clock. */
const MOST_WORK_MS = 40;
/** The page shows no log, so the probe is given the start of RAM, where it finds none. */
const NO_LOG = 0x20000000;

type Signal = Exclude<Command, { run: unknown }>;

export class VirtualBoard {
  readonly rig: Requests['boot'][1];
  #board: Board;
  #frame: BoardFrame = { time: 0, rows: [], pulse: null, isLit: false, serial: [], plant: null };
  #outputs: Event[] = [];
  /** In ms. */
  #now = 0;
  #owed = 0;
  #hasUsb = false;

  constructor(
    readonly server: Server,
    { image, file }: Requests['boot'][0],
  ) {
    this.rig = file && (server.value({ wire: file }) as Requests['boot'][1]);
    this.#board = new Board(flashFromUf2(Buffer.from(image)), NO_LOG, 0, (event) => this.#take(event));
  }

  run({ seconds, isPressed, kick, serial, hasUsb }: Requests['run'][0]): BoardFrame {
    const [board, start] = [this.#board, performance.now()];
    if (hasUsb && !this.#hasUsb) board.obey({ usb: { reading: true } });
    this.#hasUsb ||= hasUsb;
    board.obey({ button: { pressed: isPressed } });
    if (serial.length > 0) board.obey({ serial: { port: 'usb', bytes: serial } });
    if (kick !== 0) this.#plant({ kick });
    this.#frame.serial = [];
    for (this.#owed += seconds * 1000; this.#owed >= 1; this.#owed--) {
      if (performance.now() - start > MOST_WORK_MS) continue;
      const signals = this.#plant({ tick: { outputs: this.#outputs.splice(0), now: this.#now * MILLISECOND } });
      for (const signal of (signals ?? []) as Signal[]) board.obey(signal);
      board.runUntil(++this.#now * MILLISECOND);
    }
    return { ...this.#frame, time: this.#now / 1000, plant: this.#plant('draw') as BoardFrame['plant'] };
  }

  #plant(action: unknown): unknown {
    return this.rig && this.server.value({ board: action });
  }

  #take(event: Event): void {
    const frame = this.#frame;
    if ('pulse' in event || 'bridge' in event) this.#outputs.push(event);
    if ('pulse' in event && event.pulse.index === 0) frame.pulse = event.pulse.width / 1000;
    else if ('frame' in event) frame.rows = event.frame.rows;
    else if ('led' in event) frame.isLit = event.led.lit;
    else if ('serial' in event && event.serial.port === 'usb') frame.serial.push(...event.serial.bytes);
  }
}
