// The wasm, answering one request after another.

import { PreopenDirectory, WASI } from '@bjorn3/browser_wasi_shim';
import type { Answer } from '../engine/protocol.ts';
import { type Exports, Pipe, asText } from './streams.ts';

export class Server {
  #stdin = new Pipe();
  #stdout = '';
  #stderr = '';
  #exports: Exports;

  constructor(module: WebAssembly.Module) {
    const outputs = [new Pipe(asText((it) => (this.#stdout += it))), new Pipe(asText((it) => (this.#stderr += it)))];
    const system = new WASI([], [], [this.#stdin, ...outputs, new PreopenDirectory('/', new Map())], { debug: false });
    const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: system.wasiImport });
    this.#exports = exports as unknown as Exports;
    system.initialize({ exports: this.#exports });
  }

  answer(request: unknown): Answer {
    this.#stdin.feed(new TextEncoder().encode(JSON.stringify(request)));
    this.#stdout = this.#stderr = '';
    try {
      this.#exports.serve();
    } catch (cause) {
      throw new Error(`the simulation broke down: ${this.#stderr.trim() || String(cause)}`, { cause });
    }
    return JSON.parse(this.#stdout) as Answer;
  }

  /** As `answer`, but a refusal is thrown. */
  value(request: unknown): unknown {
    const answer = this.answer(request);
    if ('error' in answer) throw new Error(answer.error);
    return answer.value;
  }
}
