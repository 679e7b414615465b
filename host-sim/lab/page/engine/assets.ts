// What the build has packed into the page: each is gzip, in base64.

function unpacked(id: string, type = ''): Promise<Response> {
  const packed = fetch(`data:;base64,${document.getElementById(id)?.textContent ?? ''}`);
  const headers = { 'content-type': type };
  return packed.then((it) => new Response(it.body?.pipeThrough(new DecompressionStream('gzip')), { headers }));
}

const module = WebAssembly.compileStreaming(unpacked('wasm', 'application/wasm'));
const script = unpacked('worker', 'text/javascript').then(async (it) => URL.createObjectURL(await it.blob()));

/** One that has been given the wasm. All that computes runs in these, so that the page never waits. */
export async function spawn(): Promise<Worker> {
  const worker = new Worker(await script);
  worker.postMessage({ module: await module });
  return worker;
}

export type BoardName = 'pico' | 'pico2';

/** A board's firmware as a UF2 file, with no scenario in it. */
export async function readyImage(board: BoardName): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await unpacked(board)).arrayBuffer());
}

export async function licences(): Promise<string> {
  return (await unpacked('licences')).text();
}
