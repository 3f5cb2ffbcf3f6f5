// The page's camera, and how the mouse, fingers and keys move it.

import { cross, dot, moved, scaled, turned, unit } from './matrix.js';

/** A drag across the canvas's shorter side turns the view this far. */
const RADIANS_PER_SIDE = Math.PI;
const RADIANS_PER_KEY = 0.08;
const ZOOMS = [0.4, 8];
/** @type {Record<string, number[]>} */
const KEYS = { ArrowLeft: [-1, 0, 1], ArrowRight: [1, 0, 1], ArrowUp: [0, -1, 1], ArrowDown: [0, 1, 1], '+': [0, 0, 1.15], '-': [0, 0, 1 / 1.15] };

export class Orbit {
  /** @param {import('./kit.js').Kit} kit */
  constructor({ camera, bounds }) {
    const toEye = moved(camera.eye, camera.target, -1);
    this.camera = camera;
    this.target = scaled(moved(camera.target, bounds.centre, -1), 1 / bounds.radius);
    this.distance = Math.hypot(...toEye) / bounds.radius;
    this.pole = unit(camera.up);
    this.back = unit(toEye);
    this.right = camera.right;
    this.zoom = 1;
  }

  frame() {
    const { right, back } = this;
    return { right, up: cross(back, right), back, eye: moved(this.target, back, this.distance) };
  }

  /** Half the frame's height at unit depth. It holds the whole of the exported frame, as the poster does. @param {number} aspect */
  halfHeight(aspect) {
    return (Math.tan((this.camera.fov * Math.PI) / 360) * Math.max(this.camera.aspect / aspect, 1)) / this.zoom;
  }

  /** Turns the subject right and down, in radians, and zooms the lens. @param {number} across @param {number} down @param {number} zoom */
  move(across, down, zoom) {
    const pole = scaled(this.pole, dot(this.frame().up, this.pole) < 0 ? -1 : 1);
    this.back = unit(turned(turned(this.back, this.right, -down), pole, -across));
    this.right = unit(turned(this.right, pole, -across));
    this.zoom = Math.min(Math.max(this.zoom * zoom, ZOOMS[0]), ZOOMS[1]);
  }

  /** @param {HTMLElement} element @param {() => void} changed */
  listen(element, changed) {
    /** @type {Orbit['move']} */
    const move = (across, down, zoom) => (this.move(across, down, zoom), changed());
    /** @type {Map<number, number[]>} */
    const pointers = new Map();
    const spread = () => {
      const [a, b] = pointers.values();
      return b ? Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1) : 1;
    };
    element.addEventListener('pointerdown', ({ pointerId, clientX, clientY }) => {
      element.setPointerCapture(pointerId);
      pointers.set(pointerId, [clientX, clientY]);
    });
    element.addEventListener('pointermove', ({ pointerId, clientX, clientY }) => {
      const [last, before] = [pointers.get(pointerId), spread()];
      if (!last) return;
      pointers.set(pointerId, [clientX, clientY]);
      const rate = RADIANS_PER_SIDE / Math.min(element.clientWidth, element.clientHeight) / pointers.size;
      move((clientX - last[0]) * rate, (clientY - last[1]) * rate, spread() / before);
    });
    element.addEventListener('lostpointercapture', ({ pointerId }) => pointers.delete(pointerId));
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      move(0, 0, Math.exp(-event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 0.002 : 0.05)));
    };
    element.addEventListener('wheel', wheel, { passive: false });
    element.addEventListener('keydown', (event) => {
      const step = KEYS[event.key];
      if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      move(step[0] * RADIANS_PER_KEY, step[1] * RADIANS_PER_KEY, step[2]);
    });
  }
}
