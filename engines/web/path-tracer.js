// Refines a still picture with the renderer's path tracer and denoiser, for as long as the GPU's speed makes that worth it.

import { drawInto, finished, inRunningMean, target, targets, texture } from './gl.js';
import { Tiles } from './tiles.js';

/** The picture is denoised each time that its samples have doubled, and takes over from the baked one between these. */
const [FIRST_SHOWN, WHOLLY_SHOWN] = [4, 16];
/** Fewer samples than this look worse than the baked picture. */
const MIN_SAMPLES = 8;
/** The most GPU time that a picture gets, unless the page insists on paths. */
const BUDGET_MS = 20_000;
/** The speed is judged after this much of it. */
const TRIAL_MS = 2000;
/** A traced sample costs at least this many baked ones. */
const MIN_COST = 4;
const MEANS = ['light_means', 'clean_means', 'heading_means', 'albedo_means'];

/** Whether a GPU that takes this long for a baked sample need not even compile the path tracer. @param {number} ms */
export const isHopeless = (ms) => MIN_SAMPLES * MIN_COST * ms > BUDGET_MS;

export class PathTracer {
  #samples = 0;
  #spentMs = 0;
  /** A driver may finish compiling in the first draw. */
  #hasDrawn = false;
  #uniforms = {};
  #started = performance.now();
  /** @type {unknown} */
  error;
  isDone = false;

  /**
   * Starts to compile.
   * @param {import('./passes.js').Passes} passes
   * @param {import('./film.js').Film} film
   * @param {boolean} insists Whether to take every sample, however long that lasts.
   */
  constructor(passes, film, insists) {
    const [{ gpu, loaded }, { gl }] = [passes, passes.gpu];
    const { tracers = [], resolvers = {} } = /** @type {import('./loader.js').Surroundings} */ (loaded.surroundings);
    this.passes = passes;
    this.film = film;
    this.insists = insists;
    this.program = passes.program(passes.overrides.suitable(tracers).program);
    this.resolvers = Object.fromEntries(Object.entries(resolvers).map(([name, sources]) => [name, passes.program(sources)]));
    for (const { compiled } of this.#programs) compiled.catch((error) => (this.error = error));
    this.tiles = new Tiles(film.size);
    // Some GPUs round a blended half float down, which darkens a long mean.
    const ofLight = gl.getExtension('EXT_color_buffer_float') && gl.getExtension('EXT_float_blend') ? gl.RGBA32F : gl.RGBA16F;
    this.means = gpu.keep(this, {}, () => targets(gl, film.size, [ofLight, ofLight, gl.RGBA16F, gl.RGBA16F]));
    this.scratch = this.resolvers.raw ? [] : [0, 1].map(() => gpu.keep(this, {}, () => target(gl, film.size)));
    const [stone_light_table, prop_light_table] = passes.lights.map(({ lampTable }) => lampTable && gpu.keep(this, lampTable, () => lampTexture(gl, lampTable)));
    this.lampTables = { stone_light_table, prop_light_table };
  }

  free() {
    this.passes.gpu.release(this);
  }

  get #programs() {
    return [this.program, ...Object.values(this.resolvers)];
  }

  get isReady() {
    return this.#programs.every(({ isReady }) => isReady);
  }

  /** Whether the driver is taking so long to compile that this picture had better stay baked. */
  get isLate() {
    return !this.insists && !this.isReady && performance.now() - this.#started > BUDGET_MS;
  }

  get isTooSlow() {
    const needed = Math.min(MIN_SAMPLES, this.passes.stage.samples.length);
    return !this.insists && this.#samples < needed && this.#spentMs > TRIAL_MS && (this.#spentMs * needed) / (this.#samples + this.tiles.share) > BUDGET_MS;
  }

  rewind() {
    [this.#samples, this.#spentMs, this.isDone] = [0, 0, false];
    this.tiles.rewind();
  }

  /**
   * Takes one short turn.
   * @param {import('./camera.js').Camera} camera
   * @returns {Promise<boolean>} Whether the shared canvas has a better picture now.
   */
  async traceSome(camera) {
    const [{ passes, film, tiles }, { gl }, start] = [this, this.passes.gpu, performance.now()];
    let [drawn, isShown] = [0, false];
    while (drawn < tiles.perTurn && !isShown) {
      if (tiles.share === 0) this.#uniforms = this.#startSample(camera);
      drawInto(gl, this.means);
      this.program.use(this.#uniforms);
      inRunningMean(gl, 1 / (this.#samples + 1), () => (drawn += tiles.draw(gl, tiles.perTurn - drawn)));
      if (tiles.share > 0) continue;
      const [samples, total] = [++this.#samples, passes.stage.samples.length];
      isShown = samples === total || (samples >= FIRST_SHOWN && Number.isInteger(Math.log2(samples)));
      this.isDone = samples === total || (isShown && !this.insists && samples >= MIN_SAMPLES && 2 * this.#spentMs > BUDGET_MS);
    }
    if (isShown) {
      this.#resolve(this.isDone ? 1 : Math.min(this.#samples / WHOLLY_SHOWN, 1));
      passes.postProcess(film);
    }
    const wasHidden = document.hidden;
    await finished(gl);
    // A hidden tab's timers are slow, whatever its GPU.
    if (this.#hasDrawn && !wasHidden && !document.hidden && !isShown) {
      this.#spentMs += performance.now() - start;
      tiles.pace(drawn, performance.now() - start);
    }
    this.#hasDrawn = true;
    return isShown;
  }

  /** @param {import('./camera.js').Camera} camera */
  #startSample(camera) {
    const { passes } = this;
    const uniforms = passes.rasterise(this.film, camera, this.#samples);
    const meanLight = Math.max(...passes.lights[0].mean.map((part, i) => part * uniforms.view.environment_scale[i]), 1e-20);
    // The count of samples stays 0, so that the denoiser's guides are means of them all.
    return { ...uniforms, ...this.lampTables, slice: { mean_light: meanLight, tail_bounces: passes.stage.piece?.tailBounces } };
  }

  /** Denoises the means, and blends them into the film. @param {number} weight */
  #resolve(weight) {
    const [{ film, resolvers, scratch }, { gl }] = [this, this.passes.gpu];
    const means = Object.fromEntries(MEANS.map((name, number) => [name, this.means.textures[number]]));
    const spacings = resolvers.raw ? [] : this.passes.stage.constants.denoiserSpacings;
    for (let pass = 0; pass <= spacings.length; pass++) {
      const isLast = pass === spacings.length;
      const resolve = { size: film.size, samples: this.#samples, spacing: spacings[pass - 1], is_last: Number(isLast) };
      drawInto(gl, isLast ? film.means : scratch[pass % 2]);
      (resolvers.raw ?? resolvers[pass === 0 ? 'start_denoising' : 'denoise_step']).use({ ...means, resolve, before: scratch[(pass + 1) % 2] });
      inRunningMean(gl, isLast ? weight : 1, () => gl.drawArrays(gl.TRIANGLES, 0, 3));
    }
  }
}

/** @type {(gl: import('./gl.js').GL, table: import('./loader.js').LampTable) => import('./gl.js').Texture} */
const lampTexture = (gl, { width, cells }) =>
  texture(gl, gl.TEXTURE_2D, gl.NEAREST, () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, cells.length / (4 * width), 0, gl.RGBA, gl.FLOAT, cells));
