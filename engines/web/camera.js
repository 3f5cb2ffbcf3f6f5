// The element's orbit camera, which keeps the piece in frame. World space is centred and scaled to radius 1, as in the
// renderer.

import { between, cross, dot, moved, scaled, transposed, turned, unit } from './matrix.js';

/** @typedef {import('./matrix.js').Vector} Vector */
/** @typedef {{eye: Vector, target: Vector, up: Vector, right: Vector, fov: number, isOrthographic: boolean, aperture: number, focus: Vector, shift: number[]}} Saved */
/** @typedef {{target: Vector, back: Vector, right: Vector, distance: number, zoom: number}} Place */

const ZOOMS = [0.5, 12];
/**
 * In fractions of the half frame: how far out the piece may extend, and how far off centre its most central point may
 * be.
 */
const WHOLE = 0.94;
const NEAREST = 0.45;
/** Past this zoom, that point comes ever nearer to the centre, or a band would leave the frame mostly empty. */
const CLOSE_ZOOM = 1.5;
/** A close-up's half frame is at least this wide, in the piece's radii. */
const CLOSE_UP = 0.5;

export class Camera {
  /**
   * @param {Saved} saved
   * @param {{centre: Vector, radius: number}} bounds
   * @param {number} savedAspect The exported frame always fits in the picture, as the poster does.
   * @param {Float32Array} landmarks Points all over the piece.
   * @param {Vector} [stone] Where its largest stone is.
   */
  constructor(saved, { centre, radius }, savedAspect, landmarks, stone) {
    this.stone = stone;
    const [eye, target, focus] = [saved.eye, saved.target, saved.focus].map((point) => scaled(moved(point, centre, -1), 1 / radius));
    this.saved = { ...saved, focus, aperture: saved.aperture / radius };
    this.savedAspect = this.aspect = savedAspect;
    this.landmarks = Array.from({ length: landmarks.length / 3 }, (_, i) => [...landmarks.subarray(3 * i, 3 * i + 3)]);
    const toEye = moved(eye, target, -1);
    /** @type {Place} */
    this.home = { target, back: unit(toEye), right: saved.right, distance: Math.hypot(...toEye), zoom: 1 };
    this.place = this.home;
    /** A factor on the zoom. It is below 1 while the piece, as now rotated, needs a wider field of view. */
    this.fit = 1;
  }

  get isHome() {
    return this.place === this.home;
  }

  /** @param {number} aspect The picture's width over its height. */
  resize(aspect) {
    const isNew = aspect !== this.aspect;
    this.aspect = aspect;
    if (isNew && !this.isHome) this.#keepInFrame();
  }

  #axes({ back, right, target, distance } = this.place) {
    return { right, up: cross(back, right), back, eye: moved(target, back, distance) };
  }

  /**
   * Half the frame's width and height: at unit depth for a perspective camera, and at any depth for an orthographic
   * one.
   */
  #halfFrame(place = this.place, fit = this.fit) {
    const slope = (Math.tan((this.saved.fov * Math.PI) / 360) * Math.max(this.savedAspect / this.aspect, 1)) / (place.zoom * fit);
    return scaled([this.aspect, 1], slope * (this.saved.isOrthographic ? place.distance : 1));
  }

  /** Each landmark's position in the frame, from −1 to 1 and with y up, and its depth. */
  #projected(place = this.place, fit = this.fit, points = this.landmarks) {
    const [{ right, up, back, eye }, [width, height]] = [this.#axes(place), this.#halfFrame(place, fit)];
    return points.map((point) => {
      const way = moved(point, eye, -1);
      const depth = Math.max(-dot(way, back), 1e-3);
      const shrink = this.saved.isOrthographic ? 1 : depth;
      return [dot(way, right) / (shrink * width), dot(way, up) / (shrink * height), depth];
    });
  }

  /** Pans the picture, by fractions of the half frame at the target's depth. @param {number} x @param {number} y */
  #slide(x, y) {
    const [{ right, up }, half, { target, distance }] = [this.#axes(), this.#halfFrame(), this.place];
    const [width, height] = scaled(half, this.saved.isOrthographic ? 1 : distance);
    this.place = { ...this.place, target: moved(moved(target, right, -x * width), up, -y * height) };
  }

  /** @param {number} x @param {number} y */
  #nearestTo(x, y) {
    const gap = (/** @type {number[]} */ point) => Math.hypot((point[0] - x) * this.aspect, point[1] - y);
    return this.#projected().reduce((best, point) => (gap(point) < gap(best) ? point : best), [1e9, 0, this.place.distance]);
  }

  #keepInFrame() {
    const extent = (/** @type {number[][]} */ points) => points.reduce((most, [x, y]) => Math.max(most, Math.abs(x), Math.abs(y)), 0);
    const unzoomed = { ...this.place, target: this.home.target, distance: this.home.distance, zoom: 1 };
    // A close-up view already crops the piece, so allow as much as the home view does.
    const allowed = Math.max(WHOLE, extent(this.#projected(this.home, 1)));
    this.fit = Math.min(1, allowed / extent(this.#projected(unzoomed, 1)));
    const [[x, y, depth], { zoom, distance }] = [this.#nearestTo(0, 0), this.place];
    const excess = 1 - (NEAREST * Math.min(CLOSE_ZOOM / zoom, 1)) / Math.max(Math.abs(x), Math.abs(y));
    const slide = -excess * (this.saved.isOrthographic ? 1 : depth / distance);
    if (excess > 0 && zoom > 1 && this.landmarks.length > 0) this.#slide(x * slide, y * slide);
  }

  /** Turns the subject right and down, in radians. @param {number} across @param {number} down */
  turn(across, down) {
    const { back, right } = this.place;
    const pole = scaled(unit(this.saved.up), dot(this.#axes().up, this.saved.up) < 0 ? -1 : 1);
    this.place = { ...this.place, back: unit(turned(turned(back, right, -down), pole, -across)), right: unit(turned(right, pole, -across)) };
    this.#keepInFrame();
  }

  /**
   * Zooms about a point of the frame, which stays fixed. Zooming in moves the pivot to the nearest landmark's depth.
   * @param {number} factor
   * @param {number[]} point By default the largest stone, since the middle of a ring is empty.
   */
  zoom(factor, ...point) {
    const [stone = [0, 0]] = this.#projected(this.place, this.fit, this.stone ? [this.stone] : []);
    // A pivot beyond the stone draws the stone toward the middle.
    const [x, y] = this.saved.shift.map((shift, i) => (i in point ? point[i] - 2 * shift : Math.min(Math.max(2 * stone[i], -2), 2)));
    const before = this.place;
    const zoom = Math.min(Math.max(before.zoom * factor, ZOOMS[0]), ZOOMS[1]);
    if (zoom > Math.max(before.zoom, 1)) {
      const distance = this.saved.isOrthographic ? before.distance : this.#nearestTo(x, y)[2];
      this.place = { ...before, target: moved(before.target, before.back, before.distance - distance), distance, zoom };
      this.#slide(x * (1 - zoom / before.zoom), y * (1 - zoom / before.zoom));
    } else {
      // Zooming out moves the target back toward the home view's.
      const away = zoom > 1 ? (1 - 1 / zoom) / (1 - 1 / before.zoom) : 0;
      const distance = this.home.distance + away * (before.distance - this.home.distance);
      this.place = { ...before, target: between(this.home.target, before.target, away), distance, zoom };
    }
    this.#keepInFrame();
  }

  /** @param {number} x @param {number} y */
  pan(x, y) {
    if (this.place.zoom <= 1) return;
    this.#slide(x, y);
    this.#keepInFrame();
  }

  /** A level view of a point, from a given side. @param {{point: Vector, back: Vector}} wanted @returns {Place} */
  closeUp({ point, back }) {
    const across = cross(this.saved.up, back);
    const right = unit(Math.hypot(...across) > 0.05 ? across : moved(this.home.right, back, -dot(this.home.right, back)));
    const halfWidth = this.#halfFrame(this.home, 1)[0] * (this.saved.isOrthographic ? 1 : this.home.distance);
    return { target: point, back, right, distance: this.home.distance, zoom: Math.max(halfWidth / (CLOSE_UP * Math.max(this.aspect, 1)), 1) };
  }

  /**
   * Interpolates between two places, as `share` goes from 0 to 1.
   * @param {Place} from
   * @param {number} share
   */
  glide(from, share, to = this.home) {
    [this.place, this.fit] = [to, 1];
    if (share >= 1) return;
    const back = unit(between(from.back, to.back, share));
    const right = between(from.right, to.right, share);
    const [distance, zoom] = between([from.distance, from.zoom], [to.distance, to.zoom], share);
    this.place = { back, right: unit(moved(right, back, -dot(right, back))), target: between(from.target, to.target, share), distance, zoom };
  }

  /**
   * The fields of the shaders' `View` that follow from the camera, as in `projection.rs`.
   * @param {number[]} size
   * @param {import('./files.js').Sample} sample
   */
  view(size, { inPixel, onLens }) {
    const { right, up, back, eye: middle } = this.#axes();
    const { isOrthographic, aperture, focus, shift } = this.saved;
    const focusDepth = dot(moved(middle, focus, -1), back);
    const lens = scaled(onLens, focusDepth > 0 ? aperture : 0);
    const eye = moved(moved(middle, right, lens[0]), up, lens[1]);
    const half = this.#halfFrame();
    const perPixel = [(2 * half[0]) / size[0], (-2 * half[1]) / size[1]];
    const first = [0, 1].map((i) => (inPixel[i] - size[i] / 2) * perPixel[i] - 2 * shift[i] * half[i] - (lens[i] && lens[i] / focusDepth));
    const centre = [0, 1].map((i) => first[i] + ((size[i] - 1) / 2) * perPixel[i]);

    const fromEye = (/** @type {Vector} */ axis) => [...axis, -dot(axis, eye)];
    const [depth, one] = [fromEye(scaled(back, -1)), [0, 0, 0, 1]];
    const clipW = isOrthographic ? one : depth;
    const clipZ = isOrthographic ? scaled(moved(scaled(one, depth[3] + 1.1), depth, -1), 1 / 2.2) : scaled(one, Math.max(0.9 * (depth[3] - 1), 1e-3));
    const [clipX, clipY] = [right, up].map((axis, i) => scaled(moved(fromEye(axis), clipW, -centre[i]), 1 / half[i]));
    const rays = (/** @type {Vector} */ constant, /** @type {boolean} */ spreads) =>
      spreads
        ? [scaled(right, perPixel[0]), scaled(up, perPixel[1]), moved(moved(constant, right, first[0]), up, first[1])]
        : [[0, 0, 0], [0, 0, 0], constant];
    return {
      clip_from_world: transposed([clipX, clipY, clipZ, clipW]),
      ray_origin: rays(eye, isOrthographic),
      ray_direction: rays(scaled(back, -1), !isOrthographic),
      depth_plane: depth,
      world_from_camera: [right, up, back],
      picture_window: [0.5 / size[0], 0.5 / size[1], 1 / size[0], 1 / size[1]],
      size,
    };
  }
}
