// Uses the studio as a jeweller would, for tests/targets/studio.rs. It drops the files of the current folder, saves what
// it downloads there, and prints the site's weight and the page's longest task.
//
//   node studio.js STUDIO

import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { launchOptions, serve, watchedPage } from './browser.js';

const folder = process.argv[2];
/** @type {string[]} */
const asked = [];
const origin = await serve({ studio: folder }, (request) => !asked.push(`${request.method} ${request.url}`));
const software = ['--use-angle=swiftshader', '--use-vulkan=swiftshader', '--use-webgpu-adapter=swiftshader', '--enable-features=Vulkan'];
const browser = await chromium.launch(launchOptions([...software, '--enable-unsafe-webgpu']));
const { page, errors } = await watchedPage(browser, origin, { viewport: { width: 700, height: 460 } });
page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 300_000));
/** @type {string[]} */
const warnings = [];
page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));

async function settle() {
  await page.waitForTimeout(500);
  await page.waitForFunction(() => ['still', 'failed'].includes(document.body.dataset.state ?? ''));
  assert.equal(await page.getAttribute('body', 'data-state'), 'still', `${await page.textContent('[role=status]')} ${warnings}`);
}

/** @param {string[]} names */
async function drop(...names) {
  const screen = await page.context().newCDPSession(page);
  const data = { items: [], files: names.map((name) => `${process.cwd()}/${name}`), dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) await screen.send('Input.dispatchDragEvent', { type, x: 100, y: 100, data });
}

/** @param {string} key @param {string} name */
async function download(key, name) {
  await page.keyboard.press(`Control+${key}`);
  await settle();
  await page.keyboard.type(name);
  if (key === 'e') {
    for (const step of ['Tab', 'Control+a']) await page.keyboard.press(step).then(settle);
    await page.keyboard.type('128x128');
  }
  await settle();
  const [file] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  assert.equal(file.suggestedFilename(), name);
  await file.saveAs(name);
  await settle();
}

const titled = (/** @type {string} */ name) => page.waitForFunction((title) => document.title === title, `${name} - gemcube`);
await page.goto(`${origin}/studio/index.html`);
await titled('ring');
const loading = asked.length;
await drop('look.json', 'a ring.glb');
await titled('a ring.glb').then(settle);
await page.mouse.move(150, 200);
await page.mouse.down();
await page.mouse.move(190, 210, { steps: 3 });
await page.mouse.up();
await page.waitForTimeout(2000).then(settle);
await page.screenshot({ path: 'studio.png' });
await download('s', 'ring.json');
assert.ok(JSON.parse(readFileSync('ring.json', 'utf8')).settings.camera.eye, 'the drag has moved the camera');
await download('e', 'ring.png');

const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.keyboard.press('Control+o')]);
await chooser.setFiles(['sunflower.asc', 'lobes.exr']);
await titled('sunflower.asc').then(settle);
for (const [key, name] of [['s', 'design.json'], ['e', 'design.png'], ['b', 'design.ktx2']]) await download(key, name);
await Promise.all([page.waitForEvent('console', (message) => message.text().includes('cannot open bad.glb')), drop('bad.glb')]);

// An order was saved with its model in a folder, and comes before that model and its price list.
for (const name of ['order.gemcube', 'late.glb', 'prices.toml']) await drop(name).then(settle);
await titled('order.gemcube (late.glb)').then(settle);
await download('p', 'quote.csv');

await page.evaluate('window.longest = 0; new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => (longest = Math.max(longest, task.duration)))).observe({ type: "longtask" })');
const start = Date.now();
await drop('fine.obj');
await page.getByText('Reading fine.obj').waitFor();
await titled('fine.obj');
const [openingMs, longestTaskMs] = [Date.now() - start, await page.evaluate('longest')];
assert.deepEqual([errors, asked.slice(loading)], [[], []]);
assert.ok(page.workers()[0].url().startsWith('blob:'), "the worker is under the page's policy");
await page.close();

const plain = await browser.newPage();
await plain.addInitScript('delete Navigator.prototype.gpu');
await plain.goto(`${origin}/studio/index.html`);
await plain.getByText('This browser has no WebGPU').waitFor();
await browser.close();
const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(`${folder}/${name}`).size, 0);
console.log(JSON.stringify({ bytes, openingMs, longestTaskMs }));
