// Runs the viewer, and draws a frame whenever the viewer or the page needs one.

/** The bindings and the program, which `scripts/studio.sh` writes beside this file. */
const [BINDINGS, PROGRAM] = ['./gemcube_studio.js', './gemcube_studio_bg.wasm.gz'];

/** @type {(name: string, value?: unknown) => void} */
const tell = (name, value) => postMessage([name, value]);
const fail = (/** @type {any} */ error) => tell('failed', error?.message ?? String(error));

const frame = { pixels: [1, 1], scale: 1, events: /** @type {{kind: string}[]} */ ([]) };
/** The files of each drop, and of each use of the picker. @type {{files: File[], werePicked: boolean}[]} */
const given = [];
let [isWanted, onWake] = [true, () => {}];
const wake = () => ((isWanted = true), onWake());

/** What the Rust side calls. */
/** @type {any} */ (globalThis).host = {
  wake,
  crash: fail,
  log: console.warn,
  pause: (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  announce: (/** @type {string} */ work) => (tell('busy', work), wake()),
  pick: (/** @type {string} */ extensions) => tell('pick', extensions),
  download: (/** @type {string} */ name, /** @type {Uint8Array<ArrayBuffer>} */ bytes) => tell('download', new File([bytes], name)),
};

/** Fetches the program, which is gzipped beforehand, since many static hosts do not compress WebAssembly. */
async function program() {
  const response = await fetch(new URL(PROGRAM, import.meta.url));
  if (!response.ok || !response.body) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  let done = 0;
  const counted = response.body.pipeThrough(new TransformStream({
    transform(chunk, queue) {
      tell('loaded', (done += chunk.length) / Number(response.headers.get('content-length') ?? 4e6));
      queue.enqueue(chunk);
    },
  }));
  const packed = await new Response(counted).blob();
  // The browser has already unpacked the file if the host sent it with a gzip encoding.
  const isPacked = (await packed.slice(1, 4).text()) !== 'asm';
  return new Response(isPacked ? packed.stream().pipeThrough(new DecompressionStream('gzip')) : packed, { headers: { 'content-type': 'application/wasm' } });
}

/** @param {OffscreenCanvas} canvas */
async function run(canvas) {
  const { default: start, Studio } = await import(BINDINGS);
  await start({ module_or_path: program() });
  const studio = await Studio.open(canvas);
  for (let timer; ; ) {
    if (!isWanted) await new Promise((resolve) => (onWake = () => resolve(undefined)));
    for (const { files, werePicked } of given.splice(0)) {
      for (const file of files) Studio.give(file.name, new Uint8Array(await file.arrayBuffer()));
      studio.take(files.map((file) => file.name), werePicked);
    }
    await new Promise(requestAnimationFrame);
    clearTimeout(timer);
    // A press and a release each get a frame, or a drag during a slow frame would be lost.
    const button = frame.events.findIndex((event) => event.kind === 'button');
    const events = frame.events.splice(0, button < 0 ? Infinity : Math.max(button, 1));
    isWanted = given.length + frame.events.length > 0;
    const wishes = JSON.parse(studio.draw(JSON.stringify({ ...frame, events, seconds: performance.now() / 1000 })));
    if (wishes.nextMs === 0) isWanted = true;
    else if (wishes.nextMs !== null) timer = setTimeout(wake, wishes.nextMs);
    tell('drawn', { ...wishes, isStill: !isWanted });
    await studio.settled();
  }
}

onmessage = ({ data }) => {
  if (data.canvas) run(data.canvas).catch(fail);
  if (data.event) frame.events.push(data.event);
  Object.assign(frame, data.size);
  if (data.given) given.push(data.given);
  wake();
};

export {};
