// Vectors are arrays of three numbers, and matrices are column-major arrays of sixteen.

/** @typedef {number[]} Vector */
/** @typedef {number[]} Matrix */

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** `a` plus `factor` times `b`. @type {(a: Vector, b: Vector, factor: number) => Vector} */
export const moved = (a, b, factor) => [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];

/** @type {(a: Vector) => Vector} */
export const unit = (a) => scaled(a, 1 / (Math.hypot(...a) || 1));

/** Turns `a` about a unit axis. @type {(a: Vector, axis: Vector, radians: number) => Vector} */
export function turned(a, axis, radians) {
  const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
  return moved(moved(scaled(a, cos), cross(axis, a), sin), axis, dot(axis, a) * (1 - cos));
}

/** @type {(m: Matrix, point: ArrayLike<number>) => Vector} */
export const placed = (m, point) => [0, 1, 2].map((i) => m[i] * point[0] + m[4 + i] * point[1] + m[8 + i] * point[2] + m[12 + i]);

/** @type {(m: Matrix) => boolean} */
export const mirrors = (m) => dot(m.slice(0, 3), cross(m.slice(4, 7), m.slice(8, 11))) < 0;

/** @type {(node: {translation?: Vector, rotation?: number[], scale?: Vector}) => Matrix} */
export function ofNode({ translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }) {
  const column = (/** @type {number} */ i) => {
    const axis = scaled(IDENTITY.slice(4 * i, 4 * i + 3), scale[i]);
    const twice = scaled(cross(rotation, axis), 2);
    return [...moved(moved(axis, twice, rotation[3]), cross(rotation, twice), 1), 0];
  };
  return [...column(0), ...column(1), ...column(2), ...translation, 1];
}

/** `m`, then the move and scale that take a sphere to the unit sphere. @type {(m: Matrix, sphere: {centre: Vector, radius: number}) => Matrix} */
export const centred = (m, { centre, radius }) =>
  m.map((value, i) => (i % 4 === 3 ? value : (value - (i >= 12 ? centre[i - 12] : 0)) / radius));
