// A static server on this machine alone, and a headless Chromium that draws in software.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';

/** @type {Record<string, string>} */
const TYPES = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript' };

/**
 * It lets browsers keep every file for a day, as a shop's host would.
 * @param {Record<string, string>} folders By the first step of the address.
 * @param {(...exchange: Parameters<import('node:http').RequestListener>) => boolean} [intercept] Says whether it has answered.
 * @returns {Promise<string>} The origin.
 */
export async function serve(folders, intercept) {
  const server = createServer(async (request, response) => {
    if (intercept?.(request, response)) return;
    const [, first, ...rest] = new URL(request.url ?? '', 'http://127.0.0.1').pathname.split('/');
    const path = join(folders[first] ?? '', ...rest, rest.at(-1) === '' ? 'index.html' : '');
    const bytes = first in folders ? await readFile(path).catch(() => undefined) : undefined;
    response.writeHead(bytes ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream', 'cache-control': bytes ? 'max-age=86400' : 'no-store' }).end(bytes);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(undefined)).unref());
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/** The options for Playwright's `launch`. CHROMIUM can name another program. */
export function launchOptions(args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--enable-unsafe-webgpu']) {
  const places = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath) throw new Error('there is no chromium on the PATH: run scripts/setup.sh test, or set CHROMIUM');
  return { executablePath, args: [...args, '--disable-quic'] };
}

/**
 * A page that notes what it complains of, and anything that it asks of another server.
 * @param {import('playwright-core').Browser} browser
 * @param {string} origin
 * @param {import('playwright-core').BrowserContextOptions} options
 */
export async function watchedPage(browser, origin, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(200_000);
  /** @type {string[]} */
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  // Chromium only warns of a wrong WebGL or WebGPU call.
  page.on('console', (message) => (message.type() === 'error' || /INVALID_|THREE\.|WGSL|Too many/.test(message.text())) && errors.push(message.text()));
  page.on('request', (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(origin) || errors.push(`it asked for ${request.url()}`));
  return { page, errors };
}
