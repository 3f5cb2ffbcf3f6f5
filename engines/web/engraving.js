// A shopper's text, as ink on the strip that the export laid inside the band. Lengths are in heights of a capital.

import { cross, dot, moved, scaled, unit } from './matrix.js';

const TEXELS_PER_CAPITAL = 96;
const MAX_WIDTH = 2048;
/** The clear border of the texture, which the rest of the strip shows. */
const BORDER = 0.25;

/**
 * @typedef {{glyphs: Record<string, {advance: number, isFilled: boolean, lines: number[]}>, margins: number[], lines: Float32Array}} Alphabet
 * @typedef {{mesh: import('./files.js').Mesh & {uvs: Float32Array}, placement: Float32Array, surface: Float32Array, sizing: {arc: number[], room: number[], largestCapital: number}}} Blank
 * @typedef {{mesh: import('./files.js').Mesh, ink: HTMLCanvasElement}} Inscription
 */

/**
 * A text as it would be cut, and the letters that are left out of it.
 * @param {string | null} typed
 * @param {import('./files.js').Site} site
 * @param {Alphabet} [alphabet] Until it has loaded, every letter passes.
 */
export function lettered(typed, { engraving }, alphabet) {
  // A phone follows a heart with a selector that asks for it in colour.
  const letters = [...(engraving && typed ? typed : '').normalize('NFC').replace(/[\ufe00-\ufe0f]/g, '').trim()];
  const isCut = (/** @type {string} */ letter, /** @type {number} */ place) => place < (engraving?.maxLength ?? 0) && (!alphabet || Object.hasOwn(alphabet.glyphs, letter));
  return { text: letters.filter(isCut).join('').trim(), leftOut: letters.filter((letter, place) => !isCut(letter, place)).join('') };
}

/** @param {string} text Of letters that the alphabet has. @param {Alphabet} alphabet @param {Blank} blank @returns {Inscription} */
export function inscribe(text, { glyphs, margins: [pen, spread], lines }, { mesh, sizing: { arc, room, largestCapital } }) {
  const [strokes, outlines, low, high] = [new Path2D(), new Path2D(), [Infinity, Infinity], [-Infinity, -Infinity]];
  let start = 0;
  for (const { advance, isFilled, lines: [first, end] } of [...text].map((letter) => glyphs[letter])) {
    const path = isFilled ? outlines : strokes;
    for (let at = 4 * first; at < 4 * end; at += 4) {
      const [from, to] = [at, at + 2].map((place) => [start + lines[place], -lines[place + 1]]);
      if (at === 4 * first || lines[at] !== lines[at - 2] || lines[at + 1] !== lines[at - 1]) path.moveTo(from[0], from[1]);
      path.lineTo(to[0], to[1]);
      [0, 1].forEach((i) => ([low[i], high[i]] = [Math.min(low[i], from[i], to[i]), Math.max(high[i], from[i], to[i])]));
    }
    start += advance;
  }
  const size = [0, 1].map((i) => high[i] - low[i] + 2 * pen);
  const framed = size.map((side) => side + 2 * BORDER);
  const texels = framed.map((side) => Math.ceil(side * Math.min(TEXELS_PER_CAPITAL, MAX_WIDTH / framed[0])));
  const ink = Object.assign(document.createElement('canvas'), { width: texels[0], height: texels[1] });
  const context = /** @type {CanvasRenderingContext2D} */ (ink.getContext('2d'));
  context.scale(texels[0] / framed[0], texels[1] / framed[1]);
  context.translate(pen + BORDER - low[0], pen + BORDER - low[1]);
  Object.assign(context, { fillStyle: '#fff', strokeStyle: '#fff', lineCap: 'round', lineJoin: 'round', lineWidth: 2 * pen }).stroke(strokes);
  Object.assign(context, { lineWidth: 2 * spread }).stroke(outlines);
  context.fill(outlines);

  const capital = Math.min(room[0] / size[0], room[1] / size[1], largestCapital);
  const half = 0.51 * size[0] * capital;
  const middle = [Math.min(Math.max(0, arc[0] + half), arc[1] - half), 0];
  return { ink, mesh: { ...mesh, uvs: mesh.uvs.map((uv, at) => 0.5 + (uv - middle[at % 2]) / (capital * framed[at % 2])) } };
}

/**
 * Where a text's middle lies, and the way to an eye that reads it past the band's edge.
 * @param {Blank} blank
 */
export function readingPlace({ mesh: { positions, normals, uvs }, placement }) {
  const gap = (/** @type {number} */ vertex, /** @type {number} */ angle) => Math.hypot(uvs[2 * vertex] - angle, uvs[2 * vertex + 1]);
  const nearest = (/** @type {number} */ angle) => [...Array(uvs.length / 2).keys()].reduce((best, vertex) => (gap(vertex, angle) < gap(best, angle) ? vertex : best));
  const placed = (/** @type {Float32Array} */ all, /** @type {number} */ vertex, /** @type {number} */ w) =>
    [0, 4, 8].map((row) => dot([...placement.subarray(row, row + 3)], [...all.subarray(3 * vertex, 3 * vertex + 3)]) + w * placement[row + 3]);
  const [point, inward] = [placed(positions, nearest(0), 1), unit(placed(normals, nearest(0), 0))];
  const toFoot = unit(cross(moved(placed(positions, nearest(0.2), 1), point, -1), inward));
  return { point, back: unit(moved(scaled(inward, 1.8), toFoot, 1)) };
}
