import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, hurry, link, near, until } from './lab.js';
import { inLab } from './suite.js';

const FOLDER = join(ROOT, 'docs/lessons');

inLab(
  'each lesson works out the table of its page, and its runs can be watched',
  { hash: link({ tab: 'lessons', speed: 4 }), before: hurry },
  async (lab) => {
    const pages = readdirSync(FOLDER).filter((it) => /^\d.*md$/.test(it));
    assert.equal(pages.length, 11);
    for (const [index, name] of pages.entries()) {
      const table = /```text\n(.*?)```/s.exec(readFileSync(join(FOLDER, name), 'utf8'))[1];
      await lab.tab('Lessons');
      await lab.page.locator('nav button').nth(index).click();
      await until(async () => assert.equal(await lab.text('.job pre'), table));
      await until(() => lab.page.locator('.job img').evaluate((it) => it.naturalWidth > 0));
      await lab.click('Watch it');
      const rows = table.split('\n').filter((line) => /^ +(f32|f64|fixed|q\d)/.test(line));
      await until(async () => assert.equal(await lab.page.locator('.lane').count(), rows.length, name));
      if (name.startsWith('05'))
        await until(async () => near(await lab.value('Worst error', lab.page.locator('.lane').nth(1)), 512, 5));
    }
  },
);

inLab(
  "a command can be changed, and the teacher's plan fills 90 minutes",
  { hash: link({ tab: 'lessons', lesson: '01-euler' }) },
  async (lab) => {
    const command = await lab.labelled('The command').inputValue();
    await lab.enter('The command', command.replace(/--dt \S+/, '--dt 2'));
    // Two steps of 2 s each treble y.
    await lab.shows(new RegExp(`f64 +${(Math.exp(4) - 9).toFixed(1)}`));
    await lab.enter('The command', 'pendulo compare growht');
    await lab.shows('did you mean ‘growth’');
    await lab.click('Reset');
    await lab.shows('f64 0.025 2.62');

    await lab.click('For the teacher');
    const minutes = await lab.page.locator('table:has-text("From minute") td:nth-child(2)').allTextContents();
    assert.equal(
      minutes.slice(0, -1).reduce((sum, it) => sum + Number(it), 0),
      90,
    );
    assert.equal(await lab.page.locator('article h3').count(), 11);
    await lab.page.getByRole('link', { name: 'Lesson 5' }).first().click();
    await lab.shows('A stone falls from 80 m');
  },
);
