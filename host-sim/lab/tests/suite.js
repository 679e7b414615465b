// A test with a page of its own, whose console must stay empty.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { ROOT, launch, open } from './lab.js';

export const browser = await launch();
after(() => browser.close());

/** With no graphics card, drawing every frame would take most of the tests' time. */
function fewFrames() {
  const request = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) => setTimeout(() => request(callback), 60);
  // The editor cancels its requests, and a timer's number would name some other frame's.
  window.cancelAnimationFrame = (timer) => clearTimeout(timer);
}

export function inLab(name, options, body) {
  test(name, async () => {
    const lab = await open(browser, { before: fewFrames, ...options });
    try {
      await body(lab);
    } catch (cause) {
      await lab.page.screenshot({ path: join(ROOT, 'target/screenshots/failed', `${name.replace(/\W+/g, '-')}.png`) });
      throw cause;
    } finally {
      await lab.page.context().close();
      assert.deepEqual(lab.complaints, []);
    }
  });
}
