// A costly pass over a target, in tiles, so that each turn on the GPU is short. One long draw would freeze the screen,
// and a phone would end the context.

const SIDE = 64;
const TURN_MS = 40;
const MAX_PASSES_PER_TURN = 4;

/** @type {(a: number, b: number) => number} */
const commonFactor = (a, b) => (b === 0 ? a : commonFactor(b, a % b));

export class Tiles {
  /** How many tiles the next turn may draw. */
  perTurn = 1;
  #next = 0;

  /** @param {number[]} size */
  constructor(size) {
    this.columns = Math.ceil(size[0] / SIDE);
    this.count = this.columns * Math.ceil(size[1] / SIDE);
    // Steps of the golden ratio spread a turn's tiles over the picture, so that all turns cost about the same.
    this.step = Math.ceil(0.618 * this.count);
    while (commonFactor(this.step, this.count) > 1) this.step++;
  }

  /** How much of the pass is drawn. It is 0 between two passes. */
  get share() {
    return this.#next / this.count;
  }

  rewind() {
    this.#next = 0;
  }

  /**
   * Draws the bound program, up to the end of the pass at most.
   * @param {import('./gl.js').GL} gl
   * @param {number} most
   * @returns {number} How many tiles that was.
   */
  draw(gl, most) {
    const drawn = Math.min(most, this.count - this.#next);
    if (drawn === this.count) return (gl.drawArrays(gl.TRIANGLES, 0, 3), drawn);
    gl.enable(gl.SCISSOR_TEST);
    for (let number = this.#next; number < this.#next + drawn; number++) {
      const tile = (number * this.step) % this.count;
      gl.scissor(SIDE * (tile % this.columns), SIDE * Math.floor(tile / this.columns), SIDE, SIDE);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    gl.disable(gl.SCISSOR_TEST);
    this.#next = (this.#next + drawn) % this.count;
    return drawn;
  }

  /** Sizes the next turn by the last. @param {number} drawn @param {number} ms */
  pace(drawn, ms) {
    // A timer adds milliseconds to any turn, so a short turn says only that there is room.
    const fitting = ms < TURN_MS ? Math.max(Math.ceil(drawn * Math.min(TURN_MS / ms, 2)), this.perTurn) : Math.round((drawn * TURN_MS) / ms);
    this.perTurn = Math.min(Math.max(fitting, 1), MAX_PASSES_PER_TURN * this.count);
  }
}
