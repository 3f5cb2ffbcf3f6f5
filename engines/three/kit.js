// Loads an exported folder into plain data, for the page's viewer and for three.js alike.

import { readModel } from './model.js';

const VERSION = 1;

/**
 * @typedef {object} Cubemap
 * @property {number} size
 * @property {Uint16Array[]} faces RGBA half floats.
 * @property {boolean} followsCamera
 *
 * @typedef {object} Look The shaders' records, field for field.
 * @property {import('./model.js').Group[]} groups
 * @property {Record<string, any>} light
 * @property {Record<string, any>[]} samples For each sample, the fields of `light` that differ.
 * @property {Record<string, any>} develop
 *
 * @typedef {object} Kit
 * @property {{centre: number[], radius: number}} bounds
 * @property {{eye: number[], target: number[], up: number[], right: number[], fov: number, aspect: number}} camera
 * @property {Look} look
 * @property {Record<string, string>} shaders
 * @property {import('./model.js').Batch[]} batches
 * @property {{width: number, rows: Float32Array, cells: Uint32Array}} tables
 * @property {Cubemap[]} normals One for each shape, if the tracer reads them.
 * @property {Cubemap} environment
 * @property {Cubemap} metalEnvironment
 * @property {{size: number, texels: Uint8Array}} [shadow]
 */

/**
 * @param {string | URL} folder Its address, with the final slash.
 * @returns {Promise<Kit>}
 */
export async function loadKit(folder) {
  const get = async (/** @type {string} */ name) => {
    const response = await fetch(new URL(name, new URL(folder, location.href)));
    if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
    return response;
  };
  const inflate = async (/** @type {string} */ name) =>
    new Response((await get(name)).body?.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
  const cubemaps = async (/** @type {any} */ about) => (about ? unpack(await inflate(about.file), about) : []);

  const { version, bakes, look, ...scene } = await (await get('scene.json')).json();
  if (version !== VERSION) throw new Error(`scene.json has format version ${version}, and this script reads ${VERSION}`);
  const shader = async (/** @type {string} */ name) => [name, await (await get(`shaders/${name}`)).text()];
  const [shaders, batches, facets, normals, [environment], [metalEnvironment], shadow] = await Promise.all([
    Promise.all(look.shaders.map(shader)),
    get('model.glb').then(async (response) => readModel(await response.arrayBuffer(), look.groups)),
    inflate('facets.bin'),
    cubemaps(bakes.normals),
    cubemaps(scene.environment),
    cubemaps(scene.metalEnvironment),
    scene.shadowSize && inflate('shadow.bin'),
  ]);
  const rows = new Float32Array(facets, 0, 4 * bakes.rows);
  return {
    bounds: scene.bounds,
    camera: scene.camera,
    look,
    shaders: Object.fromEntries(shaders),
    batches,
    tables: { width: bakes.width, rows, cells: new Uint32Array(facets, rows.byteLength, bakes.cells) },
    normals,
    environment,
    metalEnvironment: metalEnvironment ?? environment,
    shadow: shadow && { size: scene.shadowSize, texels: new Uint8Array(shadow) },
  };
}

/**
 * Each channel is stored as zigzag steps between neighbours: all their low bytes, then all their high bytes.
 * @param {ArrayBuffer} packed
 * @param {{size: number, droppedBits: number, followsCamera?: boolean}} about
 * @returns {Cubemap[]}
 */
function unpack(packed, { size, droppedBits, followsCamera = false }) {
  const [bytes, texels] = [new Uint8Array(packed), new Uint16Array(packed.byteLength / 2)];
  const count = texels.length / 4;
  for (let channel = 0; channel < 4; channel++) {
    for (let texel = 0, value = 0; texel < count; texel++) {
      const step = bytes[2 * channel * count + texel] | (bytes[(2 * channel + 1) * count + texel] << 8);
      value += (step >> 1) ^ -(step & 1);
      texels[4 * texel + channel] = value << droppedBits;
    }
  }
  const face = (/** @type {number} */ number) => texels.subarray(4 * size * size * number, 4 * size * size * (number + 1));
  return Array.from({ length: count / (6 * size * size) }, (_, cube) => ({
    size,
    followsCamera,
    faces: [0, 1, 2, 3, 4, 5].map((number) => face(6 * cube + number)),
  }));
}

/**
 * Pads a table to whole rows of a texture.
 * @template {Float32Array | Uint32Array} T
 * @param {T} values
 * @param {number} perRow
 * @returns {{texels: T, height: number}}
 */
export function inRows(values, perRow) {
  const height = Math.floor(values.length / perRow) + 1;
  const texels = new /** @type {any} */ (values.constructor)(height * perRow);
  texels.set(values);
  return { texels, height };
}
