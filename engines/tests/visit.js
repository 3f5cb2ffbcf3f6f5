// Draws an exported folder for the tests in tests/cli/web.rs, which compare the pictures with `render`'s:
//
//   node visit.js FOLDER WIDTHxHEIGHT STEP...
//
// A step is `open`, `drag`, `lose`, an attribute such as `gem:centre=ruby`, or a scene such as `three:fog` or `babylon:left`.
// The Nth saves N.png in the current folder and, in the page, its linear light as N.f32. It prints the page's complaints, title and orders.
// Paths are traced to the end, however slow the machine.

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { launchOptions, serve, watchedPage } from './browser.js';

const [folder, size, ...steps] = process.argv.slice(2);
const [width, height] = size.split('x').map(Number);
const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const origin = await serve({ kit: folder, three: here('../node_modules/three'), babylon: here('../node_modules/@babylonjs'), web: here('../web'), tests: here('.') });
const browser = await chromium.launch(launchOptions());
const { page, errors } = await watchedPage(browser, origin, { viewport: { width, height }, reducedMotion: 'reduce' });

/** @type {Record<string, (value: string) => Promise<unknown>>} */
const STEPS = {
  async open() {
    await page.addInitScript('{ const get = HTMLCanvasElement.prototype.getContext; HTMLCanvasElement.prototype.getContext = function (kind, ...rest) { return (window[kind] = get.call(this, kind, ...rest)); }; }');
    await page.goto(`${origin}/kit/index.html`);
    await page.evaluate('(window.viewer = document.querySelector("gem-viewer")).removeAttribute("controls")');
    await page.evaluate('viewer.setAttribute("surroundings", "traced")');
  },
  async drag() {
    await page.mouse.move(width / 2, height / 4);
    await page.mouse.down();
    await page.mouse.move(width * 0.75, height / 4);
    await page.mouse.up();
  },
  lose: () => page.evaluate('webgl2.getExtension("WEBGL_lose_context").loseContext()'),
};

let title = '';
const orders = [];
for (const [number, step] of steps.entries()) {
  const [name, value] = step.split(/:(.*)/);
  if (['three', 'webgpu', 'babylon'].includes(name)) {
    await page.goto(`${origin}/tests/${name === 'babylon' ? name : 'scene'}.html`);
    const picture = await page.evaluate(`draw("${name}", "${value}")`).catch((error) => (errors.push(error.message), ','));
    writeFileSync(`${number}.png`, String(picture).split(',')[1], 'base64');
    continue;
  }
  await (STEPS[name]?.(value) ?? page.evaluate(`viewer.setAttribute("${name}", "${value}")`));
  const [png, linear] = await page.evaluate(async () => {
    const { viewer } = /** @type {any} */ (window);
    const [blob, { rgba }] = await Promise.all([viewer.snapshot(), viewer.linearSnapshot()]);
    return [new Uint8Array(await blob.arrayBuffer()), new Uint8Array(rgba.buffer)];
  }).catch((error) => (errors.push(error.message), [new Uint8Array(), new Uint8Array()]));
  writeFileSync(`${number}.png`, png);
  writeFileSync(`${number}.f32`, linear);
  title ||= await page.title();
  orders.push(await page.evaluate('viewer.order'));
}
await browser.close();
console.log(JSON.stringify({ errors, title, orders }));
