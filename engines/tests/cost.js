// Prints what an exported folder costs a page: the bytes before its first live frame, and its longest task in CPU time,
// which a busy machine does not stretch. Waiting for the driver to compile takes none.
//
//   node cost.js FOLDER

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { launchOptions, serve, watchedPage } from './browser.js';

const folder = process.argv[2];
const origin = await serve({ kit: folder });
const browser = await chromium.launch(launchOptions());
const { page, errors } = await watchedPage(browser, origin, { viewport: { width: 200, height: 200 } });
await page.addInitScript(`document.addEventListener('load', ({ target }) => {
  if (target.localName === 'gem-viewer') window.fetched = performance.getEntriesByType('resource').map((entry) => entry.name);
}, true)`);
await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', '__metadata'] });
await page.goto(`${origin}/kit/index.html`);
await page.evaluate('document.querySelector("gem-viewer").setAttribute("surroundings", "baked")');
await page.waitForSelector('gem-viewer[data-state=still]');
await page.evaluate('document.querySelector("gem-viewer").gem = "ruby"');
await page.evaluate('document.querySelector("gem-viewer").snapshot().then(() => {})');
/** @type {{name: string, pid: number, tid: number, tdur?: number, args: {name?: string}}[]} */
const events = JSON.parse(String(await browser.stopTracing())).traceEvents;
const mainThreads = events.filter(({ args }) => args?.name === 'CrRendererMain').map(({ pid, tid }) => `${pid} ${tid}`);
const tasks = events.filter(({ name, pid, tid }) => name === 'RunTask' && mainThreads.includes(`${pid} ${tid}`));
const fetched = /** @type {string[]} */ (await page.evaluate('fetched'));
const sizes = ['index.html', ...fetched.map((address) => new URL(address).pathname.replace('/kit/', ''))].map((name) => statSync(join(folder, name)).size);
await browser.close();
if (errors.length > 0) throw new Error(errors.join('\n'));
console.log(JSON.stringify({ bytes: sizes.reduce((a, b) => a + b), longestTaskMs: tasks.reduce((most, task) => Math.max(most, task.tdur ?? 0), 0) / 1000 }));
