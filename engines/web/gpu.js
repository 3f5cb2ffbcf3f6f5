// The one WebGL context that all of a page's elements take turns on, since a browser allows only about sixteen.
// Each element copies its picture to a 2D canvas of its own, so the picture also outlives a lost context.

import { Unsupported, pause } from './files.js';
import { Program } from './gl.js';

/** If a lost context is not restored within this time, a new one is created. */
const RESTORING_MS = 3000;
const RETRY_MS = 1000;

export class Gpu {
  /** @type {Gpu | undefined} */
  static #current;

  /** The shared context. A lost one is replaced, however long the browser has none to give. */
  static async get() {
    await Gpu.#current?.restoring;
    while (!Gpu.#current || Gpu.#current.isLost) {
      try {
        Gpu.#current = new Gpu();
      } catch (error) {
        if (!Gpu.#current) throw error;
        await pause(RETRY_MS);
      }
    }
    return Gpu.#current;
  }

  /** @type {Map<string, Program>} */
  #programs = new Map();
  /** @type {Map<unknown, {resource: any, users: Set<object>}>} */
  #kept = new Map();
  /** @type {{rank: number, start: () => void}[]} */
  #waiting = [];
  #isBusy = false;
  #wasLost = false;
  /** @type {Promise<unknown> | undefined} */
  restoring;

  constructor() {
    this.canvas = document.createElement('canvas');
    const gl = this.canvas.getContext('webgl2', { antialias: false, depth: false, premultipliedAlpha: false, preserveDrawingBuffer: true });
    if (!gl) throw new Unsupported('it has no WebGL 2');
    if (!gl.getExtension('EXT_color_buffer_float') && !gl.getExtension('EXT_color_buffer_half_float')) {
      throw new Unsupported('its WebGL cannot draw into half floats');
    }
    this.gl = gl;
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    this.canvas.addEventListener('webglcontextlost', (event) => {
      // Without this the browser never fires `webglcontextrestored`.
      event.preventDefault();
      this.#wasLost = true;
      this.restoring = new Promise((resolve) => {
        this.canvas.addEventListener('webglcontextrestored', () => resolve(gl.getExtension('WEBGL_lose_context')?.loseContext()), { once: true });
        setTimeout(resolve, RESTORING_MS);
      });
    }, { once: true });
  }

  get isLost() {
    return this.#wasLost || this.gl.isContextLost();
  }

  /**
   * The program of these sources, compiled once for the whole page.
   * @param {string[]} sources
   * @param {import('./gl.js').Naming} naming
   */
  program(sources, naming) {
    const key = sources.join('');
    const program = this.#programs.get(key) ?? new Program(this.gl, sources, naming);
    this.#programs.set(key, program);
    return program;
  }

  /**
   * The GPU resource made from `data`, cached until its last user is released.
   * @template {{free(): void}} T
   * @param {object} user
   * @param {unknown} data
   * @param {() => T} make
   * @returns {T}
   */
  keep(user, data, make) {
    const kept = this.#kept.get(data) ?? { resource: make(), users: new Set() };
    kept.users.add(user);
    this.#kept.set(data, kept);
    return kept.resource;
  }

  /** @param {object} user */
  release(user) {
    for (const [data, { resource, users }] of this.#kept) {
      if (!users.delete(user) || users.size > 0) continue;
      if (!this.isLost) resource.free();
      this.#kept.delete(data);
    }
  }

  /**
   * Runs a job when the canvas is free. The lowest rank goes first.
   * @template T
   * @param {number} rank
   * @param {() => Promise<T>} job
   */
  async inTurn(rank, job) {
    if (this.#isBusy) await new Promise((start) => this.#waiting.push({ rank, start: () => start(undefined) }));
    this.#isBusy = true;
    try {
      return await job();
    } finally {
      const next = this.#waiting.sort((a, b) => a.rank - b.rank).shift();
      this.#isBusy = Boolean(next);
      next?.start();
    }
  }
}
