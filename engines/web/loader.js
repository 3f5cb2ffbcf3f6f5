// Loads what one element's choices need: first enough for a frame, and then the rest of the true picture.

import { inscribe, lettered } from './engraving.js';
import { loadBundle, loadImages } from './files.js';
import { MaterialOverrides } from './overrides.js';
import { MATERIALS, Picks, known } from './picks.js';
import { buildPropTree } from './prop-tree.js';

/** @typedef {{can: string[], program: string[]}} Shading */
/** @typedef {{width: number, cells: Float32Array}} LampTable */
/** @typedef {import('./files.js').Light & {cubemap: import('./files.js').Cubemap, lampTable?: LampTable}} Light */
/**
 * @typedef {object} Surroundings
 * @property {Float32Array} rows The stones' BLASes. A folder of version 2 has the props' BVH here too.
 * @property {{size: number, texels: Uint8Array}} layers
 * @property {import('./prop-tree.js').PropTree} [tree]
 * @property {Uint32Array} [probes] In a folder of version 2.
 * @property {string[]} [bakeProbes]
 * @property {Shading[]} [tracers]
 * @property {Record<string, string[]>} [resolvers]
 *
 * @typedef {object} Loaded
 * @property {Record<string, import('./files.js').Mesh>} meshes
 * @property {{naming: import('./gl.js').Naming, programs: Record<string, string[]>, shadings: Shading[]}} shaders
 * @property {Map<string, ImageBitmap>} images
 * @property {Light[]} lights The stones', and the metal's.
 * @property {import('./engraving.js').Inscription} [inscription]
 * @property {Surroundings} [surroundings] Until these have loaded, secondary rays see only the environment.
 * @property {boolean} isComplete
 *
 * @typedef {object} Scene
 * @property {import('./picks.js').Choices} choices
 * @property {Picks} picks
 * @property {string} view
 * @property {MaterialOverrides} overrides
 * @property {Loaded} loaded
 */

export class Loader {
  /** Holds loaded files, so that going back to a choice downloads nothing. @type {Map<string, any>} */
  #files = new Map();
  /** Those of the last build alone, since a BVH is large. @type {{key: string, stop: AbortController, made?: Promise<unknown>, surroundings?: Surroundings} | undefined} */
  #build;

  /** @param {import('./files.js').Site} site */
  constructor(site) {
    this.site = site;
  }

  /** The letters that can be engraved, once a text has needed them. @returns {import('./engraving.js').Alphabet | undefined} */
  get alphabet() {
    return this.#files.get(this.site.engraving?.letters ?? '');
  }

  close() {
    this.#build?.stop.abort();
  }

  /** Loads files that hold the fields of one object between them. @param {...(string | null | undefined)} files */
  async #merged(...files) {
    const load = async (/** @type {string} */ file) => this.#files.get(file) ?? this.#files.set(file, await loadBundle(this.site, file)).get(file);
    return Object.assign({}, ...(await Promise.all(files.filter((file) => typeof file === 'string').map(load))));
  }

  /**
   * Enough to draw the choices, in the light that is at hand.
   * @param {import('./picks.js').Choices} choices
   * @returns {Promise<{scene: Scene, errors: unknown[]}>} With an error for each choice that is left out.
   */
  async first(choices) {
    const [{ site }, picks] = [this, new Picks(this.site, choices)];
    const [{ files }, errors] = [picks, [...picks.errors]];
    const lights = [files.lights.stones[Number(files.isColoured)], files.lights.metal].map((light) => light?.file);
    const letters = lettered(choices.engraving, site).text ? site.engraving?.letters : null;
    const [stage, meshes, shaders] = await Promise.all([files.stage, files.model, [files.shaders], [...lights, letters]].map((own) => this.#merged(...own)));
    const overrides = new MaterialOverrides(stage);
    MATERIALS.forEach((kind) => overrides.choose(kind, picks.live[kind], (error) => errors.push(/** @type {Error} */ (error))));
    const images = await loadImages(site, [stage.backdrop, ...overrides.stage.draws.flatMap((draw) => [draw.texture, ...(draw.maps ?? [])])]);
    if (choices.engraving && !site.engraving) errors.push(new RangeError('this folder was exported without --offer-engraving'));
    const { text } = lettered(choices.engraving, site, this.alphabet);
    const inscription = text && this.alphabet ? inscribe(text, this.alphabet, stage.blank) : undefined;
    const loaded = { meshes, shaders, images, inscription, lights: [], isComplete: false };
    return { scene: this.asLoaded({ choices, picks, view: known('view', stage.cameras, choices.view, errors), overrides, loaded }), errors };
  }

  /** A scene with all that has come for it by now. @param {Scene} scene @returns {Scene} */
  asLoaded(scene) {
    const [{ files }, has] = [scene.picks, (/** @type {string} */ file) => this.#files.has(file)];
    const own = files.lights.stones[Number(scene.overrides.isColoured)];
    const stones = has(own.file) ? own : files.lights.stones[Number(files.isColoured)];
    const lights = [stones, files.lights.metal ?? stones].map((light) => ({ ...light, cubemap: this.#files.get(light.file), lampTable: this.#files.get(light.lamps ?? '') }));
    const surroundings = this.#build?.key === keyOf(files) ? this.#build.surroundings : undefined;
    const isComplete = laterLights(scene).every(has) && (files.surroundings.length === 0 || Boolean(surroundings));
    return { ...scene, loaded: { ...scene.loaded, lights, surroundings, isComplete } };
  }

  /** Loads the scene's own light and its surroundings. It waits for them all, and then throws the first failure. @param {Scene} scene */
  async rest(scene) {
    const outcomes = await Promise.allSettled([...laterLights(scene).map((file) => this.#merged(file)), this.#surround(scene)]);
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }

  /** @param {Scene} scene */
  #surround({ picks: { files }, overrides: { stage }, loaded }) {
    if (files.surroundings.length === 0) return undefined;
    if (this.#build?.key !== keyOf(files)) {
      this.#build?.stop.abort();
      this.#build = { key: keyOf(files), stop: new AbortController() };
    }
    const build = this.#build;
    const both = () => Promise.all([this.#merged(...files.surroundings), stage.piece?.tree && buildPropTree(stage, loaded.meshes, build.stop.signal)]);
    return (build.made ??= both().then(
      ([surroundings, tree]) => (build.surroundings = { ...surroundings, tree }),
      (error) => ((build.made = undefined), Promise.reject(error)),
    ));
  }
}

/** @param {import('./files.js').Files} files */
const keyOf = (files) => [files.stage, files.surroundings].join();

/** @param {Scene} scene */
function laterLights({ picks: { files: { lights } }, overrides }) {
  const own = lights.stones[Number(overrides.isColoured)];
  return [own.file, own.lamps, lights.metal?.lamps].filter((file) => typeof file === 'string');
}
