// Uses the studio by keys alone, as a screen reader does, and by a mouse while frames are slow, for
// tests/targets/studio.rs. It saves the order that it has made.
//
//   node studio-access.js STUDIO

import assert from 'node:assert/strict';
import { visit } from './studio-visitor.js';

const SLOW_FRAME_MS = 900;
const visitor = await visit({ viewport: { width: 560, height: 460 } });
const { page } = visitor;
await visitor.drop('look.json', 'a ring.glb', 'prices.toml');
await visitor.sees('*a ring.glb');
await visitor.hears(/\$[\d,.]+/);

// The page's own link stands for the browser's bar, which a headless browser lacks.
await page.evaluate(() => document.body.append(Object.assign(document.createElement('a'), { href: '#', ariaLabel: 'outside', textContent: '.' })));
const focused = () => page.evaluate(() => document.activeElement?.ariaLabel);
const stops = [];
while (stops.at(-1) !== 'outside') {
  assert.ok(stops.push(await page.keyboard.press('Tab').then(focused)) < 150, `Tab never leaves: ${stops}`);
  if (stops.at(-1) === 'Moissanite') await page.keyboard.press('Space').then(() => visitor.settle());
  if (stops.at(-1) === 'Customer') await page.keyboard.type('Ann');
}
await visitor.settle();
assert.equal(await focused(), 'outside', 'the studio does not take the focus back');
for (const name of ['Open…', 'Moissanite', 'Engraving', 'Customer', 'Quote…']) assert.ok(stops.includes(name), `${name}: ${stops}`);
assert.ok(await visitor.control('radio', 'Moissanite').isChecked());

// A screen reader clicks the element itself, wherever it is.
await visitor.control('button', 'Script').evaluate((/** @type {HTMLElement} */ button) => button.click());
await visitor.settle();
await visitor.drop('bad.glb');
await visitor.hears('Save this order?');
await visitor.choose("Don't save");
await visitor.hears('cannot open bad.glb').then(() => visitor.settle());

const [x, y] = await visitor.find('button', 'Rose gold');
await page.workers()[0].evaluate((ms) => {
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (draw) => request((time) => setTimeout(draw, ms, time));
  return void setTimeout(() => (globalThis.requestAnimationFrame = request), 8 * ms);
}, SLOW_FRAME_MS);
await page.mouse.click(x, y, { delay: 80 }).then(() => visitor.settle());
assert.equal(await visitor.control('button', 'Rose gold').getAttribute('aria-pressed'), 'true', 'a click outlasts slow frames');

await visitor.saveOrder('by-keys.gemcube');
assert.deepEqual(visitor.errors, []);
await visitor.browser.close();
console.log(JSON.stringify({ tabStops: stops.length - 1 }));
