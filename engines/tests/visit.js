// Uses an exported folder as a visitor would, for the tests in tests/cli/web.rs:
//
//   node visit.js FOLDER WIDTHxHEIGHT STEP...
//
// Each step saves STEP.png in the current folder. It prints what the page complained of, and its title.

import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { launchOptions, serve } from './browser.js';

const [folder, size, ...steps] = process.argv.slice(2);
const [width, height] = size.split('x').map(Number);
const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const origin = await serve({ kit: folder, three: here('../node_modules/three'), tests: here('.') });
const browser = await chromium.launch(launchOptions());
const isPhone = height > width;
const page = await browser.newPage({ viewport: { width, height }, hasTouch: isPhone, isMobile: isPhone });
page.setDefaultTimeout(300_000);

/** @type {string[]} */
const faults = [];
page.on('pageerror', (fault) => faults.push(fault.message));
page.on('console', (message) => {
  // Chromium only warns of a wrong WebGL call.
  if (message.type() === 'error' || /INVALID_|THREE\./.test(message.text())) faults.push(message.text());
});
await page.route((url) => url.origin !== origin, (route) => (faults.push(`it asked for ${route.request().url()}`), route.abort()));

const reach = (/** @type {string} */ state) => page.waitForSelector(`[data-state="${state}"], [data-state="failed"]`, { state: 'attached' });
const inThree = async (/** @type {string} */ variant) => {
  await page.goto(`${origin}/tests/scene.html`);
  while (faults.length === 0 && !(await page.evaluate('"draw" in window'))) await page.waitForTimeout(50);
  await page.evaluate(`draw("${variant}")`).catch((fault) => faults.push(fault.message));
};

/** @type {Record<string, () => Promise<unknown>>} */
const STEPS = {
  async open() {
    await page.goto(`${origin}/kit/index.html`);
    await reach('still');
  },
  async drag() {
    await page.mouse.move(width / 2, height / 2);
    await page.mouse.down();
    await page.mouse.move(width * 0.75, height / 2);
    await page.mouse.up();
    await page.evaluate('new Promise(requestAnimationFrame)');
    await reach('still');
  },
  async pinch() {
    const session = await page.context().newCDPSession(page);
    const fingers = (/** @type {number} */ gap) => [-gap, gap].map((offset) => ({ x: width / 2 + offset, y: height / 2 }));
    await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(120) });
    await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(60) });
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await page.evaluate('new Promise(requestAnimationFrame)');
    await reach('still');
  },
  async lose() {
    await page.evaluate('(window.loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context")).loseContext()');
    await reach('lost');
  },
  async restore() {
    await page.evaluate('loser.restoreContext()');
    await reach('still');
  },
  three: () => inThree('plain'),
  sky: () => inThree('sky'),
  fog: () => inThree('fog'),
};

let title = '';
for (const step of steps) {
  await STEPS[step]();
  await page.screenshot({ path: `${step}.png`, omitBackground: true });
  title ||= await page.title();
}
await browser.close();
console.log(JSON.stringify({ faults, title }));
