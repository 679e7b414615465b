// A worker's start. It is given the wasm, and then either requests or one command.

import type { Answer, Order, Report, Requests } from '../engine/protocol.ts';
import { VirtualBoard } from './board.ts';
import { Process } from './process.ts';
import { Server } from './server.ts';

let module: WebAssembly.Module;
let server: Server | undefined;
let board: VirtualBoard | undefined;
let process: Process | undefined;

function answer(request: Record<string, unknown>): Answer {
  try {
    server ??= new Server(module);
    if ('boot' in request) {
      board = new VirtualBoard(server, request.boot as Requests['boot'][0]);
      return { value: board.rig };
    }
    if ('run' in request) return { value: board?.run(request.run as Requests['run'][0]) };
    return server.answer(request);
  } catch (cause) {
    return { error: cause instanceof Error ? cause.message : String(cause), isBroken: true };
  }
}

onmessage = ({ data }: MessageEvent<Order>): void => {
  if ('module' in data) module = data.module;
  else if ('request' in data) postMessage(answer(data.request));
  else if ('typed' in data) process?.type(data.typed);
  else if ('received' in data) process?.receive(data.received);
  else {
    process = new Process(data.files, (report: Report) => postMessage(report));
    void process.run(module, data.command, data.hasPort);
  }
};
