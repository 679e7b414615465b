// The wasm's streams.

import { ConsoleStdout, wasi } from '@bjorn3/browser_wasi_shim';

/** Bytes both ways, which are not a terminal. Reading never waits. */
export class Pipe extends ConsoleStdout {
  #unread = new Uint8Array();

  /** `whenEmpty` is what a read then returns: an error number, or zero for the end of the file. */
  constructor(
    write: (bytes: Uint8Array) => void = () => undefined,
    readonly whenEmpty = 0,
  ) {
    super(write);
  }

  get isEmpty(): boolean {
    return this.#unread.length === 0;
  }

  feed(bytes: Uint8Array): void {
    this.#unread = Buffer.concat([this.#unread, bytes]);
  }

  override fd_read(size: number): { ret: number; data: Uint8Array } {
    const [ret, data] = [this.isEmpty ? this.whenEmpty : 0, this.#unread.subarray(0, size)];
    this.#unread = this.#unread.subarray(size);
    return { ret, data };
  }

  override fd_fdstat_get(): { ret: number; fdstat: wasi.Fdstat } {
    return { ret: 0, fdstat: new wasi.Fdstat(wasi.FILETYPE_SOCKET_STREAM, 0) };
  }
}

/** A write may end in the middle of a letter. */
export function asText(take: (text: string) => void): (bytes: Uint8Array) => void {
  const decoder = new TextDecoder();
  return (bytes) => take(decoder.decode(bytes, { stream: true }));
}

export interface Exports {
  memory: WebAssembly.Memory;
  serve(): number;
  command(): number;
}
