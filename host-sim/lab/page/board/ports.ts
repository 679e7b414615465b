// A serial port of a real board, through Web Serial.

const BAUD = 115_200;
/** USB ids: a Pico that runs Pendulo, and a micro:bit. */
const BOARDS = [
  { usbVendorId: 0x1209, usbProductId: 0x0001 },
  { usbVendorId: 0x0d28, usbProductId: 0x0204 },
];

export interface Port {
  send(bytes: Uint8Array): void;
  close(): void;
}

/** Opens a port, whose bytes go to `receive`. It is undefined if the user chose none. */
export type Opener = (receive: (bytes: Uint8Array) => void, lost: () => void) => Promise<Port | undefined>;

export const hasWebSerial = 'serial' in navigator;
/** The wasm needs this to wait for a port. */
export const canMonitor = 'Suspending' in WebAssembly;

export const openSerial: Opener = async (receive, lost) => {
  const port = await navigator.serial.requestPort({ filters: BOARDS }).catch((cause: unknown) => {
    if (!(cause instanceof DOMException && cause.name === 'NotFoundError')) throw cause;
  });
  if (!port) return undefined;
  await port.open({ baudRate: BAUD, bufferSize: 1 << 16 });
  const writer = port.writable?.getWriter();
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  // After noise or an overrun the port has a new stream, and once it is unplugged it has none.
  const listen = async (): Promise<void> => {
    while ((reader = port.readable?.getReader())) {
      try {
        for (let chunk = await reader.read(); chunk.value; chunk = await reader.read()) receive(chunk.value);
        return;
      } catch {
        continue;
      } finally {
        reader.releaseLock();
      }
    }
  };
  const listening = listen().then(lost, lost);
  const close = async (): Promise<void> => {
    await Promise.allSettled([reader?.cancel(), writer?.close(), listening]);
    writer?.releaseLock();
    await port.close();
  };
  // Once a board is unplugged, each of these fails, and `lost` has already said so.
  return { send: (bytes) => void writer?.write(bytes).catch(lost), close: () => void close().catch(() => undefined) };
};
