// The page's end of the saver, which starts when a file is first asked for.

import { download, startWorker } from './workers.js';

/** The saver holds a second copy of the piece, so it is kept only while more files are likely. */
const IDLE_MS = 120_000;

export class Saving {
  /** @type {Worker | undefined} */
  #saver;
  /** How many of the drops the saver has. */
  #given = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idle;

  /** @param {import('./drops.js').Drop[]} drops @param {(message: object) => void} tellViewer */
  constructor(drops, tellViewer) {
    this.drops = drops;
    this.tellViewer = tellViewer;
  }

  /** @param {string} job */
  make(job) {
    clearTimeout(this.#idle);
    this.#saver ??= startWorker('saver-worker.js', {
      download,
      progress: (progress) => this.tellViewer({ progress }),
      failed: (cause) => this.stop(cause),
      made: () => {
        this.#idle = setTimeout(() => this.#end(), IDLE_MS);
        this.tellViewer({ made: true });
      },
    });
    this.#saver.postMessage({ drops: this.drops.slice(this.#given), job });
    this.#given = this.drops.length;
  }

  /** Ends the saver and any file that it is making. @param {string} cause */
  stop(cause) {
    this.#end();
    this.tellViewer({ notMade: cause });
  }

  #end() {
    this.#saver?.terminate();
    [this.#saver, this.#given] = [undefined, 0];
  }
}
