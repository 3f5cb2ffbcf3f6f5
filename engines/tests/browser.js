// A static server on this machine alone, and a headless Chromium that draws in software.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';

/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };

/**
 * @param {Record<string, string>} folders By the first step of the address.
 * @returns {Promise<string>} The origin.
 */
export async function serve(folders) {
  const server = createServer(async (request, response) => {
    const [, first, ...rest] = new URL(request.url ?? '', 'http://127.0.0.1').pathname.split('/');
    const path = join(folders[first] ?? '', ...rest);
    const bytes = first in folders ? await readFile(path).catch(() => undefined) : undefined;
    response.writeHead(bytes ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(bytes);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(undefined)).unref());
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/** The options for Playwright's `launch`. CHROMIUM can name another program. */
export function launchOptions(args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']) {
  const places = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath) throw new Error('there is no chromium on the PATH: run scripts/setup.sh test, or set CHROMIUM');
  return { executablePath, args: [...args, '--disable-quic'] };
}
