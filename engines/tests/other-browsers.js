// Draws an exported folder, with a choice made, in Chromium, Firefox and WebKit. It prints how far the last two are from
// the first in linear light, or what stopped them.
//
//   node other-browsers.js FOLDER

import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { launchOptions, serve } from './browser.js';

const PAGE = `<!doctype html><gem-viewer src="/kit/" gem="centre=ruby" surroundings="traced" controls style="width: 128px; height: 256px"></gem-viewer>
<style>gem-viewer::part(view) { flex: 0 0 128px }</style>
<script type="module">
  import '/kit/gem-viewer.js';
  const viewer = document.querySelector('gem-viewer');
  const report = (path, body) => fetch(path, { method: 'POST', body });
  viewer.addEventListener('error', ({ detail }) => report('/error', String(detail)));
  const isPainted = () => viewer.shadowRoot.querySelector('canvas').toDataURL().length > 5000;
  viewer.linearSnapshot().then(({ rgba }) => (isPainted() ? report('/light', rgba) : report('/error', 'the canvas is blank')));
</script>`;

/** @type {(result: Float32Array | string) => void} */
let onReport = () => {};
let awaited = /Chrome/;
const origin = await serve({ kit: process.argv[2] }, (request, response) => {
  if (request.url?.startsWith('/kit/')) return false;
  if (request.method === 'POST' && awaited.test(request.headers['user-agent'] ?? '')) buffer(request).then((bytes) => onReport(request.url === '/error' ? String(bytes) : new Float32Array(new Uint8Array(bytes).buffer)));
  return Boolean(response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE));
});
/** @returns {Promise<Float32Array | string>} */
const reported = () => Promise.race([new Promise((resolve) => (onReport = resolve)), setTimeout(240_000, 'it never finished', { ref: false })]);

/** @param {RegExp} agent @param {string[]} command */
async function drawnBy(agent, ...command) {
  awaited = agent;
  const home = mkdtempSync('home-');
  writeFileSync(`${home}/user.js`, 'user_pref("webgl.force-enabled", true); user_pref("termsofuse.bypassNotification", true);');
  const words = command.map((word) => word.replace('{home}', home));
  const program = spawn('xvfb-run', ['-a', ...words, origin], { detached: true, stdio: 'ignore', env: { ...process.env, HOME: `${process.cwd()}/${home}` } });
  const result = await reported();
  process.kill(-Number(program.pid));
  return result;
}

const browser = await chromium.launch(launchOptions());
const [want] = await Promise.all([reported(), (await browser.newPage()).goto(origin)]);
await browser.close();
if (typeof want === 'string') throw new Error(want);
const sum = (/** @type {Float32Array} */ numbers) => numbers.reduce((a, b) => a + b);
const error = (/** @type {Float32Array | string} */ got) =>
  typeof got === 'string' ? got : sum(want.map((light, i) => Math.abs(Math.min(light, 4) - Math.min(got[i], 4)))) / sum(want.map((light, i) => (i % 4 < 3 ? Math.min(light, 4) : 0)));

const miniBrowser = readdirSync('/usr/lib').map((folder) => `/usr/lib/${folder}/webkit2gtk-4.1/MiniBrowser`).find(existsSync);
if (!miniBrowser) throw new Error("there is no WebKit: run scripts/setup.sh all");
const firefox = error(await drawnBy(/Firefox/, 'firefox-esr', '--no-remote', '--profile', '{home}'));
console.log(JSON.stringify({ firefox, webkit: error(await drawnBy(/Version.* Safari/, miniBrowser)) }));
