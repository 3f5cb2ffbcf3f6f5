// The studio's page. It runs the viewer in a worker, holds the files and the work, and starts the viewer again from
// those after a reload or a crash.

import { Controls } from './controls.js';
import { collect, dropped } from './drops.js';
import { listen } from './input.js';
import { Saving } from './saving.js';
import * as storage from './storage.js';
import { download, startWorker } from './workers.js';

const NO_WEBGPU = 'This browser has no WebGPU, which the studio needs. Try a current Chrome, Edge, Safari or Firefox, over https. The desktop program needs none.';

const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const picker = /** @type {HTMLInputElement} */ (part('#picker'));

/** @type {Worker | undefined} */
let viewer;
/** How many events the viewer has been sent, and the work that it last said it was busy with. */
let [sent, busyWith] = [0, ''];
/** The files that the viewer has taken, and those that it has yet to. @type {import('./drops.js').Drop[][]} */
const [drops, offered] = [[], []];
/** The work on screen and the work before the last drop, as the viewer gave them. @type {(string | undefined)[]} */
let [work, workBeforeDrop] = [];
/** How often the viewer has crashed since the user last did anything. */
let crashes = 0;
/** Whether the viewer's program has come. Until then a failure is the connection's, and no fault of the work. */
let hasLoaded = false;
/** Whether it has taken the earlier files too. If it then fails with no work, the files are not at fault either. */
let hasFiles = false;

const saving = new Saving(drops, (message) => viewer?.postMessage(message));
const controls = new Controls(part('#controls'), part('#messages'), (event) => send([event]));

/** Sends the events of one moment. @param {object[]} events @param {number} [timeStamp] */
function send(events, timeStamp = performance.now()) {
  viewer?.postMessage({ moment: { events, time: performance.timeOrigin + timeStamp } });
  sent++;
  if (document.body.dataset.state === 'still') show('drawing');
}

/** @param {'loading' | 'busy' | 'drawing' | 'still' | 'failed'} state */
function show(state, text = '') {
  document.body.dataset.state = state;
  part('[role=status]').textContent = text;
}

/** @param {string} extensions */
function pick(extensions) {
  // iOS greys out every file whose extension it does not know.
  Object.assign(picker, { value: '', accept: CSS.supports('-webkit-touch-callout', 'none') ? '' : `.${extensions.replaceAll(' ', ',.')}` });
  // A browser opens its picker only just after a click. If the viewer was slower than that, it takes a second click.
  if (navigator.userActivation?.isActive !== false) return picker.click();
  part('#choose').hidden = false;
  part('#choose').focus();
}

/** A handler for each message from the viewer. @type {Record<string, (value: any) => void>} */
const MESSAGES = {
  loading: (share) => part('progress').setAttribute('value', share),
  loaded: () => (hasLoaded = true),
  hasFiles: () => (hasFiles = true),
  busy: (what) => (part('progress').removeAttribute('value'), show('busy', `${(busyWith = what)}…`)),
  failed: recover,
  taken: () => offered.splice(0, 1).forEach((drop) => (drops.push(drop), storage.keepDrop(drop))),
  pick,
  download,
  make: (job) => saving.make(job),
  stopMaking: () => saving.stop('it was cancelled'),
  drawn({ title, cursor, isStill, heard, hasWorkToLose, ...changed }) {
    show(isStill && heard === sent ? 'still' : 'drawing');
    busyWith = '';
    part('canvas').style.cursor = cursor;
    // The browser then asks before the tab is closed or reloaded.
    onbeforeunload = (event) => void ((hasWorkToLose || !storage.holdsAll()) && event.preventDefault());
    if (title) document.title = title;
    if (changed.work) storage.keepWork((work = changed.work));
    if (changed.controls) controls.show(changed.controls);
    if (heard === sent) controls.followFocus(part('canvas'));
  },
};

function resize() {
  const { clientWidth, clientHeight } = part('canvas');
  viewer?.postMessage({ size: { pixels: [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * devicePixelRatio), 1)), scale: devicePixelRatio } });
}

/** @param {string[]} warnings */
function start(warnings) {
  // A canvas can be handed over only once.
  const canvas = /** @type {HTMLCanvasElement} */ (part('canvas').cloneNode());
  part('canvas').replaceWith(canvas);
  const offscreen = canvas.transferControlToOffscreen();
  [viewer, sent, hasLoaded, hasFiles] = [startWorker('viewer-worker.js', MESSAGES), 0, false, false];
  viewer.postMessage({ start: { canvas: offscreen, drops, work, warnings, isForFingers: matchMedia('(pointer: coarse)').matches } }, [offscreen]);
  part('#hint').hidden = drops.length > 0;
  resize();
  canvas.focus();
}

/** Starts the viewer again: on the same work, then on the work before the last drop, and then on none. @param {string} cause */
function recover(cause) {
  viewer?.terminate();
  saving.stop(cause);
  const during = offered.length ? `Opening ${offered[0][0][0]}` : busyWith;
  const tries = [...new Set([work, workBeforeDrop, undefined])];
  [viewer, offered.length, busyWith] = [undefined, 0, ''];
  if (crashes++ > 0) tries.shift();
  if (!tries.length || !hasLoaded) return show('failed', `gemcube has stopped: ${cause}`);
  [work, workBeforeDrop] = tries;
  show('loading', 'Starting again');
  const outcome = work ? 'Your work is back, but earlier steps cannot be undone.' : 'It has started afresh.';
  start([`${during || 'gemcube'} failed: ${cause}. ${outcome}`]);
}

/** Starts the viewer on the tab's earlier work, if it has any. */
async function begin() {
  if (!(await /** @type {any} */ (navigator).gpu?.requestAdapter())) return show('failed', NO_WEBGPU);
  const earlier = await storage.restore();
  drops.push(...earlier.drops);
  work = earlier.work;
  start(earlier.warnings);
  listen(send, (element) => controls.holds(element));
  addEventListener('resize', resize);
}

/** Each drop is read once the viewer has begun, and after the drop before it. */
let reading = begin();

/** @param {(File | FileSystemEntry)[]} items @param {boolean} werePicked */
function give(items, werePicked) {
  if (!items.length) return;
  part('canvas').focus();
  reading = reading.then(async () => {
    const drop = await collect(items, [...drops, ...offered]);
    [crashes, workBeforeDrop, part('#hint').hidden] = [0, work, true];
    offered.push(drop);
    viewer?.postMessage({ given: { drop, name: items[0].name, werePicked } });
  }).catch((error) => viewer?.postMessage({ given: { refusal: error.message } }));
}

part('#choose').onclick = () => (picker.click(), (part('#choose').hidden = true));
document.addEventListener('focusin', ({ target }) => void (target === part('#choose') || (part('#choose').hidden = true)));
part('#notice button').onclick = () => {
  if (hasLoaded && !hasFiles) storage.forget();
  onbeforeunload = null;
  location.reload();
};
for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => (crashes = 0));
picker.onchange = () => give([...(picker.files ?? [])], true);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => (event.preventDefault(), give(dropped(event), false));
