// The studio's page. It passes input and files to the worker, and shows what the worker is busy with.

const NO_WEBGPU = 'This browser has no WebGPU, which the studio needs. Try a current Chrome, Edge, Safari or Firefox, over https. The desktop program needs none.';

const [canvas, picker] = [/** @type {HTMLCanvasElement} */ (document.querySelector('canvas')), /** @type {HTMLInputElement} */ (document.querySelector('input'))];
const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {'loading' | 'busy' | 'drawing' | 'still' | 'failed'} state */
function show(state, text = '') {
  if (document.body.dataset.state === 'failed') return;
  document.body.dataset.state = state;
  part('[role=status]').textContent = text;
}

/** A handler for each message from the worker. @type {Record<string, (value: any) => void>} */
const MESSAGES = {
  loaded: (share) => part('progress').setAttribute('value', share),
  busy: (work) => (part('progress').removeAttribute('value'), show('busy', `${work}…`)),
  failed: (cause) => show('failed', `gemcube has stopped: ${cause}`),
  pick: (extensions) => Object.assign(picker, { value: '', accept: `${extensions} bin mtl png jpg jpeg webp`.replace(/(\S+) ?/g, '.$1,') }).click(),
  drawn({ title, copied, cursor, isStill, hasWorkToLose }) {
    show(isStill ? 'still' : 'drawing');
    canvas.style.cursor = cursor;
    // The browser then asks before the tab is closed or reloaded.
    onbeforeunload = hasWorkToLose ? (event) => event.preventDefault() : null;
    if (title) document.title = title;
    if (copied) navigator.clipboard.writeText(copied).catch(console.error);
  },
  download(file) {
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

/** @param {(message: object) => void} tell */
function listen(tell) {
  /** @type {(kind: string, event: {altKey?: boolean, ctrlKey?: boolean, metaKey?: boolean, shiftKey?: boolean}, more?: object) => void} */
  const pass = (kind, { altKey, ctrlKey, metaKey, shiftKey }, more) => tell({ event: { kind, held: [altKey, ctrlKey || metaKey, shiftKey].map(Boolean), ...more } });
  const at = (/** @type {MouseEvent} */ event) => [event.clientX, event.clientY];
  canvas.onpointermove = (event) => event.isPrimary && pass('move', event, { at: at(event) });
  canvas.onpointerdown = canvas.onpointerup = (event) => {
    if (!event.isPrimary) return;
    if (event.type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
    pass('move', event, { at: at(event) });
    pass('button', event, { at: at(event), button: Math.max(event.button, 0), down: event.type === 'pointerdown' });
  };
  canvas.onpointerleave = (event) => pass('leave', event);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    pass('wheel', event, { by: [event.deltaX, event.deltaY].map((step) => step * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 25)) });
  };
  canvas.onkeydown = canvas.onkeyup = (event) => {
    // The browser keeps its zoom, its tabs, its reloading and the clipboard.
    const isOurs = event.ctrlKey || event.metaKey ? /^([abeopsyz]|Control|Meta|Shift|Arrow.*|Backspace)$/i.test(event.key) || event.altKey : !/^F([2-9]|1\d)$/.test(event.key);
    if (!isOurs) return;
    event.preventDefault();
    pass('key', event, { key: event.key, down: event.type === 'keydown' });
  };
  document.onpaste = (event) => pass('paste', {}, { text: event.clipboardData?.getData('text') ?? '' });
  document.oncopy = document.oncut = (event) => pass(event.type, {});

  const give = (/** @type {FileList | null | undefined} */ files, werePicked = false) => {
    part('#hint').hidden = true;
    tell({ given: { files: [...(files ?? [])], werePicked } });
    canvas.focus();
  };
  picker.onchange = () => give(picker.files, true);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => (event.preventDefault(), give(event.dataTransfer?.files));
  const resize = () => tell({ size: { pixels: [innerWidth, innerHeight].map((side) => Math.max(Math.round(side * devicePixelRatio), 1)), scale: devicePixelRatio } });
  addEventListener('resize', resize);
  resize();
  canvas.focus();
}

part('button').onclick = () => ((onbeforeunload = null), location.reload());
if (await /** @type {any} */ (navigator).gpu?.requestAdapter()) {
  // Only a worker that starts from a blob keeps the page's security policy.
  const script = new Blob([`import ${JSON.stringify(new URL('worker.js', import.meta.url))}`], { type: 'text/javascript' });
  const [worker, offscreen] = [new Worker(URL.createObjectURL(script), { type: 'module' }), canvas.transferControlToOffscreen()];
  worker.onmessage = ({ data: [name, value] }) => MESSAGES[name](value);
  worker.onerror = (event) => MESSAGES.failed(event.message ?? 'its script could not be loaded');
  worker.postMessage({ canvas: offscreen }, [offscreen]);
  listen((message) => worker.postMessage(message));
} else show('failed', NO_WEBGPU);

export {};
