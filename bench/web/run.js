// Our three.js material beside drei's MeshRefractionMaterial. README.md has the method.

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { launchOptions, serve } from '../../engines/tests/browser.js';

const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options, positionals: stones } = parseArgs({
  allowPositionals: true,
  options: {
    gemcube: { type: 'string', default: here('../../target/release/gemcube') },
    bounces: { type: 'string', default: '7' },
    side: { type: 'string', default: '256' },
    frames: { type: 'string', default: '15' },
    gpu: { type: 'boolean', default: false },
  },
});
const IOR = 2.417;
/** Diamond's red and blue lie this share of its index from its green. */
const aberrationStrength = (0.3 * 0.044) / IOR;
/** Each of drei's ways with dispersion, and ours that is most like it. */
const FIRES = {
  none: { flags: ['--dispersion', '0'], drei: { aberrationStrength: 0 } },
  exit: { flags: ['--fire', 'exit'], drei: { aberrationStrength, fastChroma: true } },
  rgb: { flags: ['--fire', 'rgb'], drei: { aberrationStrength, fastChroma: false } },
};

const out = here('out');
rmSync(out, { recursive: true, force: true });
mkdirSync(out);
writeFileSync(join(out, 'index.html'), '<!doctype html><link rel="icon" href="data:,">');
await build({ entryPoints: [here('contest.js')], bundle: true, format: 'esm', outdir: out, define: { 'process.env.NODE_ENV': '"production"' } });
const origin = await serve({ out });
const browser = await chromium.launch(options.gpu ? launchOptions(['--enable-gpu', '--ignore-gpu-blocklist']) : launchOptions());

console.log('| Stone | Fire | gemcube, ms | drei, ms | Ratio | gemcube error | drei error | gemcube pixels right | drei pixels right |');
console.log('| --- | --- | --- | --- | --- | --- | --- | --- | --- |');
let adapter = '';
for (const [number, stone] of (stones.length > 0 ? stones : ['round']).entries()) {
  for (const [fire, { flags, drei }] of Object.entries(FIRES)) {
    const name = `${number}-${fire}`;
    const look = `--gem diamond --env probe --bounces ${options.bounces} --size ${options.side}x${options.side} --samples 1`;
    const plain = '--tone-map clip --bloom 0 --background transparent';
    const gemcube = (/** @type {string[]} */ ...words) =>
      execFileSync(options.gemcube, [...words, ...`${look} ${plain}`.split(' '), ...flags], { stdio: 'pipe' });
    gemcube('export', stone, '--engine', 'web', '-o', join(out, name));
    gemcube('render', stone, '--tracer', 'exact', '--surroundings', 'none', '-o', join(out, name, 'exact.png'));

    const page = await browser.newPage();
    page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
    await page.goto(`${origin}/out/index.html`);
    const props = { ...drei, ior: IOR, bounces: Number(options.bounces) };
    const round = { folder: `/out/${name}`, side: Number(options.side), frames: Number(options.frames), drei: props };
    /** @type {Awaited<ReturnType<typeof import('./contest.js').contest>>} */
    const report = await page.evaluate(`import('/out/contest.js').then(({ contest }) => contest(${JSON.stringify(round)}))`);
    await page.close();

    adapter = report.adapter;
    report.results.forEach((result) => writeFileSync(join(out, name, `${result.name}.png`), result.picture.split(',')[1], 'base64'));
    const medians = report.results.map(({ times }) => times.sort((a, b) => a - b)[times.length >> 1]);
    const shares = (/** @type {'error' | 'right'} */ key) => report.results.map((result) => `${(100 * result[key]).toFixed(1)}%`);
    const figures = [...medians, medians[1] / medians[0]].map((figure) => figure.toFixed(1));
    console.log(`| ${[stone, fire, ...figures, ...shares('error'), ...shares('right')].join(' | ')} |`);
  }
}
console.log(`\nChromium ${browser.version()}, ${adapter}`);
await browser.close();
