// The props' BVH, for reflections and shadows. Building it from the meshes is quicker than downloading it, and needs no
// coarser mesh. Its rows are those that `tracers/bvh.wgsl` and `piece/rays.wgsl` read.

import { inSlices } from './files.js';

const MAX_IN_A_LEAF = 3;
const BINS = 16;
/** A loop yields after this many triangles. */
const RUN = 4096;

/** @typedef {import('./files.js').Stage} Stage */
/** @typedef {Record<string, import('./files.js').Mesh>} Meshes */
/** @typedef {Record<'cell' | 'maxPending' | 'boxMargin' | 'leastHalfSize' | 'reach' | 'normalSteps' | 'normalStride', number> & {nowhere: number[]}} Rules From `layout.rs`. */
/** @typedef {{count: number, corners: Float32Array, outward: Int8Array, attributes: Float32Array}} Triangles */
/** @typedef {{start: number, end: number, box: number[], centres: number[]}} Run Of `order`. `centres` is the box around its triangles' centres, doubled. */
/** @typedef {{rows: Float32Array, record: {first_triangle: number, first_corners: number}}} PropTree */

/** @type {(stage: Stage, meshes: Meshes, signal: AbortSignal) => Promise<PropTree>} */
export const buildPropTree = (stage, meshes, signal) => inSlices(build(stage, meshes), signal);

/** @param {Stage} stage @param {Meshes} meshes */
function* build(stage, meshes) {
  const { record, tree } = /** @type {any} */ (stage.piece);
  const stride = 4 * record.corner_rows;
  const { count, corners, outward, attributes } = yield* placedTriangles(stage, meshes, stride);
  const { nodes, order } = yield* splitBoxes(corners, count, tree);
  const [firstTriangle, firstCorners] = [nodes.length / 4, nodes.length / 4 + 3 * count];
  const rows = new Float32Array(4 * firstCorners + stride * count);
  rows.set(nodes);
  for (let link = 3; link < nodes.length; link += 4) if (nodes[link] % 4 > 0) rows[link] += (4 * firstTriangle) / 3;
  for (let place = 0; place < count; place++) {
    writeTriangle(corners, 9 * order[place], outward[order[place]], rows, 4 * firstTriangle + 12 * place);
    for (let i = 0; i < stride; i++) rows[4 * firstCorners + stride * place + i] = attributes[stride * order[place] + i];
    if (place % RUN === 0) yield;
  }
  return { rows, record: { first_triangle: firstTriangle, first_corners: firstCorners } };
}

/**
 * Every prop's triangles in the tree's space, less those that collapse on its grid.
 * @param {Stage} stage @param {Meshes} meshes @param {number} stride
 * @returns {Generator<undefined, Triangles>}
 */
function* placedTriangles({ draws, instances, stones, piece, layout }, meshes, stride) {
  const [stoneCount, { record, tree }] = [stones.numbers.length / stones.length, /** @type {any} */ (piece)];
  const props = draws.filter(({ first }) => first >= stoneCount).flatMap(({ mesh, first, count }) => Array.from({ length: count }, (_, i) => ({ mesh: meshes[mesh], instance: first + i })));
  // The builder needs a triangle, and no ray hits one that stays zero.
  const room = Math.max(Math.min(props.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0), tree.cell > 0 ? 2 * tree.maxTriangles : Infinity), 1);
  const [corners, outward, attributes] = [new Float32Array(9 * room), new Int8Array(room), new Float32Array(stride * room)];
  let count = 0;
  for (const { mesh, instance } of props) {
    const prop = instances.nodes[instance] - stoneCount;
    const [{ indices, uvs }, sides] = [mesh, tree.sides[prop]];
    const vertices = yield* placedVertices(mesh, instances.placements.subarray(layout.placementLength * instance), record.tree_from_world, tree);
    const areTwins = (/** @type {number} */ a, /** @type {number} */ b) => vertices[4 * a] === vertices[4 * b] && vertices[4 * a + 1] === vertices[4 * b + 1] && vertices[4 * a + 2] === vertices[4 * b + 2];
    for (let at = 0; at < indices.length && count < room; at += 3) {
      if (at % RUN === 0) yield;
      if (areTwins(indices[at], indices[at + 1]) || areTwins(indices[at + 1], indices[at + 2]) || areTwins(indices[at + 2], indices[at])) continue;
      for (let corner = 0; corner < 3; corner++) {
        const vertex = indices[at + corner];
        for (let axis = 0; axis < 3; axis++) corners[9 * count + 3 * corner + axis] = vertices[4 * vertex + axis];
        attributes[stride * count + corner] = vertices[4 * vertex + 3];
        for (let axis = 0; uvs && stride > 4 && axis < 2; axis++) attributes[stride * count + 4 * axis + 4 + corner] = uvs[2 * vertex + axis];
      }
      attributes[stride * count + 3] = 2 * prop + Number(sides.isSolid);
      outward[count++] = sides.outward;
    }
  }
  return { count: Math.max(count, 1), corners, outward, attributes };
}

/**
 * Each vertex's position, and its normal as two octahedral coordinates in one float.
 * @param {import('./files.js').Mesh} mesh @param {Float32Array} m The placement's rows. @param {number[]} intoTree @param {Rules} rules
 */
function* placedVertices({ positions, normals }, m, intoTree, { cell, normalSteps, normalStride }) {
  const vertices = new Float32Array((4 * positions.length) / 3);
  // The cofactors transform a normal under any scale. The shader mends its sign.
  const at = (/** @type {number} */ row, /** @type {number} */ column) => m[4 * (row % 3) + (column % 3)];
  const c = [0, 1, 2].flatMap((row) => [0, 1, 2].map((column) => at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1)));
  const normal = [0, 0, 0];
  for (let vertex = 0, i = 0; i < positions.length; vertex++, i += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const world = m[4 * axis] * positions[i] + m[4 * axis + 1] * positions[i + 1] + m[4 * axis + 2] * positions[i + 2] + m[4 * axis + 3];
      const own = intoTree[axis] + intoTree[3] * world;
      vertices[4 * vertex + axis] = cell > 0 ? Math.round(own / cell) * cell : own;
      normal[axis] = c[3 * axis] * normals[i] + c[3 * axis + 1] * normals[i + 1] + c[3 * axis + 2] * normals[i + 2];
    }
    const sum = Math.abs(normal[0]) + Math.abs(normal[1]) + Math.abs(normal[2]) || 1;
    const [x, y] = [normal[0] / sum, normal[1] / sum];
    const u = normal[2] < 0 ? (1 - Math.abs(y)) * (x < 0 ? -1 : 1) : x;
    const v = normal[2] < 0 ? (1 - Math.abs(x)) * (y < 0 ? -1 : 1) : y;
    vertices[4 * vertex + 3] = Math.round((normalSteps * (u + 1)) / 2) + normalStride * Math.round((normalSteps * (v + 1)) / 2);
    if (vertex % RUN === 0) yield;
  }
  return vertices;
}

/** A triangle's plane, and the two rows that give a point's barycentrics. @type {(p: Float32Array, from: number, outward: number, rows: Float32Array, to: number) => void} */
function writeTriangle(p, from, outward, rows, to) {
  const ax = p[from], ay = p[from + 1], az = p[from + 2];
  const bx = p[from + 3] - ax, by = p[from + 4] - ay, bz = p[from + 5] - az;
  const cx = p[from + 6] - ax, cy = p[from + 7] - ay, cz = p[from + 8] - az;
  const nx = by * cz - bz * cy, ny = bz * cx - bx * cz, nz = bx * cy - by * cx;
  const squared = nx * nx + ny * ny + nz * nz;
  if (squared < 1e-28) return rows.set([0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0, -1], to);
  /** @type {(at: number, x: number, y: number, z: number, scale: number, sign: number) => void} */
  const write = (at, x, y, z, scale, sign) => {
    rows[at] = x * scale;
    rows[at + 1] = y * scale;
    rows[at + 2] = z * scale;
    rows[at + 3] = sign * scale * (x * ax + y * ay + z * az);
  };
  write(to, nx, ny, nz, outward / Math.sqrt(squared), 1);
  write(to + 4, cy * nz - cz * ny, cz * nx - cx * nz, cx * ny - cy * nx, 1 / squared, -1);
  write(to + 8, ny * bz - nz * by, nz * bx - nx * bz, nx * by - ny * bx, 1 / squared, -1);
}

/**
 * The nodes, top down by the surface area heuristic. A leaf's link counts from the start of `order`.
 * @param {Float32Array} corners @param {number} count @param {Rules} rules
 */
function* splitBoxes(corners, count, rules) {
  const [boxes, order, nodes] = [new Float32Array(6 * count), new Uint32Array(count), new Float32Array(12 * count)];
  for (let triangle = 0; triangle < count; triangle++) {
    order[triangle] = triangle;
    for (let axis = 0, at = 9 * triangle; axis < 3; axis++, at++) {
      boxes[6 * triangle + axis] = Math.min(corners[at], corners[at + 3], corners[at + 6]);
      boxes[6 * triangle + axis + 3] = Math.max(corners[at], corners[at + 3], corners[at + 6]);
    }
    if (triangle % RUN === 0) yield;
  }
  const splitter = new Splitter(boxes, order);
  /** @type {(start: number, end: number) => Run} */
  const run = (start, end) => ({ start, end, ...splitter.measure(start, end) });
  const size = (/** @type {Run} */ { start, end, box }) => (end - start > MAX_IN_A_LEAF ? halfArea(box) : -1);
  const pending = [{ at: 0, own: run(0, count), room: rules.maxPending }];
  let used = 12;
  for (let next, steps = 0; (next = pending.pop()); steps++) {
    const { at, own, room } = next;
    // Only halving keeps a deep branch within the shader's stack.
    const isTight = 2 ** (room - 2) < own.end - own.start;
    const parts = (/** @type {Run} */ { start, end, centres }) => {
      const cut = isTight ? (start + end) >> 1 : splitter.split(start, end, centres);
      return [run(start, cut), run(cut, end)];
    };
    const children = count > 1 ? parts(own).sort((a, b) => size(a) - size(b)) : [own];
    if (!isTight && size(children[children.length - 1]) >= 0) children.splice(1, 1, ...parts(children[1]));
    nodes.set([...rules.nowhere, 1], at + 4);
    nodes.copyWithin(at + 8, at + 4, at + 8);
    children.forEach((child, place) => {
      const { start, end, box } = child;
      for (let axis = 0; axis < 3; axis++) nodes[at + 4 * place + axis] = packedSpan(box[axis], box[axis + 3], rules);
      nodes[at + 4 * place + 3] = size(child) < 0 ? 4 * start + end - start : used / 3;
      if (size(child) < 0) return;
      pending.push({ at: used, own: child, room: room + 1 - children.length });
      used += 12;
    });
    if (steps % 128 === 0 || own.end - own.start > RUN) yield;
  }
  return { nodes: nodes.subarray(0, used), order };
}

const FLOATS = new Float32Array(2);
const BITS = new Uint32Array(FLOATS.buffer);

/** As `packed_span` in the bake crate. @type {(from: number, to: number, rules: Rules) => number} */
function packedSpan(from, to, { boxMargin, leastHalfSize, reach }) {
  const low = Math.min(Math.max(from, -reach), reach), high = Math.min(Math.max(to, -reach), reach);
  FLOATS[0] = Math.abs(low + high) > 2e-20 ? (low + high) / 2 : 1e-20;
  FLOATS[1] = (high - low) / 2 + boxMargin + Math.abs(FLOATS[0]) / 16_000;
  const small = Math.min(Math.ceil((BITS[1] - leastHalfSize) / 2 ** 18), 1023);
  BITS[0] = ((BITS[0] + 512 - small) & ~1023) | small;
  return FLOATS[0];
}

/** A box is its lowest corner and then its highest. @type {(boxes: Float32Array, at: number) => void} */
function empty(boxes, at) {
  for (let axis = at; axis < at + 3; axis++) {
    boxes[axis] = Infinity;
    boxes[axis + 3] = -Infinity;
  }
}

/** @type {(boxes: Float32Array, at: number, others: Float32Array, from: number) => void} */
function grow(boxes, at, others, from) {
  for (let axis = 0; axis < 3; axis++) {
    if (others[from + axis] < boxes[at + axis]) boxes[at + axis] = others[from + axis];
    if (others[from + axis + 3] > boxes[at + axis + 3]) boxes[at + axis + 3] = others[from + axis + 3];
  }
}

/** @param {ArrayLike<number>} box */
const halfArea = (box) => (box[3] - box[0]) * (box[4] - box[1] + box[5] - box[2]) + (box[4] - box[1]) * (box[5] - box[2]);

/** Splits runs of `order`. */
class Splitter {
  #box = new Float32Array(6);
  #bins = new Float32Array(6 * BINS);
  #counts = new Uint32Array(BINS);
  #costs = new Float64Array(BINS);

  /** @param {Float32Array} boxes @param {Uint32Array} order */
  constructor(boxes, order) {
    this.boxes = boxes;
    this.order = order;
  }

  /** @param {number} start @param {number} end */
  measure(start, end) {
    const { boxes, order } = this;
    const centres = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    empty(this.#box, 0);
    for (let place = start; place < end; place++) {
      const at = 6 * order[place];
      grow(this.#box, 0, boxes, at);
      for (let axis = 0; axis < 3; axis++) {
        const centre = boxes[at + axis] + boxes[at + axis + 3];
        if (centre < centres[axis]) centres[axis] = centre;
        if (centre > centres[axis + 3]) centres[axis + 3] = centre;
      }
    }
    const box = this.#box;
    return { box: [box[0], box[1], box[2], box[3], box[4], box[5]], centres };
  }

  /** Partitions a run, and returns where its second part starts. @param {number} start @param {number} end @param {number[]} centres */
  split(start, end, centres) {
    const { boxes, order } = this;
    const box = this.#box, bins = this.#bins, counts = this.#counts.fill(0), costs = this.#costs;
    let axis = 0;
    for (let other = 1; other < 3; other++) if (centres[other + 3] - centres[other] > centres[axis + 3] - centres[axis]) axis = other;
    const low = centres[axis], scale = (0.9999 * BINS) / (centres[axis + 3] - low);
    if (!(scale > 0 && scale < Infinity)) return (start + end) >> 1;
    const binOf = (/** @type {number} */ triangle) => ((boxes[6 * triangle + axis] + boxes[6 * triangle + axis + 3] - low) * scale) | 0;
    for (let bin = 0; bin < BINS; bin++) empty(bins, 6 * bin);
    for (let place = start; place < end; place++) {
      const bin = binOf(order[place]);
      counts[bin]++;
      grow(bins, 6 * bin, boxes, 6 * order[place]);
    }
    empty(box, 0);
    for (let bin = BINS - 1, count = 0; bin > 0; bin--) {
      grow(box, 0, bins, 6 * bin);
      costs[bin] = (count += counts[bin]) * halfArea(box);
    }
    empty(box, 0);
    let best = 1;
    for (let bin = 1, count = 0; bin < BINS; bin++) {
      grow(box, 0, bins, 6 * (bin - 1));
      costs[bin] += (count += counts[bin - 1]) * halfArea(box);
      if (costs[bin] < costs[best]) best = bin;
    }
    let middle = start;
    for (let place = start; place < end; place++) {
      const triangle = order[place];
      if (binOf(triangle) >= best) continue;
      order[place] = order[middle];
      order[middle++] = triangle;
    }
    return middle;
  }
}
