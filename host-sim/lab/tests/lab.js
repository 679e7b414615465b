// Opens the built page in Chromium from its file, with no network, and runs the desktop program beside it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const PAGE = pathToFileURL(process.env.LAB ?? join(ROOT, 'target/lab.html')).href;
const PENDULO = process.env.PENDULO ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/pendulo');
/** Only a failure waits this long. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

const folder = mkdtempSync(join(tmpdir(), 'pendulo-lab-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const pendulo = (...words) => execFileSync(PENDULO, words, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
export const hashOf = (...words) => JSON.parse(pendulo('run', ...words, '--json')).hash;
export const scenarios = () => pendulo('list').match(/^\S+/gm);
export const read = (name) => readFileSync(join(folder, name));
export const write = (name, content) => writeFileSync(join(folder, name), content);

export function launch(args = []) {
  const places = process.env.PATH.split(delimiter).map((it) => join(it, 'chromium'));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? places.find(existsSync), args });
}

export const link = (state) => `#${gzipSync(JSON.stringify({ version: 1, ...state })).toString('base64url')}`;
export const named = (name, lines = '') => ({ name, text: `scenario = "${name}"\n${lines}` });

/** Tries `check` until it neither throws nor gives something false, and gives what it gave. */
export async function until(check) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(30)) {
    try {
      const found = await check();
      assert.ok(found !== false && found !== null && found !== '', String(check));
      return found;
    } catch (cause) {
      if (Date.now() > end) throw cause;
    }
  }
}

export function near(found, expected, tolerance) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}

export const numberIn = (text) =>
  Number(/-?\d[\d.]*(e-?\d+)?/.exec(text.replaceAll('−', '-').replaceAll(',', ''))?.[0]);

/** For `before`: the page's clock then runs fast, so that each frame takes as many steps as it may. */
export function hurry() {
  const request = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) => request((now) => callback(20 * now));
}

/** `before` runs in the page ahead of its script. Whatever the console says is kept in `complaints`. */
export async function open(browser, { hash = '', before, prepare, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, offline: true, ...options });
  const [page, complaints] = [await context.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('console', (it) => !it.text().includes('willReadFrequently') && complaints.push(it.text()));
  page.on('pageerror', (it) => complaints.push(it.stack));
  page.on('dialog', (it) => complaints.push(`a script showed ${it.message()}`));
  page.on('request', (it) => /^(file|blob|data):/.test(it.url()) || complaints.push(`it asked for ${it.url()}`));
  await prepare?.(page);
  if (before) await page.addInitScript(before);
  await page.goto(PAGE + hash);

  const lab = {
    page,
    complaints,
    button: (name) => page.getByRole('button', { name, exact: true }),
    click: (name) => lab.button(name).click(),
    tab: (name) => page.getByRole('tab', { name, exact: true }).click(),
    labelled: (name) => page.getByLabel(name, { exact: true }),
    text: (selector) => page.locator(selector).first().textContent(),
    shows: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    time: async () => numberIn(await lab.text('.clock')),
    follow: (state) => page.evaluate((it) => (location.hash = it), link(state)),
    async choose(name) {
      await page.locator('.chooser').click();
      await page.locator(`[data-scenario="${name}"]`).click();
    },
    async enter(name, text) {
      await lab.labelled(name).fill(text);
      await lab.labelled(name).press('Enter');
    },
    /** The number beside a name in a list of values. */
    value: async (name, within = page) => numberIn(await within.locator(`dt:text-is("${name}") + dd`).textContent()),
    async download(label) {
      const [download] = await Promise.all([page.waitForEvent('download'), lab.click(label)]);
      return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
    },
    drop: (name, type, content) =>
      page.evaluate(
        ([name, type, bytes]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0))], name, { type }));
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
        },
        [name, type, Buffer.from(content).toString('base64')],
      ),
    /** How many of a canvas's pixels have the colour of a variable, and where their middle is on the page. */
    painted: (selector, variable) =>
      page
        .locator(selector)
        .first()
        .evaluate((canvas, name) => {
          const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
          const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
          const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
          const [box, found] = [canvas.getBoundingClientRect(), { count: 0, x: 0, y: 0 }];
          for (let pixel = 0; pixel < data.length / 4; pixel++) {
            if (wanted.some((level, index) => Math.abs(data[4 * pixel + index] - level) > 12)) continue;
            found.count++;
            found.x += pixel % canvas.width;
            found.y += Math.floor(pixel / canvas.width);
          }
          return { count: found.count, x: box.left + found.x / found.count, y: box.top + found.y / found.count };
        }, variable),
  };
  return lab;
}
