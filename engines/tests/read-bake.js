// A reader written from docs/bake-format.md alone, on Khronos' ktx-parse:
//
//   node read-bake.js BAKE.ktx2 X,Y,Z
//
// It prints what the file says of that direction.

import { readFileSync } from 'node:fs';
import { read } from 'ktx-parse';

const file = read(readFileSync(process.argv[2]));
const [x, y, z] = process.argv[3].split(',').map(Number);
const value = (/** @type {string} */ key) => new Uint8Array(/** @type {Uint8Array} */ (file.keyValue[key])).buffer;
const description = JSON.parse(new TextDecoder().decode(value('gemcube')).replace(/\0$/, ''));

/** @param {number} size */
function texel(size) {
  const longest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  const face = [x, -x, y, -y, z, -z].indexOf(longest);
  const [column, row] = [[-z, -y], [z, -y], [x, z], [x, -z], [x, -y], [-x, -y]][face].map((along) =>
    Math.min(Math.floor(((along / longest + 1) / 2) * size), size - 1),
  );
  return (face * size + row) * size + column;
}

const entries = new Float32Array(value('gemcube.entries'));
const entry = (/** @type {number} */ number) => [...entries.subarray(4 * number, 4 * number + 4)];
let facet = entry(new Uint32Array(value('gemcube.cells'))[texel(description.cells_size)]);
while (facet[3] > 1.5) facet = entry(facet[3] + Number(facet[0] * x + facet[1] * y + facet[2] * z > 0));

const halves = new Uint16Array(new Uint8Array(file.levels[0].levelData).buffer, 8 * texel(file.pixelWidth), 4);
console.log(JSON.stringify({ description, faces: file.faceCount, format: file.vkFormat, facet, halves: [...halves] }));
