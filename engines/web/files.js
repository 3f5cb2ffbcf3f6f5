// Fetches an exported folder and unpacks it into plain data, for the element and for three.js alike.

import { migrate } from './migrate.js';

const [OLDEST_VERSION, VERSION] = [2, 3];
/** How long to wait before each retry. */
const PAUSES_MS = [500, 2000];
/** Long work yields to the event loop this often. */
const SLICE_MS = 16;
/** Unpacking looks at the clock after this many numbers. */
const RUN = 50_000;
const PACKED_SLICE = 65_536;
/** @type {Record<string, any>} */
const ARRAYS = { f32: Float32Array, u32: Uint32Array, u16: Uint16Array, u8: Uint8Array };

/**
 * @typedef {object} Site An export's `scene.json`.
 * @property {number} version
 * @property {URL} folder
 * @property {string} alt
 * @property {string} poster
 * @property {string} surround
 * @property {{aspect: number}} camera
 * @property {string} sku
 * @property {string | null} prices
 * @property {{letters: string, maxLength: number} | null} engraving
 * @property {Offer[]} offers
 * @property {Record<string, Files>} stages By the variant's name.
 *
 * @typedef {{kind: string, part: string | null, followsWhole: boolean, swatches: Swatch[]}} Offer
 * @typedef {{name: string, title: string, colours: string[], isShown: boolean, isOpaque: boolean, remakes: boolean, ignores: number[]}} Swatch
 * @typedef {{file: string, lamps?: string | null, scale: number, mean: number[], followsCamera: boolean}} Light
 * @typedef {{size: number, texels: Uint16Array}} Cubemap
 * @typedef {{positions: Float32Array, normals: Float32Array, uvs?: Float32Array, indices: Uint32Array, sphere?: number[]}} Mesh
 *
 * @typedef {object} Files A list of files holds the fields of one object between them.
 * @property {{centre: number[], radius: number}} bounds
 * @property {string[]} stage
 * @property {string[]} model
 * @property {string} shaders
 * @property {string} threeShaders
 * @property {string[]} surroundings
 * @property {{stones: Light[], metal: Light | null}} lights `stones` has a diamond's, then a coloured stone's.
 * @property {boolean} isColoured
 * @property {Record<string, Partial<Files>>} [builds] What differs in each other build of the piece.
 *
 * @typedef {object} Draw
 * @property {string} mesh
 * @property {number} first
 * @property {number} count
 * @property {boolean} isMirrored
 * @property {boolean} [isBackdrop]
 * @property {boolean} [isSeeThrough]
 * @property {string | null} [texture]
 * @property {(string | null)[]} [maps]
 * @property {Record<string, number>} [detail]
 *
 * @typedef {object} Stage What `stage.rs` writes. Instances are the stones and then the props, as they are drawn.
 * @property {number} tableWidth
 * @property {Float32Array} rows
 * @property {Uint32Array} cells
 * @property {Record<string, any>} [wholeView] Fields of the view that hold only once the surroundings have loaded.
 * @property {{record: Record<string, any>, rows: Float32Array, probeTexels: number, tree?: object | null, tailBounces?: number} | null} piece
 * @property {{numbers: Float32Array, length: number, places: Record<string, number>, inclusionStarts: number[]}} stones
 * @property {Record<string, any>} view
 * @property {{numbers: Float32Array, places: Record<string, number>}} packedView
 * @property {Sample[]} samples
 * @property {Record<string, any>} post
 * @property {Constants} constants
 * @property {Layout} layout
 * @property {Draw[]} draws
 * @property {{placements: Float32Array, surfaces: Float32Array, parts: number[], nodes: number[], namedParts: Record<string, number[]>, areMetal: boolean[], areFinished: boolean[], largestStone: number | null}} instances
 * @property {import('./selectors.js').PartTable} parts
 * @property {Record<string, Record<string, Record<string, any>>>} choices
 * @property {Record<string, import('./camera.js').Saved>} cameras
 * @property {Float32Array} landmarks
 * @property {{size: number, texels: Uint8Array}} [shadow]
 * @property {string} [backdrop]
 * @property {import('./engraving.js').Blank} [blank]
 *
 * @typedef {{indexShifts: number[], inPixel: number[], onLens: number[]}} Sample
 * @typedef {Record<'faceUpPath' | 'leastTransmitted' | 'neighbourPath' | 'minBrilliantIor' | 'opaque' | 'bloomSide' | 'bloomLevels' | 'glintPatch', number> & {denoiserSpacings: number[]}} Constants
 *
 * @typedef {object} Layout Offsets and lengths, in floats.
 * @property {Record<string, number>} attributes The vertex attributes' locations.
 * @property {number} placementLength
 * @property {Record<string, number>} surface In a prop's record.
 * @property {Record<string, number[] | undefined>} piece In the piece's rows: that of the first stone or prop, and the stride.
 * @property {Record<string, number>} engine In the records of a three.js material.
 */

/** The browser lacks a required feature, so a retry is no use. */
export class Unsupported extends Error {}

export const pause = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Runs a generator to its end, and keeps the page responsive meanwhile.
 * @type {<T>(steps: Generator<undefined, T>, signal?: AbortSignal) => Promise<T>}
 */
export async function inSlices(steps, signal) {
  for (let start = performance.now(); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - start < SLICE_MS) continue;
    await pause();
    signal?.throwIfAborted();
    start = performance.now();
  }
}

/**
 * Downloads a file, and retries after a dropped connection or a server error.
 * @param {URL} address
 * @param {RequestCache} [cache]
 */
async function download(address, cache) {
  for (let tries = 0; ; tries++) {
    let isFinal = tries === PAUSES_MS.length;
    try {
      const response = await fetch(address, { cache });
      if (response.ok) return await response.blob();
      isFinal ||= response.status < 500;
      throw new Error(`status ${response.status}`);
    } catch (cause) {
      if (isFinal) throw new Error(`cannot load ${address.origin}${address.pathname}: ${/** @type {Error} */ (cause).message}`, { cause });
    }
    await pause(PAUSES_MS[tries]);
  }
}

/**
 * Loads `scene.json`. That file alone has no checksum in its address, so it is always revalidated.
 * @param {string | URL} source The folder's address.
 * @returns {Promise<Site>}
 */
export async function loadSite(source) {
  const folder = new URL(source, document.baseURI);
  folder.pathname = folder.pathname.replace(/\/?(index\.html|scene\.json)?$/, '/');
  const site = JSON.parse(await (await download(new URL('scene.json', folder), 'no-cache')).text());
  if (!(site.version <= VERSION)) throw new Error(`scene.json has format version ${site.version}, and this script reads up to ${VERSION}`);
  if (site.version < OLDEST_VERSION) throw new Error(`a folder of version ${site.version} holds its own scripts: open its index.html, or export it again`);
  return { ...migrate(site.version, 'scene.json', site), folder };
}

/**
 * Loaded files by their address in a folder, which includes a checksum. So a page's elements share identical
 * environments and shaders, whichever folder they came from.
 */
const loaded = /** @type {Map<string, WeakRef<any>>} */ (new Map());
/** Downloads under way, by their whole address. One folder's trouble must not become another's. */
const loading = /** @type {Map<string, Promise<any>>} */ (new Map());

/** @type {(site: Site, file: string, decode: (blob: Blob) => Promise<object>) => Promise<any>} */
async function shared(site, file, decode) {
  const address = new URL(file, site.folder);
  const known = loaded.get(file)?.deref() ?? loading.get(address.href);
  if (known) return known;
  // The browser may have cached a file that was cut off, as while the folder was being uploaded.
  const afresh = async (/** @type {unknown} */ error) => (error instanceof Unsupported ? Promise.reject(error) : decode(await download(address, 'reload')));
  const contents = download(address).then((blob) => decode(blob).catch(afresh)).finally(() => loading.delete(address.href));
  loading.set(address.href, contents);
  loaded.set(file, new WeakRef(await contents));
  return contents;
}

/** @type {(site: Site, file: string) => Promise<any>} */
export const loadBundle = (site, file) => shared(site, file, async (blob) => migrate(site.version, file, await unbundle(blob)));

/**
 * Each texture that the draws name, by its address.
 * @type {(site: Site, files: (string | null | undefined)[]) => Promise<Map<string, ImageBitmap>>}
 */
export async function loadImages(site, files) {
  const decode = (/** @type {Blob} */ blob) => createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
  const wanted = files.filter((file) => typeof file === 'string');
  return new Map(await Promise.all(wanted.map(async (file) => /** @type {const} */ ([file, await shared(site, file, decode)]))));
}

/** @param {Blob} blob */
async function unbundle(blob) {
  if (typeof DecompressionStream === 'undefined') throw new Unsupported('it needs iOS 16.4 or a newer browser');
  let start = 0;
  const slices = new ReadableStream({
    async pull(queue) {
      if (start >= blob.size) return queue.close();
      // Each chunk is inflated in one task, so small chunks keep the page responsive.
      queue.enqueue(new Uint8Array(await blob.slice(start, (start += PACKED_SLICE)).arrayBuffer()));
    },
  });
  const bytes = new Uint8Array(await new Response(slices.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer());
  const end = 4 + new DataView(bytes.buffer).getUint32(0, true);
  /** @type {[any, any][]} */
  const arrays = [];
  const contents = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)), (_, value) => {
    if (!value?.packedArray) return value;
    arrays.push([new ARRAYS[value.packedArray.type](value.packedArray.length), value.packedArray]);
    return arrays[arrays.length - 1][0];
  });
  await inSlices((function* () {
    for (const [array, about] of arrays) yield* unpack(array, about, bytes.subarray(end + about.start));
  })());
  return contents;
}

/**
 * Decodes one packed array in short runs.
 * @param {Float32Array} array
 * @param {{columns: number, width: number, isSteps?: boolean, unit?: number}} about
 * @param {Uint8Array} bytes
 */
function* unpack(array, { columns, width, isSteps, unit }, bytes) {
  const rows = array.length / columns;
  // With no unit, a float is stored as its bits.
  const target = array instanceof Float32Array && !unit ? new Uint32Array(array.buffer) : array;
  const factor = unit ?? 1;
  for (let column = 0; column < columns; column++) {
    for (let first = 0, value = 0; first < rows; first += RUN) {
      const end = Math.min(first + RUN, rows);
      for (let row = first; row < end; row++) {
        let word = 0;
        for (let byte = 0; byte < width; byte++) word |= bytes[(column * width + byte) * rows + row] << (8 * byte);
        value = isSteps ? (value + ((word >>> 1) ^ -(word & 1))) | 0 : word;
        target[row * columns + column] = value * factor;
      }
      yield;
    }
  }
}

/**
 * Joins tables, and pads them to whole rows of a texture.
 * @template {Float32Array | Uint32Array} T
 * @param {T[]} tables
 * @param {number} perRow
 * @returns {{texels: T, height: number}}
 */
export function inRows(tables, perRow) {
  const height = Math.floor(tables.reduce((sum, table) => sum + table.length, 0) / perRow) + 1;
  const texels = new /** @type {any} */ (tables[0].constructor)(height * perRow);
  tables.reduce((start, table) => (texels.set(table, start), start + table.length), 0);
  return { texels, height };
}

/** @type {(cubemap: Cubemap) => Uint16Array[]} */
export const facesOf = ({ size, texels }) => [0, 1, 2, 3, 4, 5].map((face) => texels.subarray(4 * size * size * face, 4 * size * size * (face + 1)));
