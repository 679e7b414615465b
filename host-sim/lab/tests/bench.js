// The lab's speed and memory: `npm run bench`, or with `-- MINUTES` for another length of the last part.

import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, link, named, open, pendulo, scenarios, until } from './lab.js';

const MINUTES = Number(process.argv[2] ?? 10);
/** Of each scenario, in ms. By then its charts are full. */
const WATCHED = 8500;

/** In the page: times its script between one frame and the next, and notes each worker's answers. */
function instrument() {
  const log = (window.log = { frames: [], waits: [], spent: 0, simulated: 0, movedAt: 0 });
  const timed = (callback) => (event) => {
    const start = performance.now();
    callback(event);
    // What a callback has put off until its end counts too.
    queueMicrotask(() =>
      queueMicrotask(() => queueMicrotask(() => queueMicrotask(() => (log.spent += performance.now() - start)))),
    );
  };
  const request = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) => request(timed(callback));
  const close = () => {
    if (log.frames.length < 1000) log.frames.push(log.spent);
    log.spent = 0;
    if (!log.movedAt && /[1-9]/.test(document.querySelector('.clock')?.textContent ?? ''))
      log.movedAt = performance.now();
    request(close);
  };
  request(close);
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    log.askedAt = performance.now();
    postMessage.call(this, message);
  };
  const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, 'onmessage');
  Object.defineProperty(Worker.prototype, 'onmessage', {
    set(listener) {
      const counted = (event) => {
        const { time, hash } = event.data.value ?? {};
        // The rest at the end of a run is not counted.
        if (time !== undefined) log.waits.push(performance.now() - log.askedAt);
        if (time >= log.time && !hash)
          [log.simulated, log.real] = [log.simulated + time - log.time, log.real + performance.now() - log.at];
        if (time !== undefined) [log.time, log.at] = [time, performance.now()];
        listener(event);
      };
      set.call(this, timed(counted));
    },
  });
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

async function opening() {
  const times = [];
  for (let tries = 0; tries < 5; tries++) {
    const browser = await launch();
    const { page } = await open(browser, { before: instrument });
    times.push(await until(async () => (await page.evaluate(() => window.log.movedAt)) || null));
    await browser.close();
  }
  console.log(`Moving after ${times.map((it) => (it / 1000).toFixed(2)).join(', ')} s, each in a new browser`);
}

async function frames(browser) {
  const lab = await open(browser, { before: instrument });
  console.log(
    '\nscenario, pace, frames/s, script in a frame (ms: median, 99 %, most), median wait for the worker (ms)',
  );
  for (const name of scenarios()) {
    await lab.follow({ file: { name, text: pendulo('list', name) }, atEnd: 'restart' });
    await sleep(500);
    await lab.page.evaluate(() => Object.assign(window.log, { frames: [], waits: [], simulated: 0, real: 0 }));
    await sleep(WATCHED);
    const { frames: spent, waits, simulated, real } = await lab.page.evaluate(() => window.log);
    const usual = Number(/at (.*)×/.exec((await lab.text('.clock')).replace('−', '-'))?.[1] ?? 1);
    const figures = [
      (1000 * simulated) / real / usual,
      (1000 * spent.length) / WATCHED,
      ...[0.5, 0.99, 1].map((it) => quantile(spent, it)),
      quantile(waits, 0.5),
    ];
    console.log(
      name.padEnd(15),
      figures.map((it) => it.toFixed(2).padStart(7)).join(' '),
      usual === 1 ? '' : ` of ${usual}× real time`,
    );
  }
  await lab.page.context().close();
}

/** In the worker: keeps each memory that the wasm reads its clock with. */
function memoryOfWasm() {
  return new Promise((resolve) => {
    const { get } = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, 'buffer');
    Object.defineProperty(WebAssembly.Memory.prototype, 'buffer', {
      configurable: true,
      get() {
        Object.defineProperty(WebAssembly.Memory.prototype, 'buffer', { configurable: true, get });
        resolve(get.call(this).byteLength);
        return get.call(this);
      },
    });
  });
}

async function memory(browser) {
  const file = named('double-pendulum', 'numeric = "fixed"');
  const { page } = await open(browser, {
    hash: link({ file, shown: ['trail', 'velocity', 'force'], atEnd: 'carry_on' }),
  });
  const [tab, all] = [await page.context().newCDPSession(page), await browser.newBrowserCDPSession()];
  console.log('\nminute  heap (MB)  wasm (MB)  nodes  whole tab (MB)');
  for (let minute = 1; minute <= MINUTES; minute++) {
    await sleep(60_000);
    await tab.send('HeapProfiler.collectGarbage');
    const [{ usedSize }, { nodes }] = [await tab.send('Runtime.getHeapUsage'), await tab.send('Memory.getDOMCounters')];
    const wasm = Math.max(...(await Promise.all(page.workers().map((it) => it.evaluate(memoryOfWasm)))));
    const renderers = (await all.send('SystemInfo.getProcessInfo')).processInfo.filter((it) => it.type === 'renderer');
    const resident = Math.max(
      ...renderers.map(({ id }) => 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', id]))),
    );
    console.log(
      [minute, (usedSize / 1e6).toFixed(2), (wasm / 1e6).toFixed(2), nodes, (resident / 1e6).toFixed(0)]
        .map((it) => String(it).padStart(8))
        .join(' '),
    );
  }
}

await opening();
const browser = await launch();
await frames(browser);
await memory(browser);
await browser.close();
