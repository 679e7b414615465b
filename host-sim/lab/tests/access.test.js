import assert from 'node:assert/strict';
import axe from 'axe-core';
import { link, named, until } from './lab.js';
import { inLab } from './suite.js';

const READY = {
  Play: '.key',
  Precision: '.bits button',
  Equations: '.katex',
  Board: '.matrix .lit',
  Lessons: '.job pre',
};

async function check(lab, where) {
  const { violations } = await lab.page.evaluate(() => window.axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'] }));
  assert.deepEqual(
    violations.flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html.slice(0, 120)}`)),
    [],
    where,
  );
  const spilling = await lab.page.evaluate(() =>
    [...document.querySelectorAll('html, header, main, .card, dialog')]
      .filter((it) => it.scrollWidth > it.clientWidth + 1)
      .map((it) => it.className || it.tagName),
  );
  assert.deepEqual(spilling, [], where);
}

for (const [colorScheme, width] of [
  ['light', 380],
  ['dark', 1280],
]) {
  const options = { colorScheme, viewport: { width, height: 720 }, hash: link({ file: named('servo'), speed: 0.01 }) };
  inLab(`at ${width} px in ${colorScheme}, every tab fits, has its labels and has contrast`, options, async (lab) => {
    await lab.page.evaluate(axe.source);
    assert.equal(await lab.page.locator('html').getAttribute('data-theme'), colorScheme);
    for (const [tab, ready] of Object.entries(READY)) {
      await lab.tab(tab);
      await lab.page.locator(ready).first().waitFor();
      await check(lab, tab);
    }
    await lab.click('Light or dark');
    assert.notEqual(await lab.page.locator('html').getAttribute('data-theme'), colorScheme);
    await lab.page.locator('.chooser').click();
    await check(lab, 'the gallery');
  });
}

inLab('the keyboard alone opens a scenario, changes it, and flips a bit', {}, async (lab) => {
  const { keyboard } = lab.page;
  const tabTo = async (locator) => {
    await locator.waitFor();
    for (let presses = 0; !(await locator.evaluate((it) => it === document.activeElement)); presses++) {
      assert.ok(presses < 80);
      await keyboard.press('Tab');
    }
  };
  await tabTo(lab.page.locator('.chooser'));
  await keyboard.press('Enter');
  await tabTo(lab.page.locator('[data-scenario="spring"]'));
  await keyboard.press('Enter');
  await tabTo(lab.labelled('stiffness slider'));
  const before = Number(await lab.labelled('stiffness').inputValue());
  await keyboard.press('End');
  await until(async () => Number(await lab.labelled('stiffness').inputValue()) > 2 * before);
  await tabTo(lab.page.getByRole('tab', { name: 'Play' }));
  await keyboard.press('ArrowRight');
  await tabTo(lab.button('Bit 27, sign'));
  await keyboard.press('ArrowRight');
  await keyboard.press('Enter');
  await until(async () => /= −?102\d\./.test(await lab.text('.reading')));
  // The editor must not keep the Tab key.
  await tabTo(lab.page.getByRole('tab', { name: 'Precision' }));
  await keyboard.press('ArrowRight');
  await tabTo(lab.page.getByText('How to write equations'));
});
