// The generated shading as a ShaderMaterial, for three.js's WebGLRenderer.

// Centroid sampling: with multisampling, a pixel's centre can lie off the facet, and so outside the stone. No varying
// is `flat`, which is slow on iPhones.
const VARYINGS = ['centroid $ vec3 gem_point', 'centroid $ vec3 gem_normal', '$ vec3 gem_world_point', '$ vec2 gem_uv', '$ mat3 gem_world_from_mesh', '$ float gem_scale', '$ vec3 gem_tint'];
const varyings = (/** @type {string} */ way) => VARYINGS.map((line) => `${line.replace('$', way)};\n`).join('');

const VERTEX = `${varyings('out')}
#include <common>
#include <fog_pars_vertex>
#include <logdepthbuf_pars_vertex>

void main() {
  mat4 world_from_mesh = modelMatrix;
  gem_tint = vec3(1.0);
  #ifdef USE_INSTANCING
  world_from_mesh *= instanceMatrix;
  #endif
  #ifdef USE_INSTANCING_COLOR
  gem_tint = instanceColor;
  #endif
  vec4 point = world_from_mesh * vec4(position, 1.0);
  gem_point = position;
  gem_normal = normal;
  gem_world_point = point.xyz;
  gem_uv = uv;
  gem_scale = length(world_from_mesh[0].xyz);
  gem_world_from_mesh = mat3(world_from_mesh) / gem_scale;
  vec4 mvPosition = viewMatrix * point;
  gl_Position = projectionMatrix * mvPosition;
  #include <logdepthbuf_vertex>
  #include <fog_vertex>
}`;

const STONE = `vec4 seen = vec4(gem_world_point, length(cross(dFdx(gem_world_point), incoming)));
  gl_FragColor = vec4(gem_shaded_stone(gem_point, gem_normal, gem_scale * gem_world_from_mesh, incoming, mat3(viewMatrix), gem_tint, seen, projectionMatrix * viewMatrix), 1.0);`;
// Where the canvas is transparent, three.js clears the buffer to an alpha of a half.
const SCENE = `vec4 texel = textureLod(transmissionSamplerMap, 0.5 + 0.5 * place, 0.0);
  return vec4(texel.rgb, 2.0 * texel.a - 1.0);`;
// The cofactor matrix transforms a normal under any scale.
const PROP = `mat3 axes = gem_world_from_mesh;
  vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * gem_normal;
  vec3 face = cross(normalize(dFdx(gem_world_point)), normalize(dFdy(gem_world_point)));
  gl_FragColor = gem_prop_light_of(turned, face, incoming, mat3(viewMatrix), texture(gem_colour_texels, gem_uv), gl_FragCoord.xy);
  if (gl_FragColor.a == 0.0) discard;`;

/** @type {import('./gemcube.js').MakeMaterial} */
export function webglMaterial(THREE, { glsl }, numbers, textures, seeThrough) {
  const fragmentShader = `${glsl}${varyings('in')}
uniform vec4 gem_records[${numbers.length / 4}];
uniform sampler2D gem_colour_texels;
uniform sampler2D transmissionSamplerMap;
uniform mat4 projectionMatrix;
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>

vec4 gem_record_row(uint number) { return gem_records[number]; }

vec4 gem_scene_at(vec2 place) {
  ${seeThrough ? SCENE : 'return vec4(0.0);'}
}

void main() {
  vec3 incoming = normalize(isOrthographic ? -transpose(mat3(viewMatrix))[2] : gem_world_point - cameraPosition);
  ${textures.gem_colour_texels ? PROP : STONE}
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
  #include <fog_fragment>
  #include <logdepthbuf_fragment>
}`;
  const own = Object.entries({ ...textures, gem_records: numbers }).map(([name, value]) => [name, { value }]);
  if (seeThrough) {
    // three.js fills its transmission buffer for no other kind of material.
    const material = new THREE.MeshPhysicalMaterial({ transmission: 1 });
    material.onBeforeCompile = (shader) => void Object.assign(Object.assign(shader, { vertexShader: VERTEX, fragmentShader }).uniforms, Object.fromEntries(own));
    material.customProgramCacheKey = () => fragmentShader;
    return material;
  }
  const uniforms = { ...THREE.UniformsUtils.clone(THREE.UniformsLib.fog), ...Object.fromEntries(own) };
  return new THREE.ShaderMaterial({ vertexShader: VERTEX, fragmentShader, uniforms, fog: true });
}
