// A test with a page of its own, whose console must stay empty.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launch, open } from './lab.js';

export const browser = await launch();
after(() => browser.close());

export function inLab(name, options, body) {
  test(name, async () => {
    const lab = await open(browser, options);
    try {
      await body(lab);
    } finally {
      await lab.page.context().close();
      assert.deepEqual(lab.complaints, []);
    }
  });
}
