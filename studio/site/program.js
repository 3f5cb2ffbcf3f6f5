// What both workers do to run their Rust program.

/** @type {(name: string, value?: unknown) => void} */
export const tell = (name, value) => postMessage([name, value]);

/** Tells the page why the program has ended. @param {any} error */
export function fail(error) {
  // A panic has given its cause before it traps, and Rust traps without one only when it is refused memory.
  const isOutOfMemory = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  const [cause] = String(error?.message ?? error).split('\n');
  tell('failed', isOutOfMemory ? 'the browser has no more memory for it' : cause || 'it gave no reason');
}

/** Fetches a module, which is gzipped beforehand, since many static hosts do not compress WebAssembly. @param {string} name */
async function fetchModule(name) {
  const response = await fetch(new URL(name, import.meta.url)).catch(() => undefined);
  if (!response?.ok || !response.body) throw new Error(`cannot load ${name}: ${response ? `status ${response.status}` : 'there is no connection'}`);
  let done = 0;
  const counted = response.body.pipeThrough(new TransformStream({
    transform(chunk, queue) {
      tell('loading', (done += chunk.length) / Number(response.headers.get('content-length') ?? 4e6));
      queue.enqueue(chunk);
    },
  }));
  const packed = await new Response(counted).blob();
  // The browser has already unpacked the file if the host sent it with a gzip encoding.
  const isPacked = (await packed.slice(1, 4).text()) !== 'asm';
  return new Response(isPacked ? packed.stream().pipeThrough(new DecompressionStream('gzip')) : packed, { headers: { 'content-type': 'application/wasm' } });
}

/**
 * Loads a program that `scripts/studio.sh` has written beside this file, and returns its exports.
 * @param {string} name
 * @param {object} host What the Rust side calls.
 */
export async function load(name, host) {
  const download = (/** @type {string} */ file, /** @type {Uint8Array<ArrayBuffer>} */ bytes) => tell('download', new File([bytes], file));
  Object.assign(globalThis, { host: { crash: fail, download, ...host } });
  addEventListener('unhandledrejection', (event) => fail(event.reason));
  addEventListener('error', (event) => (event.preventDefault(), fail(event.error ?? event.message)));
  const [program, module] = await Promise.all([import(`./${name}.js`), fetchModule(`${name}_bg.wasm.gz`)]);
  await program.default({ module_or_path: module });
  tell('loaded');
  return program;
}

/** Hands a drop's files to a program. @param {any} program @param {import('./drops.js').Drop} drop */
export async function give(program, drop) {
  const contents = await Promise.all(drop.map(async ([, blob]) => new Uint8Array(await blob.arrayBuffer())));
  return program.give(drop.map(([name]) => name), contents);
}
