// A film of one size, and its post-processing onto the shared canvas: bloom, glints, tone mapping and background.

import { drawInto, target } from './gl.js';

/** @typedef {import('./gl.js').Program} Program */

export class Film {
  /** @param {import('./gl.js').GL} gl @param {number[]} size @param {import('./files.js').Constants} constants */
  constructor(gl, size, { bloomSide, bloomLevels, glintPatch }) {
    this.gl = gl;
    this.size = size;
    this.glintPatch = glintPatch;
    this.gbuffer = target(gl, size, gl.RGBA32UI);
    this.depth = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, this.depth);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT32F, size[0], size[1]);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, this.depth);
    this.means = target(gl, size);
    const side = Math.sqrt(size[0] * size[1]);
    // A small picture skips the levels that are finer than its pixels.
    const skipped = Math.min(Math.max(Math.ceil(Math.log2(bloomSide / side)), 0), bloomLevels - 2);
    this.bloom = Array.from({ length: bloomLevels - skipped }, (_, level) =>
      target(gl, size.map((pixels) => Math.max(Math.round((pixels * bloomSide) / side / 2 ** (skipped + level)), 1))),
    );
  }

  free() {
    [this.gbuffer, this.means, ...this.bloom].forEach((each) => each.free());
    this.gl.deleteRenderbuffer(this.depth);
  }

  /**
   * Post-processes the film onto the bottom of the shared canvas, upside down.
   * @param {Record<string, Program>} programs
   * @param {Record<string, any>} settings
   * @param {import('./gl.js').Texture} backdrop
   */
  postProcess({ highlights, blur, glints, picture }, settings, backdrop) {
    const { gl, bloom, means, size } = this;
    const post = { ...settings, bloom_window: [0, 0, 1, 1], size, bloom_size: bloom[0].size };
    /** @type {(program: Program, source: import('./gl.js').Texture, into: Parameters<typeof drawInto>[1], quads?: number) => void} */
    const draw = (program, source, into, quads) => {
      drawInto(gl, into);
      program.use({ post, means, bloom_texels: source, backdrop });
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, quads ? 4 : 3, quads ?? 1);
    };
    if (settings.bloom > 0) {
      draw(highlights, bloom[1], bloom[0]);
      for (let level = 1; level < bloom.length; level++) draw(blur, bloom[level - 1], bloom[level]);
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.ONE, gl.ONE);
      const [columns, rows] = bloom[1].size.map((texels) => Math.ceil(texels / this.glintPatch));
      if (glints) draw(glints, bloom[1], bloom[0], columns * rows);
      for (let level = bloom.length - 1; level > 0; level--) draw(blur, bloom[level], bloom[level - 1]);
      gl.disable(gl.BLEND);
    }
    if (gl.canvas.width < size[0] || gl.canvas.height < size[1]) {
      Object.assign(gl.canvas, { width: Math.max(gl.canvas.width, size[0]), height: Math.max(gl.canvas.height, size[1]) });
    }
    draw(picture, bloom[0], { framebuffer: null, size });
  }

  /** Radiance and coverage, from the top row down. */
  read() {
    const { gl, size } = this;
    const texels = new Float32Array(4 * size[0] * size[1]);
    drawInto(gl, this.means);
    gl.readPixels(0, 0, size[0], size[1], gl.RGBA, gl.FLOAT, texels);
    return texels;
  }
}
