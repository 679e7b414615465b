// Requests to a worker, which is ended if it takes too long.

import { spawn } from './assets.ts';
import type { Answer, Location, Requests } from './protocol.ts';

const PATIENCE_MS = 6000;
const TOO_LONG =
  'this is taking too long, so it was stopped. Try a longer step dt, a shorter duration, or a simpler equation';

/** The wasm's refusal, in its own words. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly place?: Location | null,
  ) {
    super(message);
  }
}

/** A request that a newer one has made pointless. It needs no message. */
export class Superseded extends Error {}

interface Waiting {
  resolve(value: unknown): void;
  reject(cause: Error): void;
}

export class Engine {
  #worker?: Promise<Worker>;
  #waiting: Waiting[] = [];
  #timer = 0;
  #busySince = 0;

  /** How long the oldest open request has had, in ms. */
  get busyFor(): number {
    return this.#waiting.length > 0 ? performance.now() - this.#busySince : 0;
  }

  /** False until the first request, and after a reset. */
  get isAlive(): boolean {
    return this.#worker !== undefined;
  }

  /** The answers come in the order of the requests. */
  ask<K extends keyof Requests>(kind: K, argument: Requests[K][0]): Promise<Requests[K][1]> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ resolve: resolve as Waiting['resolve'], reject }) === 1 && this.#worker) this.#watch();
      (this.#worker ??= this.#start()).then((it) => it.postMessage({ request: { [kind]: argument } }), reject);
    });
  }

  /** Ends the worker and all that ran in it. The next request starts another. */
  reset(cause: Error = new Superseded()): void {
    void this.#worker?.then((it) => it.terminate());
    this.#worker = undefined;
    for (const waiting of this.#waiting.splice(0)) waiting.reject(cause);
    this.#watch();
  }

  #start(): Promise<Worker> {
    const started = spawn().then((worker) => {
      worker.onmessage = ({ data }: MessageEvent<Answer>) => {
        if (this.#worker !== started) return;
        if ('isBroken' in data) return this.reset(new Refusal(data.error));
        const waiting = this.#waiting.shift();
        this.#watch();
        if ('error' in data) waiting?.reject(new Refusal(data.error, data.place));
        else waiting?.resolve(data.value);
      };
      // Loading the wasm on a slow computer is not the request's fault.
      this.#watch();
      return worker;
    });
    return started;
  }

  #watch(): void {
    clearTimeout(this.#timer);
    this.#busySince = performance.now();
    if (this.#waiting.length > 0) this.#timer = window.setTimeout(() => this.reset(new Refusal(TOO_LONG)), PATIENCE_MS);
  }
}
