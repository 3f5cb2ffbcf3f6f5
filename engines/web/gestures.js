// How the mouse, touch and keys move the camera. The page keeps its scrolling: a touch that starts vertically scrolls,
// by the canvas's `touch-action`, and so does the wheel.

/** A drag across the canvas's shorter side turns the view this far. */
const RADIANS_PER_SIDE = Math.PI;
const RADIANS_PER_KEY = 0.08;
const ZOOM_PER_KEY = 1.2;
const DOUBLE_TAP_MS = 350;
/** A touch that moves less than this is a tap. */
const TAP_PIXELS = 10;

/** @typedef {import('./camera.js').Camera} Camera */

/** @type {Record<string, (camera: Camera) => void>} */
const KEYS = {
  ArrowLeft: (camera) => camera.turn(-RADIANS_PER_KEY, 0),
  ArrowRight: (camera) => camera.turn(RADIANS_PER_KEY, 0),
  ArrowUp: (camera) => camera.turn(0, -RADIANS_PER_KEY),
  ArrowDown: (camera) => camera.turn(0, RADIANS_PER_KEY),
  '+': (camera) => camera.zoom(ZOOM_PER_KEY),
  '=': (camera) => camera.zoom(ZOOM_PER_KEY),
  '-': (camera) => camera.zoom(1 / ZOOM_PER_KEY),
};

/**
 * @param {HTMLElement} canvas
 * @param {{move(change: (camera: Camera) => void): void, reset(): void, hold(isHeld: boolean): void, ownsWheel(): boolean}} viewer
 */
export function listen(canvas, viewer) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let [travel, lastTap] = [0, -Infinity];
  const inFrame = (/** @type {number} */ x, /** @type {number} */ y) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [(2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height];
  };
  const pinch = () => {
    const [a, b = a] = pointers.values();
    return { spread: Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1), middle: inFrame((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) };
  };

  canvas.addEventListener('pointerdown', ({ pointerId, clientX, clientY, button }) => {
    if (button !== 0) return;
    canvas.setPointerCapture(pointerId);
    travel = pointers.size > 0 ? Infinity : 0;
    pointers.set(pointerId, [clientX, clientY]);
    viewer.hold(true);
  });
  canvas.addEventListener('pointermove', ({ pointerId, clientX, clientY, pointerType }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    const [x, y] = [clientX - last[0], clientY - last[1]];
    // Until a finger has shown which way it goes, it may be scrolling.
    if (pointerType === 'touch' && travel === 0 && (Math.hypot(x, y) < TAP_PIXELS || Math.abs(y) > Math.abs(x))) return;
    const before = pinch();
    pointers.set(pointerId, [clientX, clientY]);
    travel += Math.hypot(x, y);
    const [{ spread, middle }, rate] = [pinch(), RADIANS_PER_SIDE / Math.min(canvas.clientWidth, canvas.clientHeight)];
    viewer.move((camera) => {
      if (pointers.size === 1) return camera.turn(x * rate, y * rate);
      camera.zoom(spread / before.spread, before.middle[0], before.middle[1]);
      camera.pan(middle[0] - before.middle[0], middle[1] - before.middle[1]);
    });
  });
  canvas.addEventListener('pointerup', ({ timeStamp }) => {
    const isTap = travel < TAP_PIXELS;
    if (isTap && timeStamp - lastTap < DOUBLE_TAP_MS) viewer.reset();
    lastTap = isTap ? timeStamp : -Infinity;
  });
  for (const ending of /** @type {const} */ (['pointerup', 'pointercancel', 'lostpointercapture'])) {
    canvas.addEventListener(ending, ({ pointerId }) => pointers.delete(pointerId) && viewer.hold(pointers.size > 0));
  }
  // Two fingers that happen to move upward together would otherwise scroll, and end the pinch.
  canvas.addEventListener('touchmove', (event) => event.targetTouches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });

  const wheel = (/** @type {WheelEvent} */ event) => {
    // A pinch on a trackpad comes as the wheel with Ctrl.
    if (!event.ctrlKey && !event.metaKey && !viewer.ownsWheel()) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 25);
    const [x, y] = inFrame(event.clientX, event.clientY);
    viewer.move((camera) => camera.zoom(Math.exp(-0.01 * Math.min(Math.max(pixels, -25), 25)), x, y));
  };
  canvas.addEventListener('wheel', wheel, { passive: false });
  canvas.addEventListener('keydown', (event) => {
    const isReset = ['Home', '0'].includes(event.key);
    if ((!KEYS[event.key] && !isReset) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (isReset) viewer.reset();
    else viewer.move(KEYS[event.key]);
  });
}
