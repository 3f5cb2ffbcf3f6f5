// One element's render loop: loads what its choices need, draws at reduced resolution while the camera moves,
// accumulates samples once it stops, and then idles.

import { Camera } from './camera.js';
import { Film } from './film.js';
import { loadBundle, loadImages, pause } from './files.js';
import { finished } from './gl.js';
import { Gpu } from './gpu.js';
import { MaterialOverrides } from './overrides.js';
import { Passes } from './passes.js';

/** Finer screens look no better, and cost more. */
const MAX_PIXEL_RATIO = 2;
const MAX_PIXELS = 4_000_000;
/** Dynamic resolution: while the camera moves, the film's side is scaled by one of these, according to frame time. */
const SCALES = [1, 0.7, 0.5, 0.35, 0.25];
const [QUICK_MS, SLOW_MS] = [12, 34];
const QUICK_FRAMES = 15;
const MAX_SAMPLES_PER_TURN = 8;
/** The camera counts as at rest this long after its last move. */
const REST_MS = 120;
const GLIDE_MS = 450;
const RADIANS_PER_MS = 0.0004;

/** @typedef {{gem: string | null, metal: string | null, finish: string | null, variant: string | null, view: string | null}} Choices */
/**
 * @typedef {object} Listener
 * @property {(state: string) => void} state
 * @property {(error: unknown, isFatal: boolean) => void} error
 * @property {(shown: Choices | undefined) => void} lacks A download failed. It gives the choices that stay, if the new ones cannot be shown.
 */

export class RenderLoop {
  /** @type {Camera | undefined} */
  camera;
  spins = false;
  /** @type {{choices: Choices, variant: string, overrides: MaterialOverrides, loaded: import('./passes.js').Loaded} | undefined} */
  #wanted;
  /** What the canvas shows. @type {{choices: Choices, variant: string, overrides: MaterialOverrides} | undefined} */
  shown;
  /** @type {Passes | undefined} */
  #passes;
  /** @type {RenderLoop['shown']} */
  #passesFor;
  /** @type {Film | undefined} */
  #film;
  /** Holds loaded files, so that going back to a choice downloads nothing. @type {Map<string, any>} */
  #files = new Map();
  /** @type {{from: import('./camera.js').Place, start: number} | undefined} */
  #glide;
  /** @type {((film: Film) => void)[]} */
  #onStill = [];
  #resolution = { level: 0, quickFrames: 0, sampleMs: SLOW_MS };
  #pose = { saved: {}, view: '' };
  #choice = 0;
  #samples = 0;
  /** Whether the canvas shows the camera and the choices as they are, however coarsely. */
  #isCurrent = false;
  #movedAt = -Infinity;
  #isLoading = true;
  #isRunning = false;
  #isVisible = false;

  /** @param {import('./files.js').Site} site @param {HTMLCanvasElement} canvas @param {Listener} listener */
  constructor(site, canvas, listener) {
    this.site = site;
    this.canvas = canvas;
    this.listener = listener;
  }

  /** Whether a file is still to come. */
  get isLoading() {
    return this.#isLoading;
  }

  /** @param {string} file */
  async #bundle(file) {
    this.#files.set(file, this.#files.get(file) ?? (await loadBundle(this.site, file)));
    return this.#files.get(file);
  }

  /**
   * Loads and applies the choices. An unknown choice is reported and ignored. The picture follows at once, in the light
   * that is at hand, and again when its own light and its surroundings have come.
   * @param {Choices} choices
   */
  async choose(choices) {
    const choice = ++this.#choice;
    const known = (/** @type {string} */ kind, /** @type {object} */ all, /** @type {string | null} */ name) => {
      const found = Object.keys(all).find((own) => own.toLowerCase() === (name ?? '').trim().toLowerCase());
      if (found === undefined) this.listener.error(new RangeError(`there is no ${kind} called "${name}" among [${Object.keys(all).slice(1).join(', ')}]`), false);
      return found ?? '';
    };
    const variant = known('variant', this.site.stages, choices.variant);
    const files = this.site.stages[variant];
    const first = files.lights.stones[Number(files.isColoured)];
    let isShown = false;
    this.#isLoading = true;
    try {
      const [stage, meshes, shaders] = await Promise.all([files.stage, files.model, files.shaders, first.file, (files.lights.metal ?? first).file].map((file) => this.#bundle(file)));
      const overrides = new MaterialOverrides(stage);
      for (const kind of /** @type {const} */ (['gem', 'metal', 'finish'])) overrides.choose(kind, choices[kind], (error) => this.listener.error(error, false));
      const images = await loadImages(this.site, [stage.backdrop, ...overrides.stage.draws.flatMap((draw) => [draw.texture, ...(draw.maps ?? [])])]);
      if (choice !== this.#choice) return;
      this.#aim(stage.cameras, known('view', stage.cameras, choices.view), files, stage);

      const own = files.lights.stones[Number(overrides.isColoured)];
      const show = () => {
        const stones = this.#files.has(own.file) ? own : first;
        const [light, metalLight] = [stones, files.lights.metal ?? stones].map((light) => ({ ...light, cubemap: this.#files.get(light.file) }));
        const surroundings = this.#files.get(files.surroundings ?? '');
        [this.#wanted, isShown] = [{ choices, variant, overrides, loaded: { meshes, shaders, images, light, metalLight, surroundings } }, true];
        this.restart();
      };
      const later = [own.file, files.surroundings].filter((file) => file !== null).filter((file) => !this.#files.has(file));
      // A frame is drawn before they are even asked for.
      if (later.length > 0) await new Promise((drawn) => (this.#onStill.push(drawn), show()));
      const outcomes = await Promise.allSettled(later.map((file) => this.#bundle(file)));
      if (choice !== this.#choice) return;
      this.#isLoading = false;
      show();
      const failure = outcomes.find((outcome) => outcome.status === 'rejected');
      if (failure) throw failure.reason;
    } catch (error) {
      if (choice !== this.#choice) return;
      this.listener.error(error, !this.#wanted);
      if (!this.#wanted) return;
      this.#isLoading = false;
      this.listener.lacks(isShown ? undefined : this.#wanted.choices);
      this.restart();
    }
  }

  /**
   * Switches to a view's camera. A variant has its own, which applies unless the user has moved the camera.
   * @param {Record<string, import('./camera.js').Saved>} cameras
   * @param {string} view
   * @param {import('./files.js').Files} files
   * @param {import('./files.js').Stage} stage
   */
  #aim(cameras, view, files, stage) {
    const [before, pose] = [this.camera, this.#pose];
    this.#pose = { saved: cameras[view], view };
    if (pose.saved === cameras[view]) return;
    const { largestStone, placements } = stage.instances;
    const stone = largestStone === null ? undefined : [3, 7, 11].map((at) => placements[12 * largestStone + at]);
    this.camera = new Camera(cameras[view], files.bounds, this.site.camera.aspect, stage.landmarks, stone);
    if (!before) return;
    const goesHome = before.isHome || this.#glide || pose.view !== view;
    Object.assign(this.camera, { place: before.place, fit: before.fit, aspect: before.aspect });
    if (goesHome) this.reset();
  }

  /** @param {(camera: Camera) => void} change */
  move(change) {
    if (!this.camera) return;
    change(this.camera);
    [this.#glide, this.#movedAt] = [undefined, performance.now()];
    this.restart();
  }

  reset() {
    const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
    if (this.camera && !this.camera.isHome) this.#glide = { from: this.camera.place, start: isCalm ? -Infinity : performance.now() };
    this.restart();
  }

  /** While off screen, the loop frees its GPU resources. @param {boolean} isVisible */
  setVisible(isVisible) {
    this.#isVisible = isVisible;
    this.#run();
  }

  restart() {
    [this.#samples, this.#isCurrent] = [0, false];
    if (this.#passes && this.#isVisible) this.listener.state('refining');
    this.#run();
  }

  /**
   * Renders the whole picture again, on screen or not, and passes its film to `read`.
   * @template T
   * @param {(film: Film) => T} read
   * @returns {Promise<T>}
   */
  async whenStill(read) {
    while (this.#isLoading) await new Promise((shown) => (this.#onStill.push(shown), this.#run())).then(() => pause(50));
    return new Promise((resolve) => (this.#onStill.push((film) => resolve(read(film))), this.restart()));
  }

  get #hasWork() {
    const isUnfinished = this.#samples < (this.#wanted?.overrides.stage.indexShifts.length ?? 0) || this.spins || Boolean(this.#glide);
    return Boolean(this.#wanted) && (this.#onStill.length > 0 || (this.#isVisible && isUnfinished));
  }

  async #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      for (let last = performance.now(); this.#hasWork; ) {
        const [gpu, now] = [await Gpu.get(), performance.now()];
        const passes = await this.#passesOn(gpu);
        this.#animate(now, now - last);
        last = now;
        const isMoving = now - this.#movedAt < REST_MS;
        if (isMoving && this.#isCurrent) await pause(16);
        else await gpu.inTurn(this.#samples, () => this.#draw(gpu, passes, isMoving));
        if (gpu.isLost) {
          this.#samples = 0;
          this.listener.state('lost');
          await pause(100);
        } else if (isMoving) await new Promise(requestAnimationFrame);
      }
    } catch (error) {
      this.listener.error(error, true);
    }
    this.#film?.free();
    this.#film = undefined;
    if (!this.#isVisible) this.#passes = void this.#passes?.free();
    this.#isRunning = false;
  }

  /** @param {Gpu} gpu */
  async #passesOn(gpu) {
    while (this.#wanted && (this.#passes?.gpu !== gpu || this.#passesFor !== this.#wanted)) {
      const [old, wanted] = [this.#passes, this.#wanted];
      if (old?.gpu !== gpu) this.#film = undefined;
      const passes = new Passes(gpu, wanted.overrides, wanted.loaded);
      old?.free();
      [this.#passes, this.#passesFor] = [passes, wanted];
      await passes.compiled;
      this.#samples = 0;
    }
    return /** @type {Passes} */ (this.#passes);
  }

  /** @param {number} now @param {number} elapsed */
  #animate(now, elapsed) {
    const spins = this.spins && this.#onStill.length === 0;
    if (this.#glide) {
      const share = Math.min(Math.max(now - this.#glide.start, 0) / GLIDE_MS, 1);
      this.camera?.glide(this.#glide.from, share * share * (3 - 2 * share));
      if (share === 1) this.#glide = undefined;
    } else if (spins) this.camera?.turn(RADIANS_PER_MS * Math.min(elapsed, 200), 0);
    else return;
    [this.#samples, this.#isCurrent, this.#movedAt] = [0, false, now];
  }

  /** @param {Gpu} gpu @param {Passes} passes @param {boolean} isMoving */
  async #draw(gpu, passes, isMoving) {
    const [{ canvas }, camera, resolution] = [this, /** @type {Camera} */ (this.camera), this.#resolution];
    const box = [canvas.clientWidth || 512, canvas.clientHeight || 512];
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO, Math.sqrt(MAX_PIXELS / (box[0] * box[1])));
    const size = box.map((pixels) => Math.max(Math.round(pixels * ratio * (isMoving ? SCALES[resolution.level] : 1)), 1));
    if (gpu.isLost) return;
    if (this.#film?.size.join() !== size.join()) {
      this.#film?.free();
      [this.#film, this.#samples] = [new Film(gpu.gl, size), 0];
    }
    const [film, first, total] = [/** @type {Film} */ (this.#film), this.#samples, passes.stage.indexShifts.length];
    const count = first === 0 ? 1 : Math.min(Math.max(Math.floor(SLOW_MS / resolution.sampleMs), 1), MAX_SAMPLES_PER_TURN, total - first);
    const [start, wasLoading] = [performance.now(), this.#isLoading];
    camera.resize(box[0] / box[1]);
    for (let sample = first; sample < first + count; sample++) passes.addSample(film, camera, sample);
    // A reduced-resolution frame counts as no sample, so that a full-resolution one follows.
    [this.#samples, this.#isCurrent] = [isMoving ? 0 : first + count, true];
    passes.postProcess(film);
    await finished(gpu.gl);
    if (gpu.isLost) return;
    this.#adaptResolution((performance.now() - start) / count, isMoving);

    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.globalCompositeOperation = 'copy';
    context.setTransform(1, 0, 0, -1, 0, size[1]);
    context.drawImage(gpu.canvas, 0, gpu.canvas.height - size[1], size[0], size[1], 0, 0, size[0], size[1]);
    this.shown = this.#passesFor;
    const isStill = this.#samples >= total && !this.#isLoading && this.#passesFor === this.#wanted;
    this.listener.state(isStill && !this.spins ? 'still' : 'refining');
    if (isStill || (wasLoading && this.#isLoading)) this.#onStill.splice(0).forEach((read) => read(film));
  }

  /** @param {number} ms @param {boolean} isMoving */
  #adaptResolution(ms, isMoving) {
    const resolution = this.#resolution;
    if (!isMoving) return void (resolution.sampleMs = ms);
    resolution.quickFrames = ms < QUICK_MS ? resolution.quickFrames + 1 : 0;
    if (ms > SLOW_MS) resolution.level = Math.min(resolution.level + 1, SCALES.length - 1);
    else if (resolution.quickFrames > QUICK_FRAMES) [resolution.level, resolution.quickFrames] = [Math.max(resolution.level - 1, 0), 0];
  }
}
