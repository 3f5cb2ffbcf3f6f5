// A film's frames as H.264, by the browser's own encoder.

/** The High profile, at a level that holds 4K. */
const CODEC = 'avc1.640033';
/** Sparkle is noise to an encoder, and takes several times the bits of a usual film. */
const BITS_A_PIXEL = 0.5;

export async function canEncode() {
  const answer = await globalThis.VideoEncoder?.isConfigSupported({ codec: CODEC, width: 1080, height: 1080 }).catch(() => undefined);
  return answer?.supported === true;
}

export class Encoder {
  /** @type {{bytes: Uint8Array, seconds: number, isKey: boolean}[]} */
  #chunks = [];
  #frames = 0;
  /** @type {Error | undefined} */
  #error;
  #encoder = new VideoEncoder({
    error: (error) => (this.#error = error),
    output: (chunk) => {
      const bytes = new Uint8Array(chunk.byteLength);
      chunk.copyTo(bytes);
      this.#chunks.push({ bytes, seconds: chunk.timestamp / 1e6, isKey: chunk.type === 'key' });
    },
  });

  /** @param {number} width @param {number} height @param {number} framerate */
  constructor(width, height, framerate) {
    this.shape = { codedWidth: width, codedHeight: height };
    this.framerate = framerate;
    const bitrate = Math.max(Math.round(BITS_A_PIXEL * width * height * framerate), 1e6);
    this.#encoder.configure({ codec: CODEC, width, height, framerate, bitrate, avc: { format: 'annexb' } });
  }

  /** @param {Uint8Array} rgba */
  async add(rgba) {
    if (this.#error) throw this.#error;
    const frame = new VideoFrame(rgba, { format: 'RGBX', ...this.shape, timestamp: (1e6 * this.#frames) / this.framerate });
    this.#encoder.encode(frame, { keyFrame: this.#frames++ % (2 * this.framerate) === 0 });
    frame.close();
    // Frames that are drawn faster than they are encoded would fill the memory.
    while (this.#encoder.encodeQueueSize > 2 && !this.#error) await new Promise((resolve) => setTimeout(resolve, 5));
  }

  async finish() {
    await this.#encoder.flush().catch((error) => Promise.reject(this.#error ?? error));
    this.#encoder.close();
    if (this.#chunks.length !== this.#frames) throw new Error('it left frames out');
    return this.#chunks;
  }
}
