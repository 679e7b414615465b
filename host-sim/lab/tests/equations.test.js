import assert from 'node:assert/strict';
import { hashOf, link, named, near, numberIn, pendulo, until, write } from './lab.js';
import { inLab } from './suite.js';

const editing = (file, more) => link({ tab: 'equations', file, ...more });
const plant = (equations, top = '') =>
  `${top}\n[parameters]\nk = 4\nc = 0.5\n[plant]\nequations = "${equations}"\nstart = { x = 1 }\n`;
const type = (lab, text) => lab.labelled('The file').fill(text);

inLab('the result and the maths follow the text, and a mistake is marked in its place', {}, async (lab) => {
  await lab.tab('Equations');
  await lab.click('Write your own equations');
  await until(async () => (await lab.text('.equations annotation')).includes('\\ddot{\\theta }'));
  await type(lab, plant("x'' = -k * sin(xx) - c * x'"));
  await lab.shows('Line 6: nothing defines ‘xx’');
  assert.equal(await lab.text('.cm-lintRange-error'), 'xx');
  const text = plant("x'' = -k / 2 * x - c * x'", 'duration = 0.5');
  await type(lab, text);
  await lab.shows('No mistakes.');
  assert.equal(await lab.page.locator('.cm-lintRange-error').count(), 0);
  assert.ok((await lab.text('.equations annotation')).includes('-\\frac{k}{2}'));
  write('typed.toml', text);
  await lab.tab('Play');
  await lab.shows(`the hash ${hashOf('typed.toml')}`);
});

inLab(
  'a runaway or monstrous equation gets a message, and the page goes on',
  { hash: editing({ name: 'a', text: plant("x' = k * x^2 + c") }) },
  async (lab) => {
    await lab.shows('The run diverged at t = 0.2');
    await type(lab, plant(`x' = k * c * ${'('.repeat(199)}x${')'.repeat(199)}`));
    await until(async () => (await lab.text('.equations annotation')).includes('k\\,c\\,x'));
    await type(lab, plant(`x' = ${'sin('.repeat(5000)}x${')'.repeat(5000)}`));
    await lab.shows('over the limit of 200 levels');
    // To find its ranges, `fixed` first takes all of its 10 billion substeps in f64.
    await type(
      lab,
      `${plant("x' = u - k * x", 'dt = 1\nsubstep = 1e-4\nduration = 1e6')}[controller]\nequations = "u = c - x"`,
    );
    await lab.shows('This is taking too long');
    await type(lab, plant("x'' = -k * x - c * x'"));
    await lab.shows('No mistakes.');
    await lab.click('Restart');
    await until(async () => (await lab.time()) > 0.3);
  },
);

inLab(
  "the frequency response and the gains are the desktop's",
  { hash: editing(named('motor-servo')) },
  async (lab) => {
    write('motor-servo.toml', named('motor-servo').text);
    await lab.tab('Frequency response');
    await lab.click('Plot the response');
    assert.equal(await lab.text('.job pre'), pendulo('bode', 'motor-servo.toml'));
    await until(() => lab.page.locator('.job img').evaluate((it) => it.naturalWidth > 500));

    await lab.tab('Tune');
    await lab.enter('Options', '--settling-time 0.9');
    await lab.click('Tune');
    assert.equal(
      await lab.text('.job pre'),
      pendulo('tune', 'motor-servo.toml', '--settling-time', '0.9', '--save', 'tuned.toml'),
    );
    await lab.click('Use these gains');
    await lab.tab('Play');
    await lab.labelled('Speed').selectOption('4');
    await lab.shows(`the hash ${hashOf('tuned.toml')}`);
  },
);

inLab(
  'a long search shows its progress, and can be cancelled',
  { hash: link({ tab: 'equations', tool: 'tune' }) },
  async (lab) => {
    await lab.choose('heater');
    await lab.labelled('kp').check();
    await lab.labelled('ki').check();
    await lab.enter('Options', '--vary block=0..20 --starts 4');
    await lab.click('Tune');
    await until(() => lab.page.locator('progress').evaluate((it) => it.position > 0 && it.position < 1));
    const workers = lab.page.workers().length;
    await lab.click('Cancel');
    await lab.shows('Cancelled.');
    await until(() => lab.page.workers().length === workers - 1);
  },
);

/** The closed form of x'' = −7 x − 0.3 x', from rest at 1. */
function ringing() {
  const frequency = Math.sqrt(7 - 0.15 ** 2);
  const x = (t) => Math.exp(-0.15 * t) * (Math.cos(frequency * t) + (0.15 / frequency) * Math.sin(frequency * t));
  return `t,x\n${Array.from({ length: 400 }, (_, it) => `${it / 40},${x(it / 40).toFixed(4)}\n`).join('')}`;
}

inLab(
  'a dropped log is fitted, by the equations or by a built-in model',
  { hash: editing({ name: 'ring', text: plant("x'' = -k * x - c * x'") }) },
  async (lab) => {
    await lab.shows('No mistakes.');
    await lab.drop('-my log.csv', 'text/csv', ringing());
    await lab.labelled('k').check();
    await lab.labelled('c').check();
    await lab.click('Fit');
    await lab.click('Use these values');
    const value = async (name) =>
      numberIn(await lab.page.locator('.cm-line', { hasText: new RegExp(`^${name} = `) }).textContent());
    await until(async () => near(await value('k'), 7, 1e-3));
    near(await value('c'), 0.3, 1e-3);

    await lab.tab('Fit a log');
    await lab.labelled('Model').selectOption('spring');
    await lab.drop('notes.txt', 'text/plain', 'no numbers here');
    await lab.shows('notes.txt: it has no rows of numbers');
    await lab.enter('Options', '--mass 2 --unit m');
    await lab.drop('ring.csv', 'text/csv', ringing());
    await lab.click('Use these values');
    await until(async () => near(await value('stiffness'), 2 * 7, 0.01));
  },
);

inLab('a dropped picture gives its centre of mass and its inertia', {}, async (lab) => {
  await until(async () => (await lab.time()) > 0);
  for (const background of ['transparent', '#203040']) {
    // A right triangle with legs of 12 cm and 9 cm, in a picture that is 20 cm wide.
    const png = await lab.page.evaluate(async (colour) => {
      const context = Object.assign(new OffscreenCanvas(1000, 600).getContext('2d'), { fillStyle: colour });
      context.fillRect(0, 0, 1000, 600);
      Object.assign(context, { fillStyle: 'orange' }).fill(new Path2D('M100 50v450h600z'));
      return [...new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer())];
    }, background);
    await lab.drop('broken.png', 'image/png', 'not a picture');
    await lab.shows('is not a picture');
    await lab.drop('triangle.png', 'image/png', png);
    await lab.shows('Inertia about the centre');
    const inertia = (0.1 * (0.12 ** 2 + 0.09 ** 2)) / 18;
    near(await lab.value('Centre of mass, from the left'), 2 + 12 / 3, 0.03);
    near(await lab.value('Centre of mass, from the top'), 10 - 9 / 3, 0.03);
    near((await lab.value('Inertia about the centre')) / inertia, 1, 0.015);
    near((await lab.value('Inertia about the pivot')) / (inertia + 0.1 * (0.04 ** 2 + 0.07 ** 2)), 1, 0.015);
  }
});
