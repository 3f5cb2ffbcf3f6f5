// The generated shading as a NodeMaterial, for three.js's WebGPURenderer.

/**
 * The type of each texture that the shading may read. three.js declares a texture, under our name, only if a function
 * takes it as an argument.
 */
const TEXTURES = {
  gem_rows: 'texture_2d<f32>',
  gem_cells: 'texture_2d<u32>',
  gem_records: 'texture_2d<f32>',
  gem_scene: 'texture_2d<f32>',
  gem_environment_texels: 'texture_cube<f32>',
  gem_metal_environment_texels: 'texture_cube<f32>',
};
const STONE = {
  parameters: 'point: vec3<f32>, normal: vec3<f32>, world_from_mesh: mat3x3<f32>, incoming: vec3<f32>, camera_from_world: mat3x3<f32>, tint: vec3<f32>, seen: vec4<f32>, clip_from_world: mat4x4<f32>',
  result: 'vec4(gem_shaded_stone(point, normal, world_from_mesh, incoming, camera_from_world, tint, seen, clip_from_world), 1.0)',
};
const PROP = {
  parameters: 'normal: vec3<f32>, face: vec3<f32>, incoming: vec3<f32>, camera_from_world: mat3x3<f32>, texel: vec4<f32>, pixel: vec2<f32>',
  result: 'gem_prop_light_of(normal, face, incoming, camera_from_world, texel, pixel)',
};

const SCENE = 'textureLoad(gem_scene, vec2u(saturate(vec2f(0.5, -0.5) * place + 0.5) * (vec2f(textureDimensions(gem_scene)) - 0.01)), 0)';

/** @type {import('./gemcube.js').MakeMaterial} */
export function webgpuMaterial(three, { wgsl, textures: read }, numbers, textures, seeThrough) {
  const THREE = /** @type {any} */ (three);
  const { TSL } = THREE;
  const records = Object.assign(new THREE.DataTexture(numbers, numbers.length / 4, 1, THREE.RGBAFormat, THREE.FloatType), { needsUpdate: true });
  const [isProp, all] = [Boolean(textures.gem_colour_texels), /** @type {Record<string, any>} */ ({ ...textures, gem_records: records })];
  const library = `${wgsl}\nfn gem_record_row(number: u32) -> vec4f { return textureLoad(gem_records, vec2u(number, 0u), 0); }
fn gem_scene_at(place: vec2f) -> vec4f { return ${seeThrough ? SCENE : 'vec4f()'}; }`;
  const used = Object.entries(TEXTURES).filter(([name]) => name === 'gem_records' || (name === 'gem_scene' && seeThrough) || read.includes(name));
  const { parameters, result } = isProp ? PROP : STONE;
  const declared = used.map(([name, type]) => `, the_${name}: ${type}`).join('');
  const shade = TSL.wgslFn(`fn gem_shade(${parameters}${declared}) -> vec4<f32> { return ${result}; }`, [TSL.wgsl(library)]);
  const bound = used.map(([name]) => (name === 'gem_scene' ? TSL.viewportSharedTexture() : (all[name].isCubeTexture ? TSL.cubeTexture : TSL.texture)(all[name])).setName(name));

  let uploaded = numbers.join();
  const changes = TSL.uniform(0).onRenderUpdate(() => {
    if (uploaded !== numbers.join()) [uploaded, records.needsUpdate] = [numbers.join(), true];
  });
  const light = TSL.Fn((/** @type {any} */ { object, camera }) => {
    const cameraFromWorld = TSL.mat3(TSL.cameraViewMatrix);
    const way = camera.isOrthographicCamera ? TSL.vec3(0, 0, -1).mul(cameraFromWorld) : TSL.positionWorld.sub(TSL.cameraPosition);
    const incoming = way.normalize().add(changes);
    if (isProp) {
      const face = TSL.cross(TSL.dFdx(TSL.positionWorld).normalize(), TSL.dFdy(TSL.positionWorld).normalize());
      const texel = object.geometry.hasAttribute('uv') ? TSL.texture(textures.gem_colour_texels) : TSL.vec4(1);
      const lit = shade(TSL.normalWorldGeometry, face, incoming, cameraFromWorld, texel, TSL.screenCoordinate.xy, ...bound).toVar();
      lit.a.equal(0).discard();
      return lit;
    }
    const [point, normal] = [TSL.positionGeometry, TSL.normalGeometry].map((node) => TSL.varying(node).setInterpolation('perspective', 'centroid'));
    const placed = object.isInstancedMesh ? TSL.modelWorldMatrix.mul(TSL.referenceAttribute('instanceMatrix', 'mat4')) : TSL.modelWorldMatrix;
    const axes = [TSL.vec4(1, 0, 0, 0), TSL.vec4(0, 1, 0, 0), TSL.vec4(0, 0, 1, 0)].map((axis) => TSL.varying(placed.mul(axis).xyz));
    const tint = object.instanceColor ? TSL.varyingProperty('vec3', 'vInstanceColor') : TSL.vec3(1);
    const seen = TSL.vec4(TSL.positionWorld, TSL.dFdx(TSL.positionWorld).cross(incoming).length());
    return shade(point, normal, TSL.mat3(...axes), incoming, cameraFromWorld, tint, seen, TSL.cameraProjectionMatrix.mul(TSL.cameraViewMatrix), ...bound);
  });
  const material = Object.assign(new THREE.NodeMaterial(), { fragmentNode: light(), transmission: Number(seeThrough) });
  material.addEventListener('dispose', () => records.dispose());
  return material;
}
