// How large a film is, and how many samples a turn takes, from the time that frames have taken.

/** Finer screens look no better, and cost more. */
const MAX_PIXEL_RATIO = 2;
const MAX_PIXELS = 4_000_000;
/** Dynamic resolution: while the camera moves, the film's side is scaled by one of these. */
const SCALES = [1, 0.7, 0.5, 0.35, 0.25];
const [QUICK_MS, SLOW_MS] = [12, 34];
const QUICK_FRAMES = 15;
const MAX_SAMPLES_PER_TURN = 8;

export class Resolution {
  #level = 0;
  #quickFrames = 0;
  /** The time of a baked sample at full resolution. */
  sampleMs = SLOW_MS;

  /** @param {number[]} box The canvas's size in CSS pixels. @param {boolean} isMoving */
  filmSize(box, isMoving) {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO, Math.sqrt(MAX_PIXELS / (box[0] * box[1])));
    return box.map((pixels) => Math.max(Math.round(pixels * ratio * (isMoving ? SCALES[this.#level] : 1)), 1));
  }

  get samplesPerTurn() {
    return Math.min(Math.max(Math.floor(SLOW_MS / this.sampleMs), 1), MAX_SAMPLES_PER_TURN);
  }

  /** @param {number} ms The time of one sample. @param {boolean} isMoving */
  adapt(ms, isMoving) {
    if (!isMoving) return void (this.sampleMs = ms);
    this.#quickFrames = ms < QUICK_MS ? this.#quickFrames + 1 : 0;
    if (ms > SLOW_MS) this.#level = Math.min(this.#level + 1, SCALES.length - 1);
    else if (this.#quickFrames > QUICK_FRAMES) [this.#level, this.#quickFrames] = [Math.max(this.#level - 1, 0), 0];
  }
}
