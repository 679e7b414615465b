// The `pendulo` command, in a worker of its own, with files in memory.

import { spawn } from './assets.ts';
import type { Files, Order, Report, ScenarioFile } from './protocol.ts';

export interface Outcome {
  succeeded: boolean;
  stdout: string;
  /** The lines of standard error. */
  remarks: string[];
  /** All that are there at the end. */
  files: Files;
}

export interface Listener {
  /** From 0 to 1. */
  progress?(share: number): void;
  remark?(line: string): void;
  /** If it is given, standard output is not kept. */
  stdout?(text: string): void;
  files?(files: Files): void;
  /** If it is given, the command has a serial port, which is the file `port`. */
  sent?(bytes: Uint8Array): void;
}

/** A progress bar comes back to the start of its line. */
const CONTROL = new RegExp(`\r|${String.fromCharCode(27)}\\[\\d*[A-Z]`);
const BAR = /[█░].*?(?:(\d+)%|(\d+)\/(\d+))/;

const MOST_OUTPUT = 200_000;
const TOO_MUCH = 'error: it printed more than a page can show, so it was stopped';

export class Command {
  /** It is undefined if the command was cancelled. */
  readonly outcome: Promise<Outcome | undefined>;
  #worker = spawn();
  #settle: (outcome?: Outcome) => void = () => undefined;

  constructor(command: string[], files: Files, listener: Listener = {}) {
    this.outcome = new Promise((resolve) => (this.#settle = resolve));
    const outcome: Outcome = { succeeded: false, stdout: '', remarks: [], files };
    let unfinished = '';
    const hear = (text: string): void => {
      const lines = (unfinished + text).split('\n');
      const [, percent, done, all] = BAR.exec(lines.at(-1)?.split(CONTROL).at(-1) ?? '') ?? [];
      if (percent ?? done) listener.progress?.(percent ? Number(percent) / 100 : Number(done) / Number(all));
      const plain = lines.map((line) => line.split(CONTROL).at(-1) ?? '');
      unfinished = plain.pop() ?? '';
      for (const line of plain.filter((it) => it.trim() !== '' && !BAR.test(it))) {
        if (listener.remark) listener.remark(line);
        else outcome.remarks.push(line);
      }
    };
    const keep = (written: Files): void => {
      outcome.files = written;
      listener.files?.(written);
    };
    void this.#worker.then((worker) => {
      worker.onmessage = ({ data }: MessageEvent<Report>) => {
        if ('stderr' in data) hear(data.stderr);
        else if ('sent' in data) listener.sent?.(data.sent);
        else if ('files' in data) keep(data.files);
        else if ('succeeded' in data) this.#end({ ...outcome, succeeded: data.succeeded });
        else if (listener.stdout) listener.stdout(data.stdout);
        else if ((outcome.stdout += data.stdout).length > MOST_OUTPUT) this.#end({ ...outcome, remarks: [TOO_MUCH] });
      };
    });
    this.send({ command, files, hasPort: listener.sent !== undefined });
  }

  send(order: Order): void {
    void this.#worker.then((it) => it.postMessage(order));
  }

  cancel(): void {
    this.#end();
  }

  #end(outcome?: Outcome): void {
    void this.#worker.then((it) => it.terminate());
    this.#settle(outcome);
  }
}

/** A scenario's file as a command takes it: its argument, and the file itself. */
export function asInput({ name, text }: ScenarioFile): [string, Files] {
  return [`${name.startsWith('-') ? './' : ''}${name}.toml`, { [`${name}.toml`]: new TextEncoder().encode(text) }];
}

/** The words of a line, as a shell would part them. */
export function words(line: string): string[] {
  const all = line.replaceAll('\\\n', ' ').match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return all.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
