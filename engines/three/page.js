// The page: shows the poster until the stone can be drawn, refines a still view, and then rests.
// The body's `data-state` is loading, refining, still, lost or failed.

import { loadKit } from './kit.js';
import { occludersOf } from './occluders.js';
import { Orbit } from './orbit.js';
import { Viewer } from './viewer.js';

/** Finer screens look no better, and cost more. */
const MOST_PIXEL_RATIO = 2;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const show = (/** @type {string} */ state) => (document.body.dataset.state = state);

/** @param {unknown} fault */
function fail(fault) {
  show('failed');
  /** @type {HTMLElement} */ (document.querySelector('p')).textContent = 'This browser cannot show the live view.';
  console.error(fault);
}

async function start() {
  const gl = canvas.getContext('webgl2', { antialias: false, depth: false });
  if (!gl) throw new Error('there is no WebGL 2');
  /** @type {Viewer | undefined} */
  let viewer;
  canvas.addEventListener('webglcontextlost', (event) => {
    // Without this the browser never gives it back.
    event.preventDefault();
    viewer = undefined;
    show('lost');
  });
  const kit = await loadKit(new URL('.', import.meta.url));
  const occluders = await occludersOf(kit);
  const orbit = new Orbit(kit);
  let [samples, request] = [0, 0];

  const frame = () => {
    if (gl.isContextLost()) return;
    try {
      viewer ??= new Viewer(gl, kit, occluders);
      const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
      const size = [canvas.clientWidth, canvas.clientHeight].map((pixels) => Math.max(Math.round(pixels * ratio), 1));
      if (size.join() !== viewer.sample.size.join()) {
        [canvas.width, canvas.height, samples] = [size[0], size[1], 0];
        viewer.resize(size);
      }
      viewer.draw(orbit, samples++);
    } catch (fault) {
      return gl.isContextLost() ? undefined : fail(fault);
    }
    const isDone = samples >= kit.look.samples.length;
    show(isDone ? 'still' : 'refining');
    if (!isDone) request = requestAnimationFrame(frame);
  };
  const restart = () => {
    samples = 0;
    if (viewer) show('refining');
    cancelAnimationFrame(request);
    request = requestAnimationFrame(frame);
  };
  canvas.addEventListener('webglcontextrestored', restart);
  orbit.listen(canvas, restart);
  new ResizeObserver(restart).observe(canvas);
}

start().catch(fail);
