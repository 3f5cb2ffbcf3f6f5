// The stones' visibility probes, which the page bakes from the BVHs in short turns.

import { drawInto, finished, target } from './gl.js';
import { Tiles } from './tiles.js';

export class Probes {
  isBaked = false;

  /** @param {import('./gl.js').GL} gl @param {import('./gl.js').Program} program @param {number} width @param {number} texels */
  constructor(gl, program, width, texels) {
    this.gl = gl;
    this.program = program;
    this.texture = target(gl, [width, Math.floor(texels / width) + 1], gl.RGBA32UI);
    this.tiles = new Tiles(this.texture.size);
  }

  free() {
    this.texture.free();
  }

  /** @param {Record<string, any>} uniforms */
  async bakeSome(uniforms) {
    const [{ gl, tiles }, start] = [this, performance.now()];
    if (this.isBaked) return;
    drawInto(gl, this.texture);
    this.program.use(uniforms);
    const drawn = tiles.draw(gl, tiles.perTurn);
    this.isBaked = tiles.share === 0;
    await finished(gl);
    tiles.pace(drawn, performance.now() - start);
  }
}
