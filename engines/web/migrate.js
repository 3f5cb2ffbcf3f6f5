// Migrates an older folder's files to the current format, as they load.

import { asTitle } from './swatches.js';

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
  swatches: offer.swatches.map((/** @type {any} */ { name, colour, isShown }) => ({
    name,
    title: offer.kind === 'variant' && name ? name : asTitle(name || 'original'),
    colours: colour ? [colour] : [],
    isShown,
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

/**
 * The migration of each file, by its name without number or extension.
 * @type {Record<string, (contents: any) => any>}
 */
const FROM_2 = {
  scene: (site) => ({ ...site, stages: mapped(site.stages, renamed), offers: site.offers.map(withTitles) }),
  stage: (stage) => ({
    ...renamed(stage),
    cameras: mapped(exportedCameras(stage), (camera) => ({ ...camera, shift: [0, 0] })),
    post: renamed(stage.develop),
    constants: renamed(stage.constants),
    piece: stage.piece && { ...stage.piece, record: renamed(stage.piece.record) },
    wholeView: { occluders: stage.piece?.record.props_root, occluders_from_world: stage.piece?.record.tree_from_world },
    stones: { ...stage.stones, places: withEmission(stage.stones.places) },
    choices: { ...stage.choices, gem: mapped(stage.choices.gem, withEmission) },
  }),
  surroundings: renamed,
  shaders: (shaders) => ({ ...shaders, shadings: shaders.shadings.map(withAbilities), renamed: { ...RENAMED_SINCE_2, glow: 'bloom_texels', surfaces: 'gbuffer' } }),
  'three-shaders': ({ stones, prop }) => ({
    stones: stones.map((/** @type {any} */ shading) => forThree(shading, 'gem_environment_texels')),
    prop: forThree(prop, 'gem_metal_environment_texels'),
  }),
};

/** @param {number} version The folder's. @param {string} file Its address in the folder. @param {any} contents */
export function migrate(version, file, contents) {
  const step = version === 2 ? FROM_2[file.replace(/(-\d+)?\..*/, '')] : undefined;
  return step ? step(contents) : contents;
}
