// Runs the viewer, and draws a frame whenever the viewer or the page needs one.

import { canEncode } from './encoder.js';
import { fail, give, load, tell } from './program.js';

/** @typedef {{events: {kind: string, down?: boolean, key?: string}[], time: number}} Moment What happened at one time. */

const size = { pixels: [1, 1], scale: 1 };
/** @type {Moment[]} */
const moments = [];
/** The files of each drop, and of each use of the picker. @type {any[]} */
const given = [];
/** The file that the saver is making. @type {{progress: (done: number) => void, resolve: (value?: unknown) => void, reject: (cause: string) => void} | undefined} */
let making;
let [isWanted, onWake] = [true, () => {}];
const wake = () => ((isWanted = true), onWake());

const HOST = {
  wake,
  log: console.warn,
  pause: (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  announce: (/** @type {string} */ work) => (tell('busy', work), wake()),
  pick: (/** @type {string} */ extensions) => tell('pick', extensions),
  /** @type {(job: string, progress: (done: number) => void) => Promise<unknown>} */
  makeApart: (job, progress) => new Promise((resolve, reject) => ((making = { progress, resolve, reject }), tell('make', job))).finally(() => (making = undefined)),
  stopMaking: () => tell('stopMaking'),
};

/** Whether a moment needs a frame of its own: a drag during a slow frame would be lost if its press and release shared one. */
function standsAlone(/** @type {Moment} */ { events }) {
  return events.some(({ kind, down, key }) => (kind === 'key' ? down && ['Enter', 'Escape', ' '].includes(key ?? '') : down !== undefined || ['focus', 'blur', 'press'].includes(kind)));
}

/** @param {{canvas: OffscreenCanvas, drops: import('./drops.js').Drop[], work?: string, warnings: string[], isForFingers: boolean}} start */
async function run({ canvas, drops, work, warnings, isForFingers }) {
  const encodes = await canEncode();
  const program = await load('gemcube_studio', { ...HOST, encodesVideo: () => encodes });
  for (const drop of drops) (await give(program, drop)).free();
  tell('hasFiles');
  const studio = await program.Studio.open(canvas, work, warnings, isForFingers);
  for (let timer, heard = 0, time = 0; ; ) {
    if (!isWanted) await new Promise((resolve) => (onWake = () => resolve(undefined)));
    for (const { drop, name, werePicked, refusal } of given.splice(0)) {
      if (refusal) studio.refuse(refusal);
      else studio.take(await give(program, drop), name, werePicked), tell('taken');
    }
    await new Promise(requestAnimationFrame);
    clearTimeout(timer);
    const alone = moments.findIndex(standsAlone);
    const now = moments.splice(0, alone < 0 ? Infinity : Math.max(alone, 1));
    // A frame has the time of its input, so that a swipe keeps its speed however slow the frames are.
    time = Math.max(time, now.at(-1)?.time ?? performance.timeOrigin + performance.now());
    [heard, isWanted] = [heard + now.length, given.length + moments.length > 0];
    const frame = { ...size, events: now.flatMap((moment) => moment.events), seconds: (time - performance.timeOrigin) / 1000 };
    const wishes = JSON.parse(studio.draw(JSON.stringify(frame)));
    // egui places some controls by their size in the frame before, so a change is followed by one more frame.
    if (wishes.nextMs === 0 || wishes.controls) isWanted = true;
    else if (wishes.nextMs !== null) timer = setTimeout(wake, wishes.nextMs);
    tell('drawn', { ...wishes, heard, isStill: !isWanted });
    await studio.settled();
  }
}

onmessage = ({ data }) => {
  if (data.start) run(data.start).catch(fail);
  if (data.moment) moments.push(data.moment);
  if (data.given) given.push(data.given);
  if (data.progress !== undefined) making?.progress(data.progress);
  if (data.made) making?.resolve();
  if (data.notMade) making?.reject(data.notMade);
  Object.assign(size, data.size);
  wake();
};
