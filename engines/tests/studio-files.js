// Gives the studio folders, zips and bad files, reloads it and crashes it, for tests/targets/studio.rs. The files are
// those of the current folder.
//
//   node studio-files.js STUDIO

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { visit } from './studio-visitor.js';

/** The program that the server has lost for now. */
let away = 'saver_bg';
const visitor = await visit({ viewport: { width: 560, height: 460 } }, {
  intercept: (request, response) => Boolean(request.url?.includes(`/${away}.wasm`) && response.writeHead(503).end()),
  memoryMb: 400,
});
const { page } = visitor;
/** @type {string[]} */
const questions = [];
page.on('dialog', (dialog) => (questions.push(dialog.type()), dialog.accept()));

async function order() {
  await visitor.saveOrder('now.gemcube');
  return JSON.parse(readFileSync('now.gemcube', 'utf8'));
}

/** @param {string[]} names @param {string | RegExp} message */
async function isRefused(names, message) {
  await visitor.drop(...names);
  await visitor.hears(message).then(() => visitor.settle());
}

// The first drop comes while the studio is still loading, and its environment does not come at all.
await visitor.drop('lit.json', 'a ring.glb');
await visitor.sees('a ring.glb');
await visitor.hears('lit.json is shown without lobes.exr');
await visitor.press('radio', 'Moissanite');
await visitor.sees('*a ring.glb');
await visitor.drop('lobes.exr').then(() => visitor.settle());
const { settings: lit } = await order();
assert.ok(lit.light.env === 'lobes.exr' && JSON.stringify(lit).includes('moissanite'));
await visitor.choose('Undo', 'Undo');
await order();
await isRefused(['dark.json', 'late.glb', 'bad.hdr'], 'bad.hdr');
await visitor.sees('late.glb');

await visitor.drop('job/ring.obj');
await visitor.sees('ring.obj');
await visitor.drop('job/ring.mtl');
await visitor.hears('ring.mtl is kept');
await page.waitForTimeout(1500).then(() => visitor.settle());
assert.equal(await visitor.control('radio', 'Ruby').getAttribute('aria-checked'), 'true');
await visitor.drop('late.glb');
await visitor.sees('late.glb');
await visitor.drop('job');
await visitor.sees('ring.obj');
assert.deepEqual(Object.keys((await order()).fingerprints), ['ring.mtl', 'ring.obj']);
await visitor.drop('jobs.zip');
await visitor.hears('Which piece?');
await visitor.choose('second.glb');
await visitor.sees('second.glb');
await isRefused(['empty'], 'cannot open empty: it is empty');
await isRefused(['letters'], 'letters holds no order and no model');
await isRefused(['crowd'], 'cannot open crowd: it is past the limit of 2000 files');
await isRefused(['huge.stl'], 'cannot open huge.stl: it is past the limit of 1 GB');
await isRefused(['cut.zip'], 'cannot open cut.zip: it is cut off');

await isRefused(['bad.glb', 'a ring.glb', 'worse.stl', 'sunflower.asc'], /bad\.glb[^]*worse\.stl/);
await visitor.sees('*a ring.glb');
assert.deepEqual((await order()).settings.parts.add, ['sunflower.asc']);

// A file comes again under its name: first damaged, and then as another model.
copyFileSync('a ring.glb', 'mine.glb');
await visitor.drop('mine.glb');
await visitor.sees('mine.glb');
await visitor.press('radio', 'Moissanite');
await visitor.sees('*mine.glb');
const good = await order();
copyFileSync('bad.glb', 'mine.glb');
await isRefused(['mine.glb'], /cannot open .*mine\.glb/);
assert.deepEqual(await order(), good);
copyFileSync('late.glb', 'mine.glb');
await visitor.drop('mine.glb').then(() => visitor.settle());
const renewed = await order();
assert.notDeepEqual(renewed.fingerprints, good.fingerprints);
assert.deepEqual([renewed.model, renewed.settings], [good.model, good.settings]);
await visitor.choose('Undo');
assert.deepEqual(await order(), good);

await visitor.fill('textbox', 'Customer', 'Ann');
await page.keyboard.press('Enter');
const title = '*mine-order.gemcube (mine.glb)';
await visitor.sees(title);
// A week and a day go by.
await page.addInitScript('{ const { now } = Date; Date.now = () => now() + 8 * 24 * 3600e3; }');
away = 'gemcube_studio_bg';
await visitor.screen.send('Network.clearBrowserCache');
await page.reload();
await page.getByRole('status').getByText('cannot load gemcube_studio_bg.wasm.gz: status 503').waitFor();
away = 'saver_bg';
await visitor.press('button', 'Start again');
await visitor.sees(title);
assert.deepEqual(questions, ['beforeunload']);

// No file is known to make a reader panic. wgpu does when it is refused a buffer, so it is refused one for the next file.
await page.workers()[0].evaluate(() => {
  const { host, GPUDevice } = /** @type {any} */ (globalThis);
  const { announce } = host;
  const refuse = () => {
    throw new RangeError('no buffer');
  };
  host.announce = (/** @type {string} */ work) => (announce(work), work === 'Reading late.glb' && (GPUDevice.prototype.createBuffer = refuse));
});
for (const [name, cause] of [['late.glb', 'called `Result::unwrap.*no buffer'], ['vast.stl', 'the browser has no more memory for it']]) {
  await visitor.drop(name);
  await visitor.hears('Save this order?');
  await visitor.press('button', "Don't save");
  await visitor.hears(new RegExp(`${name} failed: ${cause}.* Your work is back`));
  await visitor.sees(title);
}
const back = await order();
assert.deepEqual([back.fingerprints, back.settings.stones, back.settings.sale.customer], [good.fingerprints, good.settings.stones, 'Ann']);

await visitor.choose('Quote…', 'CSV', 'Save');
await visitor.hears('cannot load saver_bg.wasm.gz: status 503');
away = 'nothing';
await visitor.choose('For the shop', 'Film…');
await visitor.press('button', 'Save');
await page.getByRole('progressbar', { name: /Saving/ }).waitFor({ state: 'attached' });
await visitor.press('button', 'Cancel');
await visitor.hears('Cancelled. Nothing was saved.');
await visitor.choose('Quote…', 'CSV');
await visitor.save('mine-order-quote.csv');
await visitor.browser.close();
console.log('{}');
