// One element's render loop: draws at reduced resolution while the camera moves, refines the picture once it stops, and
// then idles.

import { Camera } from './camera.js';
import { readingPlace } from './engraving.js';
import { Film } from './film.js';
import { pause } from './files.js';
import { finished } from './gl.js';
import { Gpu } from './gpu.js';
import { Loader } from './loader.js';
import { Passes } from './passes.js';
import { PathTracer, isHopeless } from './path-tracer.js';
import { Resolution } from './resolution.js';

/** The baked samples that smooth the edges before any path is traced. */
const LEAD_IN = 4;
/** The camera counts as at rest this long after its last move. */
const REST_MS = 120;
const GLIDE_MS = 450;
const RADIANS_PER_MS = 0.0004;

/** @typedef {import('./loader.js').Scene} Scene */
/** @typedef {import('./camera.js').Place} Place */
/**
 * @typedef {object} Listener
 * @property {(state: string) => void} state
 * @property {(error: unknown, isFatal: boolean) => void} error
 * @property {(shown: import('./picks.js').Choices | undefined) => void} lacks A download failed. It gives the choices that stay, if the new ones cannot be shown.
 */

/** Whether the path tracer has cost this page its context. */
let hasLostPaths = false;

export class RenderLoop {
  /** @type {Camera | undefined} */
  camera;
  spins = false;
  /** `baked` or `traced`. With anything else, the GPU's speed decides. @type {string | null} */
  surroundings = null;
  /** Whether the canvas shows a finished, path traced picture. */
  isTraced = false;
  /** @type {Scene | undefined} */
  #wanted;
  /** What the canvas shows. @type {Scene | undefined} */
  shown;
  /** @type {Passes | undefined} */
  #passes;
  /** @type {Film | undefined} */
  #film;
  /** @type {PathTracer | undefined} */
  #tracer;
  /** @type {{from: Place, to?: Place, start: number} | undefined} */
  #glide;
  /** @type {((film: Film) => void)[]} */
  #onStill = [];
  /** @type {((film: Film) => void)[]} */
  #onFrame = [];
  #resolution = new Resolution();
  #pose = { saved: {}, view: '' };
  #choice = 0;
  /** How many baked samples the film holds. */
  #samples = 0;
  /** Whether the canvas shows the camera and the choices as they are, however coarsely. */
  #isCurrent = false;
  #isFinished = false;
  /** Paths are not tried again on a film of at least this many pixels. */
  #tooManyPixels = Infinity;
  #cannotCompilePaths = false;
  #movedAt = -Infinity;
  #isLoading = true;
  #isRunning = false;
  #isVisible = false;

  /** @param {import('./files.js').Site} site @param {HTMLCanvasElement} canvas @param {Listener} listener */
  constructor(site, canvas, listener) {
    this.loader = new Loader(site);
    this.canvas = canvas;
    this.listener = listener;
  }

  /** Whether a file is still to come. */
  get isLoading() {
    return this.#isLoading;
  }

  /**
   * Loads and applies the choices. An unknown choice is reported and ignored. The picture follows at once, in the light
   * that is at hand, and again when its own light and its surroundings have come.
   * @param {import('./picks.js').Choices} choices
   */
  async choose(choices) {
    const choice = ++this.#choice;
    [this.#isLoading, this.#isFinished] = [true, false];
    try {
      const { scene, errors } = await this.loader.first(choices);
      if (choice !== this.#choice) return;
      errors.forEach((error) => this.listener.error(error, false));
      this.#aim(scene);
      this.#wanted = scene;
    } catch (error) {
      if (choice !== this.#choice) return;
      this.listener.error(error, !this.#wanted);
      if (!this.#wanted) return;
      this.listener.lacks(this.#wanted.choices);
      return this.#complete(this.#wanted, choice).catch(() => {});
    }
    await this.#complete(this.#wanted, choice).catch((error) => {
      if (choice !== this.#choice) return;
      this.listener.error(error, false);
      this.listener.lacks(undefined);
    });
  }

  /** Draws a scene, and loads what it still lacks. @param {Scene} scene @param {number} choice */
  async #complete(scene, choice) {
    this.#isLoading = !scene.loaded.isComplete;
    // A frame is drawn before the rest is even asked for, and off screen too, for a form to send.
    await new Promise((drawn) => (this.#onFrame.push(drawn), this.restart()));
    if (choice !== this.#choice || scene.loaded.isComplete) return;
    await this.loader.rest(scene).finally(() => {
      if (choice !== this.#choice) return;
      [this.#wanted, this.#isLoading] = [this.loader.asLoaded(scene), false];
      this.restart();
    });
  }

  /** Ends the loop for good, so that the canvas is free for another. */
  close() {
    this.#choice++;
    this.#wanted = undefined;
    this.loader.close();
    this.setVisible(false);
  }

  /** Switches to a view's camera. Each build has its own, which applies unless the user has moved the camera. @param {Scene} scene */
  #aim({ picks, view, overrides: { stage } }) {
    const [before, pose, saved] = [this.camera, this.#pose, stage.cameras[view]];
    this.#pose = { saved, view };
    if (pose.saved === saved) return;
    const { largestStone, placements } = stage.instances;
    const stone = largestStone === null ? undefined : [3, 7, 11].map((at) => placements[stage.layout.placementLength * largestStone + at]);
    this.camera = new Camera(saved, picks.files.bounds, this.loader.site.camera.aspect, stage.landmarks, stone);
    if (!before) return;
    const goesHome = before.isHome || (this.#glide && !this.#glide.to) || pose.view !== view;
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
    if (this.camera?.isHome) this.#glide = undefined;
    else this.#glideTo();
  }

  /** Turns to the inside of the band. */
  showEngraving() {
    const blank = this.#wanted?.overrides.stage.blank;
    if (blank) this.#glideTo(this.camera?.closeUp(readingPlace(blank)));
  }

  /** @param {Place} [to] By default the home view. */
  #glideTo(to) {
    const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
    if (this.camera) this.#glide = { from: this.camera.place, to, start: isCalm ? -Infinity : performance.now() };
    this.restart();
  }

  /** While off screen, the loop frees its GPU resources. @param {boolean} isVisible */
  setVisible(isVisible) {
    this.#isVisible = isVisible;
    this.#run();
  }

  restart() {
    this.#rewind();
    if (this.shown && this.#isVisible) this.listener.state('refining');
    this.#run();
  }

  #rewind() {
    [this.#samples, this.#isCurrent, this.#isFinished] = [0, false, false];
  }

  /** Whether the canvas holds the finished picture, at the size that it has now. */
  get isStill() {
    return this.#isFinished && this.#resolution.filmSize(this.#box, false).join() === [this.canvas.width, this.canvas.height].join();
  }

  /**
   * Finishes the picture, on screen or not, and passes its film to `read`. An idle loop has no film, and starts again.
   * @template T
   * @param {(film: Film) => T} read
   * @returns {Promise<T>}
   */
  whenStill(read) {
    return new Promise((resolve) => (this.#onStill.push((film) => resolve(read(film))), this.#isFinished ? this.restart() : this.#run()));
  }

  get #hasWork() {
    const isUnfinished = !this.#isFinished || this.spins || Boolean(this.#glide);
    return Boolean(this.#wanted) && (this.#onStill.length + this.#onFrame.length > 0 || (this.#isVisible && isUnfinished));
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
        const hasWorked = await gpu.inTurn(this.#samples, () => this.#takeTurn(passes, isMoving));
        if (gpu.isLost) {
          this.#rewind();
          this.listener.state('lost');
          await pause(100);
        } else if (!hasWorked) await pause(16);
        // A hidden tab has no frames, and a snapshot may be waiting.
        else if (isMoving) await Promise.race([new Promise(requestAnimationFrame), pause(200)]);
      }
    } catch (error) {
      this.listener.error(error, true);
    }
    this.#freeFilm();
    if (!this.#isVisible) this.#passes = void this.#passes?.free();
    this.#isRunning = false;
  }

  #freeFilm() {
    [this.#film, this.#tracer] = [void this.#film?.free(), void this.#tracer?.free()];
  }

  /** @param {Gpu} gpu */
  async #passesOn(gpu) {
    while (this.#wanted && (this.#passes?.gpu !== gpu || this.#passes.scene !== this.#wanted)) {
      const old = this.#passes;
      if (old?.gpu !== gpu) this.#film = undefined;
      this.#passes = new Passes(gpu, this.#wanted);
      this.#tracer = void this.#tracer?.free();
      old?.free();
      await this.#passes.compiled;
      if (!this.#isFinished) this.#rewind();
    }
    return /** @type {Passes} */ (this.#passes);
  }

  /** @param {number} now @param {number} elapsed */
  #animate(now, elapsed) {
    const spins = this.spins && this.#onStill.length === 0;
    if (this.#glide) {
      const { from, to, start } = this.#glide;
      const share = Math.min(Math.max(now - start, 0) / GLIDE_MS, 1);
      this.camera?.glide(from, share * share * (3 - 2 * share), to);
      if (share === 1) this.#glide = undefined;
    } else if (spins) this.camera?.turn(RADIANS_PER_MS * Math.min(elapsed, 200), 0);
    else return;
    this.#rewind();
    this.#movedAt = now;
  }

  get #box() {
    return [this.canvas.clientWidth || 512, this.canvas.clientHeight || 512];
  }

  /**
   * Does the next short piece of work: a frame, some probes, more baked samples, or some paths.
   * @param {Passes} passes
   * @param {boolean} isMoving
   * @returns {Promise<boolean>} False if it can only wait.
   */
  async #takeTurn(passes, isMoving) {
    const size = this.#resolution.filmSize(this.#box, isMoving);
    if (!this.#wanted || passes.gpu.isLost) return false;
    // A camera that never rests gets its probes between frames.
    if (passes.canBakeProbes && this.shown === passes.scene) {
      await passes.bakeSomeProbes();
      if (passes.isSettled) this.#rewind();
    }
    if (isMoving && this.#isCurrent) return false;
    if (this.#film?.size.join() !== size.join()) {
      this.#freeFilm();
      this.#film = new Film(passes.gpu.gl, size, passes.stage.constants);
      this.#rewind();
    }
    const [film, total] = [this.#film, passes.stage.samples.length];
    const isWaiting = this.#isLoading || !passes.isSettled || passes.scene !== this.#wanted;
    const tracer = isWaiting || this.#samples < Math.min(LEAD_IN, total) ? undefined : this.#tracerFor(passes, film);
    if (tracer?.isReady) return (await this.#trace(tracer), true);
    const goal = passes.canBakeProbes ? 1 : this.#samples < LEAD_IN ? Math.min(LEAD_IN, total) : total;
    if (this.#samples < goal) return (await this.#draw(passes, film, goal, isMoving), true);
    if (!isWaiting && !tracer) this.#finish(film, false);
    return passes.canBakeProbes || this.#isFinished;
  }

  /** The path tracer, if this picture should have one. @param {Passes} passes @param {Film} film */
  #tracerFor(passes, film) {
    const [insists, pixels] = [this.surroundings === 'traced', film.size[0] * film.size[1]];
    // A hidden tab's turns come once a second.
    const isUnfit = hasLostPaths || (document.hidden && this.#onStill.length > 0) || pixels >= this.#tooManyPixels || (!this.#tracer && this.#samples > 1 && isHopeless(this.#resolution.sampleMs));
    if (!passes.hasPaths || this.surroundings === 'baked' || (isUnfit && !insists) || this.#cannotCompilePaths) return undefined;
    if (this.#tracer?.insists !== insists) {
      this.#tracer?.free();
      this.#tracer = new PathTracer(passes, film, insists);
    }
    if (!this.#tracer.error) return this.#tracer.isLate ? undefined : this.#tracer;
    this.#cannotCompilePaths = true;
    return void this.listener.error(this.#tracer.error, false);
  }

  /** @param {PathTracer} tracer */
  async #trace(tracer) {
    const { passes, film } = tracer;
    const isBetter = await tracer.traceSome(/** @type {Camera} */ (this.camera));
    hasLostPaths ||= passes.gpu.isLost;
    // The camera or the choices may have changed meanwhile.
    if (passes.gpu.isLost || this.#samples === 0) return;
    if (isBetter) this.#present(passes, film);
    if (tracer.isDone && !this.#isLoading) return this.#finish(film, true);
    if (!tracer.isDone && !tracer.isTooSlow) return;
    if (tracer.isTooSlow) this.#tooManyPixels = (film.size[0] * film.size[1]) / 2;
    this.#rewind();
  }

  /** Adds baked samples. @param {Passes} passes @param {Film} film @param {number} goal @param {boolean} isMoving */
  async #draw(passes, film, goal, isMoving) {
    const [camera, first, box] = [/** @type {Camera} */ (this.camera), this.#samples, this.#box];
    const count = first === 0 ? 1 : Math.min(this.#resolution.samplesPerTurn, goal - first);
    const start = performance.now();
    this.#tracer?.rewind();
    camera.resize(box[0] / box[1]);
    for (let sample = first; sample < first + count; sample++) passes.addSample(film, camera, sample);
    // A reduced-resolution frame counts as no sample, so that a full-resolution one follows.
    [this.#samples, this.#isCurrent] = [isMoving ? 0 : first + count, true];
    passes.postProcess(film);
    await finished(passes.gpu.gl);
    if (passes.gpu.isLost) return;
    if (!document.hidden) this.#resolution.adapt((performance.now() - start) / count, isMoving);
    this.#present(passes, film);
  }

  /** Copies the shared canvas's picture to the element's. @param {Passes} passes @param {Film} film */
  #present({ gpu, scene }, film) {
    if (!this.#wanted) return;
    const [{ canvas }, { size }] = [this, film];
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.globalCompositeOperation = 'copy';
    context.setTransform(1, 0, 0, -1, 0, size[1]);
    context.drawImage(gpu.canvas, 0, gpu.canvas.height - size[1], size[0], size[1], 0, 0, size[0], size[1]);
    [this.shown, this.isTraced] = [scene, false];
    this.listener.state('refining');
    if (scene === this.#wanted) this.#onFrame.splice(0).forEach((drawn) => drawn(film));
  }

  /** @param {Film} film @param {boolean} isTraced */
  #finish(film, isTraced) {
    [this.#isFinished, this.isTraced] = [true, isTraced];
    this.#onStill.splice(0).forEach((read) => read(film));
    if (!this.spins) this.listener.state('still');
  }
}
