// Visits a shop's page that the studio has saved or, with `front`, the whole site that scripts/site.sh has built, for
// tests/targets/studio.rs. It prints the shop page's title, and the share of its picture that the piece covers.
//
//   node studio-site.js FOLDER [front]

import assert from 'node:assert/strict';
import { chromium } from 'playwright-core';
import { launchOptions, serve, watchedPage } from './browser.js';
import { IN_SOFTWARE } from './studio-visitor.js';

const origin = await serve({ project: process.argv[2] });
const browser = await chromium.launch(launchOptions(IN_SOFTWARE));
const { page, errors } = await watchedPage(browser, origin, { viewport: { width: 400, height: 500 } });
await page.goto(`${origin}/project/`);
if (process.argv[3] === 'front') {
  await page.getByRole('img').evaluate((/** @type {HTMLImageElement} */ poster) => poster.decode());
  await page.getByRole('link', { name: 'Open the studio' }).click();
  await page.waitForFunction(() => document.title === 'ring - gemcube');
  await page.goBack();
  await page.getByRole('link', { name: "Try a shop's page" }).click();
}
await page.getByRole('radio', { name: 'Platinum' }).click();
await page.waitForSelector('gem-viewer[data-state=still][metal*=platinum]');
const covered = await page.locator('gem-viewer').evaluate(async (/** @type {any} */ viewer) => {
  /** @type {{rgba: Float32Array}} */
  const { rgba } = await viewer.linearSnapshot();
  return rgba.filter((value, at) => at % 4 === 3 && value > 0.5).length / (rgba.length / 4);
});
const title = await page.title();
assert.deepEqual(errors, []);
await browser.close();
console.log(JSON.stringify({ title, covered }));
