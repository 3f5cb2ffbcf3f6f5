// Averages samples on a film, and develops it onto the canvas: bloom, glints, tone mapping and background.

import { FULLSCREEN, Program, deleteTarget, drawInto, target } from './gl.js';

// As in gemcube's own darkroom.
const GLOW_SIDE = 512;
const GLOW_LEVELS = 6;
const GLINT_PATCH = 8;

const COPY = 'uniform sampler2D source; void main() { gl_FragColor = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }';

export class Darkroom {
  /** @param {import('./gl.js').GL} gl @param {import('./kit.js').Kit} kit */
  constructor(gl, { shaders, look }) {
    const pass = (/** @type {string} */ name, vertex = FULLSCREEN) => new Program(gl, vertex, `#define ${name}\n${shaders['develop.frag']}`);
    this.gl = gl;
    this.settings = look.develop;
    this.copy = new Program(gl, FULLSCREEN, COPY);
    this.highlights = pass('HIGHLIGHTS');
    this.blur = pass('BLUR');
    this.glints = look.develop.glints > 0 ? pass('GLINTS', shaders['glints.vert']) : undefined;
    this.picture = pass('PICTURE');
    /** The film, then the glow's levels. @type {import('./gl.js').Target[]} */
    this.targets = [];
  }

  /** @param {number[]} size */
  resize(size) {
    const side = Math.sqrt(size[0] * size[1]);
    // A small picture skips the levels that are finer than its pixels.
    const skipped = Math.min(Math.max(Math.ceil(Math.log2(GLOW_SIDE / side)), 0), GLOW_LEVELS - 2);
    const levels = Array.from({ length: GLOW_LEVELS - skipped }, (_, level) =>
      size.map((pixels) => Math.max(Math.round((pixels * GLOW_SIDE) / side / 2 ** (skipped + level)), 1)),
    );
    this.targets.forEach((old) => deleteTarget(this.gl, old));
    this.targets = [size, ...levels].map((each) => target(this.gl, each));
  }

  /** @param {import('./gl.js').Texture} source @param {number} sample Its number; 0 starts the film again. */
  add(source, sample) {
    const { gl } = this;
    drawInto(gl, this.targets[0]);
    if (sample > 0) gl.enable(gl.BLEND);
    gl.blendColor(0, 0, 0, 1 / (sample + 1));
    gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
    this.copy.use({ source });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.disable(gl.BLEND);
  }

  develop() {
    const { gl } = this;
    const [film, ...glow] = this.targets;
    const gem_settings = { ...this.settings, glow_window: [0, 0, 1, 1], size: film.size, glow_size: glow[0].size };
    /** @type {(program: Program, source: import('./gl.js').Texture, into: Parameters<typeof drawInto>[1], quads?: number) => void} */
    const draw = (program, gem_glow, into, quads) => {
      drawInto(gl, into);
      program.use({ gem_settings, gem_means: film, gem_glow, gem_target_size: into.size });
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, quads ? 4 : 3, quads ?? 1);
    };
    if (this.settings.bloom > 0) {
      draw(this.highlights, glow[1], glow[0]);
      for (let level = 1; level < glow.length; level++) draw(this.blur, glow[level - 1], glow[level]);
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.ONE, gl.ONE);
      const [columns, rows] = glow[1].size.map((texels) => Math.ceil(texels / GLINT_PATCH));
      if (this.glints) draw(this.glints, glow[1], glow[0], columns * rows);
      for (let level = glow.length - 1; level > 0; level--) draw(this.blur, glow[level], glow[level - 1]);
      gl.disable(gl.BLEND);
    }
    draw(this.picture, glow[0], { framebuffer: null, size: film.size });
  }
}
