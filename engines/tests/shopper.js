// A shop's host and a shopper's hands, for the scripts that hold scenarios. tests/cli/shop.rs exports the folders in SITE:
//
//   node SCRIPT SITE [WORDS]
//
// That runs the scenarios whose names hold the words, and prints the errors by scenario.

import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { launchOptions, serve, watchedPage } from './browser.js';

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {Record<string, {device?: object, mayComplain?: boolean, run(page: Page): Promise<void>}>} Scenarios */

const [folder, words = ''] = process.argv.slice(2);
export const PHONE = { viewport: { width: 400, height: 240 }, hasTouch: true, isMobile: true };
/** What the server does for the scenario in hand. */
export const host = { body: '', asked: /** @type {string[]} */ ([]), drops: 0, cutOffs: 0, policy: '', isMissing: false, isExportedAgain: false };

export const origin = await serve({ site: folder, package: fileURLToPath(new URL('../web', import.meta.url)) }, (request, response) => {
  const path = new URL(request.url ?? '', 'http://127.0.0.1').pathname;
  host.asked.push(path);
  if (host.isExportedAgain) request.url = request.url?.replace('/stone/', '/ruby/');
  if (host.policy) response.setHeader('content-security-policy', host.policy);
  if (path.endsWith('/ring/stage.bin') && host.cutOffs-- > 0) return Boolean(response.writeHead(200, { 'cache-control': 'max-age=86400' }).end('cut'));
  if (path === '/favicon.ico') return Boolean(response.writeHead(204).end());
  if (path === '/cart') return Boolean(text(request).then((body) => response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8' }).end(body.replace(/\p{Cc}/gu, ' '))));
  if (path === '/shop.html') {
    const head = '<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">';
    response.writeHead(200, { 'content-type': 'text/html' });
    return Boolean(response.end(`${head}<script type="module" src="/package/gem-viewer.js"></script><body style="margin: 0">${host.body}<div style="height: 3000px"></div>`));
  }
  if (!path.endsWith('model.bin')) return false;
  if (host.drops-- > 0) return Boolean(response.writeHead(200, { 'content-length': 1000 }).write('cut', () => response.destroy()) || true);
  return host.isMissing && Boolean(response.writeHead(404).end());
});

/** @type {(page: Page, body: string) => Promise<unknown>} */
export const openShop = (page, body) => ((host.body = body), page.goto(`${origin}/shop.html`));
/** @type {(page: Page | import('playwright-core').Frame, state?: string) => Promise<unknown>} */
export const until = (page, state = 'still') => page.waitForSelector(`gem-viewer[data-state=${state}]`);

/** What the first element shows: the share that is covered, how much of that is on its border, and how red it is. @param {Page} page */
export async function seen(page) {
  return page.evaluate(async () => {
    const { width, height, rgba } = await /** @type {any} */ (document.querySelector('gem-viewer')).linearSnapshot();
    const all = { covered: 0, onBorder: 0, red: 0, sum: 0 };
    for (let pixel = 0; pixel < width * height; pixel++) {
      const [[red, green, , alpha], x, y] = [rgba.subarray(4 * pixel), pixel % width, Math.floor(pixel / width)];
      all.covered += alpha / (width * height);
      all.onBorder += x === 0 || y === 0 || x === width - 1 || y === height - 1 ? alpha : 0;
      all.red += Number(red > 4 * green + 0.05) / (width * height);
      all.sum += red * (1 + x + 3 * y);
    }
    return all;
  });
}

/** How many of the canvas's pixels are red now, finished or not. @param {Page} page */
export const redPixels = (page) =>
  page.locator('canvas').evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
    const bytes = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data ?? new Uint8ClampedArray();
    return bytes.filter((red, at) => at % 4 === 0 && red > 2 * bytes[at + 1] + 20).length;
  });

/** Fingers that go straight from where they start to where they end. @type {(page: Page, from: number[][], to: number[][]) => Promise<void>} */
export async function touch(page, from, to) {
  const screen = await page.context().newCDPSession(page);
  for (let step = 0; step <= 10; step++) {
    const touchPoints = from.map(([x, y], id) => ({ id, x: x + ((to[id][0] - x) * step) / 10, y: y + ((to[id][1] - y) * step) / 10 }));
    await screen.send('Input.dispatchTouchEvent', { type: step === 0 ? 'touchStart' : 'touchMove', touchPoints });
  }
  await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

/** @type {(page: Page, from: number[], to: number[]) => Promise<void>} */
export async function drag(page, from, to) {
  await page.mouse.move(from[0], from[1]);
  await page.mouse.down();
  await page.mouse.move(to[0], to[1], { steps: 3 });
  await page.mouse.up();
}

/** @param {Scenarios} scenarios */
export async function runAll(scenarios) {
  const browser = await chromium.launch(launchOptions());
  /** @type {Record<string, string[]>} */
  const failures = {};
  for (const [name, { device, mayComplain, run }] of Object.entries(scenarios).filter(([name]) => name.includes(words))) {
    Object.assign(host, { asked: [], drops: 0, cutOffs: 0, policy: '', isMissing: false, isExportedAgain: false });
    const { page, errors } = await watchedPage(browser, origin, { viewport: { width: 400, height: 240 }, reducedMotion: 'reduce', ...device });
    page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
    const error = await run(page).catch((error) => error);
    const all = [...(error ? [error.stack] : []), ...(mayComplain && !error ? [] : errors)];
    if (all.length > 0) failures[name] = all;
    await page.context().close();
  }
  await browser.close();
  console.log(JSON.stringify(failures, null, 1));
}
