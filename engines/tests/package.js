// Packs the npm package, installs it in a new Vite project, checks its types, builds the manual's snippets and the
// examples as they are written, and prints how much of each page is covered.
//
//   node package.js APP     (with exports in APP/public: ring, diamond and gems)

import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { launchOptions, serve, watchedPage } from './browser.js';

const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const app = resolve(process.argv[2]);
const run = (/** @type {string} */ line, cwd = app) => execFileSync('sh', ['-c', line], { cwd, encoding: 'utf8', env: { ...process.env, APP: app } });
const { devDependencies, version } = JSON.parse(readFileSync(here('../package.json'), 'utf8'));
const ELEMENT = `import { GemViewer } from 'gemcube';
const viewer: GemViewer = Object.assign(new GemViewer(), { src: '/ring/' });
document.body.append(viewer);
// @ts-expect-error The types are real ones.
viewer.autoRotate = '';
`;
const files = {
  'package.json': JSON.stringify({ private: true, type: 'module' }),
  'vite.config.js': "export default { build: { rollupOptions: { input: ['element.html', 'manual.html', 'fiber.html', 'babylon.html', 'fifty-gems.html'] } } };",
  'element.ts': ELEMENT,
  'manual.ts': /```js\n([^`]*)```/.exec(readFileSync(here('../../docs/web.md'), 'utf8').split('## In your three.js scene')[1])?.[1] ?? '',
  'babylon.ts': /```js\n([^`]*)```/.exec(readFileSync(here('../../docs/engines.md'), 'utf8'))?.[1] ?? '',
  ...Object.fromEntries(['element.ts', 'manual.ts', 'fiber.jsx', 'babylon.ts', 'fifty-gems.js'].map((name) => [
    name.replace(/\..*/, '.html'),
    `<!doctype html><link rel="icon" href="data:,"><style>* { background: #0f0 !important }</style><script type="module" src="/${name}"></script>`,
  ])),
};
Object.entries(files).forEach(([name, text]) => writeFileSync(`${app}/${name}`, text));
['fiber.jsx', 'fifty-gems.js'].forEach((name) => copyFileSync(here(`../example/${name}`), `${app}/${name}`));
run('npm pack --loglevel=error --pack-destination "$APP"', here('..'));
const peers = ['@babylonjs/core', '@babylonjs/loaders', 'three', '@types/three', 'react', 'react-dom', '@types/react', '@types/react-dom', '@react-three/fiber', 'typescript'];
run(`npm install --ignore-scripts --loglevel=error ./gemcube-${version}.tgz vite@8 ${peers.map((name) => `${name}@${devDependencies[name]}`).join(' ')}`);
run('npx tsc --noEmit --strict --skipLibCheck --checkJs --jsx react-jsx --module preserve --target es2022 element.ts manual.ts fiber.jsx babylon.ts >&2');
run('npx vite build');

const folders = ['assets', 'ring', 'diamond', 'gems'].map((name) => [name, `${app}/dist/${name}`]);
const origin = await serve({ ...Object.fromEntries(folders), app: `${app}/dist` });
const browser = await chromium.launch(launchOptions());
/** @type {Record<string, number>} */
const covered = {};
for (const name of ['element', 'manual', 'fiber', 'babylon', 'fifty-gems']) {
  const { page, errors } = await watchedPage(browser, origin, { viewport: { width: 200, height: 200 } });
  await page.goto(`${origin}/app/${name}.html`, { waitUntil: 'networkidle' });
  if (name === 'element') await page.waitForSelector('[data-state=still]');
  for (let tries = 0; tries < 20 && !(covered[name] > 0.05); tries++) {
    covered[name] = await page.evaluate(async (png) => {
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(200, 200).getContext('2d'));
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(png)])), 0, 0);
      // The page is green, and an export's background is dark.
      return context.getImageData(0, 0, 200, 200).data.filter((byte, i) => i % 4 === 0 && byte > 60).length / 200 ** 2;
    }, [...(await page.screenshot({ path: `${name}.png` }))]);
  }
  // React Three Fiber still uses three.js's Clock.
  const own = errors.filter((error) => !error.includes('THREE.Clock'));
  if (own.length > 0) throw new Error(`${name}: ${own.join('\n')}`);
  await page.close();
}
await browser.close();
console.log(JSON.stringify(covered));
