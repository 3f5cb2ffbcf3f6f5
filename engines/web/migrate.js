// Migrates an older folder's files to the current format, as they load.

import { asTitle } from './picks.js';

/** Version 2's names of records, uniforms and fields. */
const RENAMED_SINCE_2 = {
  around: 'surroundings',
  develop: 'post',
  glow_size: 'bloom_size',
  glow_window: 'bloom_window',
  leastBrilliantIor: 'minBrilliantIor',
  lift: 'ray_offset',
  naga_vs_first_instance: 'first_instance',
  outlook_steps: 'probe_steps',
  outlooks: 'probes',
};

/** What version 2's scripts knew of its shaders and records. */
const NAMING_OF_2 = { prefix: 'gem_', separator: '_m_', renamed: { ...RENAMED_SINCE_2, glow: 'bloom_texels', surfaces: 'gbuffer' } };
const CONSTANTS_OF_2 = { leastTransmitted: 0.002, opaque: 1e9, bloomSide: 512, bloomLevels: 6, glintPatch: 8 };

/** @type {(record: any) => import('./files.js').Layout} */
const layoutOf2 = ({ first_stone: stones, first_material: materials } = {}) => ({
  attributes: { position: 0, normal: 1, uv: 2, world_from_mesh_x: 3, colour_and_roughness: 6 },
  placementLength: 12,
  surface: { length: 16, colour: 0, roughness: 3, metallic: 4, alpha: 5, pattern: 7 },
  piece: { neighbour: [4 * stones + 4, 8], ...mapped({ colour: 0, roughness: 3, metallic: 4, specularAndLayer: 5 }, (field) => [4 * materials + field, 8]) },
  engine: { sphere: 0, light: 4, surface: 8, view: 16 },
});

/** Roberts' R2 sequence in the pixel, and a spiral of golden angles on the lens. @type {(indexShifts: number[], number: number) => import('./files.js').Sample} */
const sampleOf2 = (indexShifts, number) => {
  const share = parseInt([...number.toString(2).padStart(8, '0')].reverse().join(''), 2) / 256;
  return {
    indexShifts,
    inPixel: [0.7548776662466927, 0.5698402909980532].map((step) => (0.5 + step * number) % 1),
    onLens: [Math.cos, Math.sin].map((wave) => wave(2.399963 * number) * Math.sqrt(share)),
  };
};

/** @type {(parts: {names: string[], words: any, cutFrom: number[][]}) => any} */
const partsOf2 = ({ names, words, cutFrom }) => ({
  names,
  byWord: words,
  byNumber: names.map((_, part) => [part, ...cutFrom.filter((cut) => cut[1] === part).map((cut) => cut[0])]),
});

/** @type {(files: any) => any} */
const inLists = (files) => ({ ...files, stage: [files.stage], model: [files.model], surroundings: files.surroundings ? [files.surroundings] : [] });

/** @type {(object: any, names?: Record<string, string>) => any} */
const renamed = (object, names = RENAMED_SINCE_2) => Object.fromEntries(Object.entries(object).map(([key, value]) => [names[key] ?? key, value]));
/** @type {(object: any, change: (value: any) => any) => any} */
const mapped = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
/** @type {(record: any) => any} */
const withEmission = (record) => renamed(record, { glow: 'emission' });
/** @type {(shading: any) => any} */
const withAbilities = (shading) => ({ ...shading, can: shading.can.map((/** @type {string} */ name) => (name === 'glow' ? 'emission' : name)) });

/** @type {(offer: any) => any} */
const withTitles = (offer) => ({
  ...offer,
  followsWhole: true,
  swatches: offer.swatches.map((/** @type {any} */ { name, colour, isShown }) => ({
    name,
    title: offer.kind === 'variant' && name ? name : asTitle(name || 'original'),
    colours: colour ? [colour] : [],
    isShown,
    ignores: [],
  })),
});

/**
 * Version 2 has cameras for a diamond, and others for a coloured stone.
 * @type {(stage: any) => any}
 */
const exportedCameras = ({ cameras, stones, instances: { largestStone }, constants }) =>
  cameras[Number(largestStone !== null && stones.numbers[largestStone * stones.length + stones.places.ior + 1] < constants.leastBrilliantIor)];

/**
 * Version 2's WGSL has one sampler, which three.js names after a texture.
 * @type {(shading: any, texture: string) => any}
 */
const forThree = (shading, texture) => ({
  ...withAbilities(shading),
  wgsl: shading.wgsl.replaceAll('gem_linear_sampler', `${texture}_sampler`),
  textures: [...new Set(shading.wgsl.match(/(?<=texture\w+\()gem_\w+/g))],
});

/** Version 2's stones take neither a pixel's width nor the projection. @type {(shading: any) => any} */
function withShadedStone(shading) {
  const body = '{ return gem_stone_light(a, b, c, d, e, f); }\n';
  const glsl = `${shading.glsl}vec3 gem_shaded_stone(vec3 a, vec3 b, mat3 c, vec3 d, mat3 e, vec3 f, vec4 g, mat4 h) ${body}`;
  return { ...shading, glsl, wgsl: `${shading.wgsl}fn gem_shaded_stone(a: vec3f, b: vec3f, c: mat3x3f, d: vec3f, e: mat3x3f, f: vec3f, g: vec4f, h: mat4x4f) -> vec3f ${body}` };
}

/**
 * The migration of each file, by its name without number or extension.
 * @type {Record<string, (contents: any) => any>}
 */
const FROM_2 = {
  scene: (site) => ({ ...site, sku: site.title, stages: mapped(site.stages, (files) => inLists(renamed(files))), offers: site.offers.map(withTitles) }),
  stage: (stage) => ({
    ...renamed(stage),
    cameras: mapped(exportedCameras(stage), (camera) => ({ ...camera, shift: [0, 0] })),
    post: renamed(stage.develop),
    constants: { ...CONSTANTS_OF_2, ...renamed(stage.constants) },
    layout: layoutOf2(stage.piece?.record),
    samples: stage.indexShifts.map(sampleOf2),
    parts: partsOf2(stage.parts),
    piece: stage.piece && { ...stage.piece, record: renamed(stage.piece.record) },
    wholeView: { occluders: stage.piece?.record.props_root, occluders_from_world: stage.piece?.record.tree_from_world },
    stones: { ...stage.stones, places: withEmission(stage.stones.places) },
    choices: { ...stage.choices, gem: mapped(stage.choices.gem, withEmission) },
  }),
  surroundings: renamed,
  shaders: (shaders) => ({ ...shaders, shadings: shaders.shadings.map(withAbilities), naming: NAMING_OF_2 }),
  'three-shaders': ({ stones, prop }) => ({
    stones: stones.map((/** @type {any} */ shading) => forThree(withShadedStone(shading), 'gem_environment_texels')),
    prop: forThree(prop, 'gem_metal_environment_texels'),
  }),
};

/** @param {number} version The folder's. @param {string} file Its address in the folder. @param {any} contents */
export function migrate(version, file, contents) {
  const step = version === 2 ? FROM_2[file.replace(/(-\d+)?\..*/, '')] : undefined;
  return step ? step(contents) : contents;
}
