// Draws every screen into target/screenshots, to be looked at.

import { join } from 'node:path';
import { ROOT, launch, link, named, open, until } from './lab.js';

const SIZES = { wide: [1280, 720], projector: [1920, 1080], phone: [380, 740] };
const SCREENS = {
  play: { file: named('double-pendulum'), shown: ['trail', 'velocity', 'force'] },
  precision: { tab: 'precision', file: named('pendulum') },
  equations: { tab: 'equations' },
  board: { tab: 'board', file: named('swing-up') },
  lessons: { tab: 'lessons', lesson: '05-overflow' },
};
const path = (name) => join(ROOT, 'target/screenshots', `${name}.png`);

const browser = await launch();
for (const [size, [width, height]] of Object.entries(SIZES)) {
  for (const [name, state] of Object.entries(SCREENS)) {
    const lab = await open(browser, { viewport: { width, height }, hash: link({ file: named('pendulum'), ...state }) });
    if (name === 'equations') await lab.choose('maglev');
    await lab.page.waitForTimeout(4000);
    // Only `main` scrolls, so the window is made as tall as that.
    const hidden = await lab.page.locator('main').evaluate((it) => it.scrollHeight - it.clientHeight);
    await lab.page.setViewportSize({ width, height: height + hidden });
    for (const theme of ['light', 'dark']) {
      await lab.page.screenshot({ path: path(`${name}-${size}-${theme}`) });
      await lab.click('Light or dark');
    }
    await lab.page.context().close();
  }
}

const lab = await open(browser, { viewport: { width: 1280, height: 680 } });
await lab.labelled('Velocity').check();
await until(async () => (await lab.time()) > 6);
// It is caught with the bob well on its way.
await until(async () => Number(await lab.text('.energy span')) > 1.2);
await lab.page.screenshot({ path: path('readme') });
await browser.close();
