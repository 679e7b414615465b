// One run of the `pendulo` command.

import { ConsoleStdout, Directory, File, Inode, PreopenDirectory, WASI, wasi } from '@bjorn3/browser_wasi_shim';
import type { Files, Report } from '../engine/protocol.ts';
import { type Exports, Pipe, asText } from './streams.ts';

/** The longest that a read of the port waits. */
const PORT_WAIT_MS = 5;

/** JavaScript Promise Integration, by which the wasm waits for the port as it would on a desktop. */
interface Integration {
  Suspending: new (call: (...values: number[]) => unknown) => WebAssembly.ImportValue;
  promising(call: () => number): () => Promise<number>;
}

class Device extends Inode {
  constructor(readonly pipe: Pipe) {
    super();
  }

  path_open(): { ret: number; fd_obj: Pipe } {
    return { ret: 0, fd_obj: this.pipe };
  }

  stat(): wasi.Filestat {
    return new wasi.Filestat(this.ino, wasi.FILETYPE_CHARACTER_DEVICE, 0n);
  }
}

class Root extends PreopenDirectory {
  /** Nothing is a link. The shim says that it cannot tell, which would stop `realpath`. */
  override path_readlink(): { ret: number; data: null } {
    return { ret: wasi.ERRNO_INVAL, data: null };
  }
}

export class Process {
  #stdin = new Pipe();
  #port: Pipe;
  #root: PreopenDirectory;
  #wake: () => void = () => undefined;

  constructor(
    files: Files,
    readonly report: (report: Report) => void,
  ) {
    this.#port = new Pipe((sent) => report({ sent }), wasi.ERRNO_AGAIN);
    const inodes = Object.entries(files).map(([name, bytes]): [string, Inode] => [name, new File(bytes)]);
    this.#root = new Root('/', new Map(inodes));
  }

  type(line: string): void {
    this.#stdin.feed(new TextEncoder().encode(`${line}\n`));
  }

  receive(bytes: Uint8Array): void {
    this.#port.feed(bytes);
    this.#wake();
  }

  async run(module: WebAssembly.Module, command: string[], hasPort: boolean): Promise<void> {
    const stdout = new Pipe(asText((it) => this.report({ stdout: it })));
    // It passes for a terminal, so that progress bars are drawn on it.
    const stderr = new ConsoleStdout(
      asText((it) => {
        // `monitor` writes a file while it runs, and then says so.
        if (hasPort) this.report({ files: contents(this.#root.dir) });
        this.report({ stderr: it });
      }),
    );
    const streams = [this.#stdin, stdout, stderr, this.#root];
    const system = new WASI(['pendulo', ...command], ['TERM=xterm', 'NO_COLOR=1'], streams, { debug: false });
    const imports: WebAssembly.ModuleImports = { ...system.wasiImport };
    const integration = WebAssembly as unknown as Integration;
    if (hasPort) {
      this.#root.dir.contents.set('port', new Device(this.#port));
      imports.fd_read = new integration.Suspending(async (fd = 0, ...rest) => {
        if (system.fds[fd] === this.#port && this.#port.isEmpty) await this.#silence();
        return system.wasiImport.fd_read?.(fd, ...rest);
      });
    }
    let succeeded = false;
    try {
      const exports = new WebAssembly.Instance(module, { wasi_snapshot_preview1: imports })
        .exports as unknown as Exports;
      system.initialize({ exports });
      succeeded = Boolean(await (hasPort ? integration.promising(exports.command) : exports.command)());
    } catch (cause) {
      this.report({ stderr: `\nerror: the command broke down: ${String(cause)}\n` });
    }
    this.report({ files: contents(this.#root.dir) });
    this.report({ succeeded });
  }

  #silence(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, PORT_WAIT_MS);
    });
  }
}

/** Every file below a folder, by its path. */
function contents(folder: Directory, prefix = ''): Files {
  const entries = [...folder.contents].flatMap(([name, inode]) => {
    if (inode instanceof Directory) return Object.entries(contents(inode, `${prefix}${name}/`));
    return inode instanceof File ? [[prefix + name, inode.data.slice()] as const] : [];
  });
  return Object.fromEntries(entries);
}
