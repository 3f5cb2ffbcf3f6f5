// Passes the mouse, the fingers and the keys to the viewer.

/** How far a finger moves, in CSS pixels, before its direction counts. */
const SLOP = 8;

/** @type {(kind: string, source?: {altKey?: boolean, ctrlKey?: boolean, metaKey?: boolean, shiftKey?: boolean}, more?: object) => object} */
export const viewerEvent = (kind, { altKey, ctrlKey, metaKey, shiftKey } = {}, more = {}) => ({ kind, held: [altKey, ctrlKey || metaKey, shiftKey].map(Boolean), ...more });
const at = (/** @type {MouseEvent} */ event) => [event.clientX, event.clientY];

/** @typedef {(events: object[], timeStamp: number) => void} Send */

/** The viewer's events for one of a pointer's. @param {PointerEvent} event */
function ofPointer(event) {
  const isFinger = event.pointerType !== 'mouse';
  // While one of a mouse's buttons is held, the others' presses come as moves.
  const ofMove = isFinger || event.button < 0 ? undefined : (event.buttons & [1, 4, 2, 8, 16][event.button]) > 0;
  const down = event.type === 'pointermove' ? ofMove : event.type === 'pointerdown';
  return [
    event.isPrimary && viewerEvent('move', event, { at: at(event) }),
    event.isPrimary && down !== undefined && viewerEvent('button', event, { at: at(event), button: Math.max(event.button, 0), down }),
    isFinger && viewerEvent('touch', event, { at: at(event), finger: event.pointerId, down }),
    // A finger that has lifted hovers over nothing.
    isFinger && event.isPrimary && down === false && viewerEvent('leave'),
  ].filter((own) => own !== false);
}

/** @param {Send} send @param {(element: unknown) => boolean} isControl */
function listenToPointers(send, isControl) {
  /**
   * A finger that has landed on a field or a slider. The viewer would take its swipe for a change of value, so the
   * landing is held back, and a swipe that is not along a slider scrolls.
   * @type {{landing: PointerEvent, y?: number} | undefined}
   */
  let held;
  const pass = (/** @type {PointerEvent} */ event) => send(ofPointer(event), event.timeStamp);

  /** @param {PointerEvent} event @param {NonNullable<typeof held>} finger */
  function follow(event, finger) {
    const { landing } = finger;
    const [across, down] = [event.clientX - landing.clientX, event.clientY - landing.clientY].map(Math.abs);
    if (event.type !== 'pointermove') held = undefined;
    const isOnSlider = finger.y === undefined && !(landing.target instanceof HTMLInputElement);
    if (isOnSlider && (event.type === 'pointerup' || across > Math.max(down, SLOP))) {
      held = undefined;
      [landing, event].forEach(pass);
    } else if (held && (finger.y !== undefined || down > SLOP)) {
      const by = [0, (finger.y ?? landing.clientY) - event.clientY];
      finger.y = event.clientY;
      send([viewerEvent('move', {}, { at: at(landing) }), viewerEvent('wheel', {}, { by })], event.timeStamp);
    }
  }

  document.onpointerdown = document.onpointermove = document.onpointerup = document.onpointercancel = (event) => {
    const isOnCanvas = event.target instanceof HTMLCanvasElement;
    if (held?.landing.pointerId === event.pointerId) follow(event, held);
    else if (event.type !== 'pointerdown' || isOnCanvas) pass(event);
    else if (event.pointerType !== 'mouse' && isControl(event.target)) held = { landing: event };
    if (event.type === 'pointerdown' && isOnCanvas) /** @type {Element} */ (event.target).setPointerCapture(event.pointerId);
  };
  document.documentElement.onmouseleave = (event) => send([viewerEvent('leave')], event.timeStamp);
  document.oncontextmenu = (event) => void (event.target instanceof HTMLCanvasElement && event.preventDefault());
  document.addEventListener('wheel', (event) => {
    event.preventDefault();
    const by = [event.deltaX, event.deltaY].map((step) => step * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 25));
    send([viewerEvent('wheel', event, { by })], event.timeStamp);
  }, { passive: false });
}

/** Whether a key is the viewer's. The browser keeps Tab, its zoom, its tabs and its reloading, and a field its editing. */
function isOurs(/** @type {KeyboardEvent} */ { key, target, ctrlKey, metaKey, altKey, isComposing }) {
  const isCommand = (ctrlKey || metaKey) && !altKey;
  if (target instanceof HTMLInputElement) return !isComposing && (isCommand ? /^[beops]$/i : /^(Enter|Escape)$/).test(key);
  return isCommand ? /^([abeopsyz]|Control|Meta|Shift)$/i.test(key) : !/^(Tab|F[2-9]|F1\d)$/.test(key);
}

/** @param {Send} send @param {(element: unknown) => boolean} isControl Whether an element stands for one of the viewer's controls. */
export function listen(send, isControl) {
  listenToPointers(send, isControl);
  document.onkeydown = document.onkeyup = (event) => {
    if (!isOurs(event) || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    send([viewerEvent('key', event, { key: event.key, down: event.type === 'keydown' })], event.timeStamp);
  };
}
