// The uniform data of a three.js material, laid out as `host/engine_rows.wgsl` says.

import { shiftIor } from './overrides.js';

/**
 * @typedef {object} Lighting
 * @property {import('three').CubeTexture} stones
 * @property {import('three').CubeTexture} metal
 * @property {import('./files.js').Light[]} [exported] The stones' and the metal's lights, unless the user gave one.
 *
 * @typedef {object} Optics Changes show in the next frame.
 * @property {number | ArrayLike<number>} ior A single number sets green's index, and keeps the dispersion.
 * @property {number | ArrayLike<number>} absorption Per radius.
 * @property {number} bounces
 */

/**
 * @param {import('./files.js').Stage} stage
 * @param {Lighting} lighting
 * @param {{sphere?: number[], stone?: Float32Array, surface?: Float32Array}} own
 */
export function recordsOf(stage, { stones: cubemap, exported }, { sphere = [], stone, surface }) {
  const [{ numbers: view, places }, starts] = [stage.packedView, stage.layout.engine];
  const numbers = new Float32Array(starts.view + view.length + stage.stones.length);
  numbers.set(sphere, starts.sphere);
  numbers.set([0, 1].map((i) => Number(exported?.[i].followsCamera ?? false)).concat(stage.post.exposure), starts.light);
  numbers.set(surface?.subarray(0, starts.view - starts.surface) ?? [], starts.surface);
  numbers.set(view, starts.view);
  numbers.set(stone ?? [], starts.view + view.length);
  const ofView = (/** @type {string} */ name, length = 3) => numbers.subarray(starts.view + places[name], starts.view + places[name] + length);
  const ofStone = (/** @type {string} */ name, length = 3) => numbers.subarray(starts.view + view.length + stage.stones.places[name]).subarray(0, length);

  const scale = ofView('environment_scale');
  if (exported) {
    scale.set(scale.map((part) => part * exported[0].scale));
    ofStone('haze_light').set(exported[0].mean);
  } else {
    ['emission', 'haze_light'].forEach((name) => ofStone(name).set(ofStone(name).map((part, i) => part * scale[i])));
    for (const whose of ['environment', 'metal_environment']) {
      // three.js mirrors a cubemap that was loaded, and not one that it rendered.
      ofView(`${whose}_from_world`, 9).set([cubemap.isRenderTargetTexture ? 1 : -1, 0, 0, 0, 1, 0, 0, 0, 1]);
      ofView(`${whose}_scale`).fill(1);
    }
  }

  const triple = (/** @type {any} */ value) => value.toArray?.() ?? value;
  /** @type {Optics} */
  const optics = {
    get ior() { return ofStone('ior'); },
    set ior(value) { if (typeof value === 'number') shiftIor(ofStone('ior'), value); else ofStone('ior').set(triple(value)); },
    get absorption() { return ofStone('absorption'); },
    set absorption(value) {
      ofStone('absorption').set(typeof value === 'number' ? [value, value, value] : triple(value));
      if ('band_spread' in stage.stones.places) ofStone('band_spread').fill(0);
    },
    get bounces() { return ofStone('bounces')[0]; },
    set bounces(value) { ofStone('bounces')[0] = value; },
  };
  return { numbers, optics };
}
