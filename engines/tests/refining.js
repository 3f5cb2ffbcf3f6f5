// How a still picture gets its paths, and does without them on a GPU that is slow or frail.

import assert from 'node:assert/strict';
import { openShop, runAll, seen, until } from './shopper.js';

/** @typedef {import('playwright-core').Page} Page */

const SIDE = 200;
const TILE = 64 * 64;

/**
 * Stands in for a GPU: it counts the pixels that the path tracer is given between two fences, and draws none of them.
 * @param {{msPerPixel?: number, losesContext?: boolean, refusesShader?: boolean}} faults
 */
function fakeGpu({ msPerPixel = 0, losesContext, refusesShader }) {
  const gl = /** @type {any} */ (WebGL2RenderingContext.prototype);
  const [turns, dueTimes] = [(/** @type {any} */ (window).turns = /** @type {number[]} */ ([])), new Map()];
  let pixels = 0;
  /** @type {(name: string, own: (context: any, original: Function, ...rest: any[]) => unknown) => void} */
  const wrap = (name, own) => {
    const original = gl[name];
    gl[name] = function (/** @type {any[]} */ ...rest) { return own(this, original.bind(this), ...rest); };
  };
  wrap('shaderSource', (_, original, shader, source) => original(shader, refusesShader && source.includes('target3') ? 'too long' : source));
  wrap('drawArrays', (context, original, ...rest) => {
    if (context.getParameter(context.DRAW_BUFFER3) !== context.COLOR_ATTACHMENT3) return original(...rest);
    const [, , width, height] = context.getParameter(context.isEnabled(context.SCISSOR_TEST) ? context.SCISSOR_BOX : context.VIEWPORT);
    pixels += width * height;
    return losesContext && context.getExtension('WEBGL_lose_context')?.loseContext();
  });
  wrap('fenceSync', (_, original, ...rest) => {
    const fence = original(...rest);
    dueTimes.set(fence, performance.now() + msPerPixel * pixels);
    if (pixels > 0) turns.push(pixels);
    pixels = 0;
    return fence;
  });
  wrap('getSyncParameter', (context, original, fence, name) => (performance.now() < dueTimes.get(fence) ? context.UNSIGNALED : original(fence, name)));
}

/** @type {(page: Page, attributes?: string) => Promise<{isTraced: boolean, turns: number[]}>} */
async function refined(page, attributes = '') {
  await openShop(page, `<gem-viewer src="/site/stone/" ${attributes} style="width: ${SIDE}px"></gem-viewer>`);
  await until(page);
  return page.evaluate('({ isTraced: document.querySelector("gem-viewer").isTraced, turns })');
}

/** @type {(faults: Parameters<typeof fakeGpu>[0]) => import('./shopper.js').Scenarios[string]} */
const fallsBack = (faults) => ({
  mayComplain: true,
  async run(page) {
    await page.addInitScript(fakeGpu, faults);
    assert.deepEqual(await refined(page, 'surroundings="baked"'), { isTraced: false, turns: [] });
    const baked = await seen(page);
    const { isTraced, turns } = await refined(page);
    assert.deepEqual([isTraced, turns.length > 0 && turns.length < 10, await seen(page)], [false, !faults.refusesShader, baked]);
  },
});

await runAll({
  'paths come unasked, in turns that are as small as the GPU needs': {
    async run(page) {
      await page.addInitScript(fakeGpu, { msPerPixel: 15 / TILE });
      const { isTraced, turns } = await refined(page);
      assert.deepEqual([isTraced, turns[0], Math.max(...turns) <= 4 * TILE], [true, TILE, true]);
      assert.equal(turns.reduce((a, b) => a + b), 8 * Math.ceil(SIDE / 64) ** 2 * TILE);
    },
  },
  'a slow GPU keeps the baked picture': fallsBack({ msPerPixel: 600 / TILE }),
  'so does one that loses its context over the paths': fallsBack({ losesContext: true }),
  'so does one that cannot compile them': fallsBack({ refusesShader: true }),
});
