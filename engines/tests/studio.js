// Does a jeweller's whole job in the studio, by the mouse, for tests/targets/studio.rs. It drops the files of the
// current folder, saves what it downloads there, and prints the first download's weight and the page's longest task.
//
//   node studio.js STUDIO

import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { visit } from './studio-visitor.js';

const visitor = await visit({ viewport: { width: 640, height: 460 } });
const { page, asked } = visitor;
await page.waitForFunction(() => document.title === 'ring - gemcube');
const first = [...asked];

await visitor.drop('look.json', 'a ring.glb');
await visitor.sees('a ring.glb');
await visitor.saveOrder('as-dropped.json');
await page.mouse.move(150, 200);
await page.mouse.down();
await page.mouse.move(190, 210, { steps: 3 });
await page.mouse.up().then(() => visitor.settle());
await visitor.saveOrder('ring.json');
const [dropped, dragged] = ['as-dropped.json', 'ring.json'].map((name) => JSON.parse(readFileSync(name, 'utf8')).settings.camera.eye);
assert.deepEqual(dropped, '0.04,0.08,0.07', 'a ring keeps the camera of the preset that it is dropped with');
assert.notDeepEqual(dragged, dropped);
assert.deepEqual(asked, first, 'the saver is not loaded until it is needed');

/** Saves by keys alone. @param {string} key @param {string} name */
async function saveByKeys(key, name) {
  await page.keyboard.press(`Control+${key}`).then(() => visitor.settle());
  await page.keyboard.type(name).then(() => visitor.settle());
  if (key === 'e') await visitor.fill('textbox', 'Size', '128x128');
  const [file] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  assert.equal(file.suggestedFilename(), name);
  await file.saveAs(name);
  await visitor.hears(`Saved ${name}`).then(() => visitor.settle());
}
await saveByKeys('e', 'ring.png');

await visitor.pick('Open…', 'sunflower.asc', 'lobes.exr');
const offered = await page.getAttribute('#picker', 'accept');
await visitor.sees('sunflower.asc');
for (const [key, name] of [['s', 'design.json'], ['e', 'design.png'], ['b', 'design.ktx2']]) await saveByKeys(key, name);

// An order was saved with its model in a folder, and comes before that model and its price list.
for (const name of ['order.gemcube', 'late.glb', 'prices.toml']) await visitor.drop(name).then(() => visitor.settle());
await visitor.sees('order.gemcube (late.glb)');
await visitor.choose('Quote…', 'CSV');
await visitor.save('order-quote.csv');

await visitor.drop('stone.fbx');
await visitor.sees('stone.fbx');
await visitor.choose('Quote…', 'CSV');
await visitor.save('stone-quote.csv');

await visitor.drop('rhino.3dm');
await visitor.sees('rhino.3dm');
await visitor.choose('Quote…');
await visitor.save('rhino-quote.pdf');
await visitor.choose('For the shop', 'Listing pictures…');
await visitor.fill('textbox', 'Size', '160');
await visitor.save('rhino-listing.zip');
await visitor.choose('For the shop', 'Film…');
await visitor.fill('textbox', 'Size', '96');
await visitor.fill('spinbutton', 'Length', '1');
await visitor.save('rhino.mp4');
await visitor.choose('For the shop', 'Web page…');
await visitor.fill('textbox', 'Title', 'Ours <b>');
await visitor.press('checkbox', 'Show the price').then(() => visitor.settle());
await visitor.save('rhino-page.zip');
await visitor.saveOrder('rhino.gemcube');

await page.evaluate('window.longest = 0; new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => (longest = Math.max(longest, task.duration)))).observe({ type: "longtask" })');
const start = Date.now();
await visitor.drop('fine.obj');
await page.getByRole('status').getByText('Reading fine.obj').waitFor();
await page.waitForFunction(() => document.title === 'fine.obj - gemcube');
const [openingMs, longestTaskMs] = [Date.now() - start, await page.evaluate('longest')];
assert.deepEqual(visitor.errors, []);
assert.ok(page.workers().every((worker) => worker.url().startsWith('blob:')), "the workers are under the page's policy");
const address = page.url();
await page.close();

const plain = await visitor.browser.newPage();
await plain.addInitScript('delete Navigator.prototype.gpu');
await plain.goto(address);
await plain.getByText('This browser has no WebGPU').waitFor();
await visitor.browser.close();
const bytes = [...new Set(first)].reduce((sum, name) => sum + statSync(`${process.argv[2]}/${name}`).size, 0);
console.log(JSON.stringify({ bytes, offered, openingMs, longestTaskMs }));
