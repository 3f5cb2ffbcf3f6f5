// Uses the studio by touch alone, in Chromium's emulation of a phone, for tests/targets/studio.rs. It saves the order
// before and after a pinch, and prints the sizes that it has measured.
//
//   node studio-phone.js STUDIO

import assert from 'node:assert/strict';
import { visit } from './studio-visitor.js';

const [WIDTH, HEIGHT, FINGER] = [360, 660, 44];
const visitor = await visit({ viewport: { width: WIDTH, height: HEIGHT }, hasTouch: true, isMobile: true });
const { page } = visitor;
await visitor.pick('Open…', 'a ring.glb', 'look.json', 'prices.toml');
await visitor.sees('*a ring.glb');
await page.screenshot({ path: 'upright.png' });

const picture = await visitor.place(visitor.control('img', 'The piece'));
assert.ok(picture.width === WIDTH && picture.height > 0.4 * HEIGHT, JSON.stringify(picture));
assert.ok((await visitor.place(visitor.control('button', 'Open…'))).top >= picture.bottom, 'the panel is below the picture');
const [price, beside] = [await visitor.place(page.locator('#controls').getByText(/\$\d/)), await visitor.place(visitor.control('button', 'For the shop'))];
assert.ok(price.width > 100 && price.right <= beside.left, 'a long price fits beside the buttons');

/** The largest that each control has been seen at, since scrolling cuts some off. @type {Map<string, {name: string, width: number, height: number}>} */
const targets = new Map();
async function measure() {
  const seen = await page.locator('#controls [tabindex]').evaluateAll((all) => all.map((own) => ({ id: String(own.dataset.id), name: String(own.ariaLabel), width: own.clientWidth, height: own.clientHeight })));
  for (const { id, ...now } of seen) if (now.width * now.height >= (targets.get(id)?.width ?? 0) * (targets.get(id)?.height ?? 0)) targets.set(id, now);
}

/** @param {import('./studio-visitor.js').Point} from @param {import('./studio-visitor.js').Point} to */
const swipe = (from, to) => visitor.swipe([from], [to]).then(() => visitor.settle()).then(measure);
await measure();
for (let turn = 0; turn < 3; turn++) await swipe([250, picture.bottom + 22], [130, picture.bottom + 22]);
for (let turn = 0; turn < 10; turn++) await swipe([50, 520], [50, 390]);
const small = [...targets.values()].filter(({ width, height }) => Math.min(width, height) < FINGER);
assert.ok(targets.size > 50, `only ${targets.size} controls were seen`);
assert.deepEqual(small, []);
assert.equal(await page.title(), '*a ring.glb - gemcube');

// A swipe that starts on a number scrolls, and leaves the number alone.
const weight = visitor.control('spinbutton', 'Carats');
const [x, y] = await visitor.find('spinbutton', 'Carats');
const carats = await weight.inputValue();
await swipe([x, y], [x + 5, y - 60]);
assert.deepEqual([await weight.inputValue(), (await visitor.place(weight)).bottom < y], [carats, true]);
await visitor.press('radio', 'Moissanite').then(() => visitor.settle());

// A phone opens its keyboard only for a real field that the tap itself has focused. It then sends text, and no keys.
await visitor.press('textbox', 'Engraving');
assert.equal(await page.evaluate(() => document.activeElement?.matches('input[aria-label=Engraving]')), true);
await visitor.screen.send('Input.imeSetComposition', { text: 'Evr', selectionStart: 3, selectionEnd: 3 });
await page.keyboard.insertText('Ever');
await visitor.settle().then(() => page.screenshot({ path: 'typing.png' }));
await page.keyboard.press('Enter').then(() => visitor.settle());
assert.equal(await page.evaluate(() => document.activeElement?.tagName), 'CANVAS', 'the keyboard goes again');
await visitor.fill('textbox', 'Customer', 'Ann');
await visitor.choose('Quote…');
await page.screenshot({ path: 'prompt.png' });
assert.notEqual(await page.evaluate(() => document.activeElement?.tagName), 'INPUT', 'no keyboard covers a prompt');
await visitor.choose('Cancel');

await visitor.saveOrder('before.gemcube');
await visitor.swipe([[150, 140], [210, 140]], [[120, 140], [240, 140]]).then(() => visitor.settle());
assert.equal(await page.getByText('for the selected part').count(), 0, 'a pinch selects nothing');
await visitor.saveOrder('pinched.gemcube');

await page.setViewportSize({ width: HEIGHT, height: WIDTH });
await page.waitForTimeout(500).then(() => visitor.settle());
await page.screenshot({ path: 'sideways.png' });
const sideways = await visitor.place(visitor.control('img', 'The piece'));
assert.ok(Math.min(sideways.width, sideways.height) >= 300, JSON.stringify(sideways));
assert.deepEqual(visitor.errors, []);
await visitor.browser.close();
console.log(JSON.stringify({ picture: [picture.width, picture.height], sideways: [sideways.width, sideways.height], targets: targets.size }));
