// A stone's material for Babylon.js on WebGL 2: the generic kit's shader, and the hooks that its header asks for.

import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { SmartArray } from '@babylonjs/core/Misc/smartArray.js';
import '@babylonjs/core/Shaders/ShadersInclude/fogFragment.js';
import '@babylonjs/core/Shaders/ShadersInclude/fogFragmentDeclaration.js';
import '@babylonjs/core/Shaders/ShadersInclude/fogVertex.js';
import '@babylonjs/core/Shaders/ShadersInclude/fogVertexDeclaration.js';
import '@babylonjs/core/Shaders/ShadersInclude/instancesDeclaration.js';
import '@babylonjs/core/Shaders/ShadersInclude/instancesVertex.js';

/** @typedef {import('@babylonjs/core/Materials/Textures/baseTexture.js').BaseTexture} BaseTexture */
/** @typedef {import('@babylonjs/core/Materials/Textures/renderTargetTexture.js').RenderTargetTexture} RenderTarget */
/** @typedef {'ior' | 'cos_lowered' | 'absorption' | 'bounces' | 'band_spread' | 'emission' | 'haze' | 'birefringence'} Field */

/**
 * @typedef {object} Shared What all of a kit's materials read in each frame.
 * @property {string} code The shader and the tone map.
 * @property {Record<Field, number[]>} fields Where each starts in a record, and its length.
 * @property {BaseTexture} light
 * @property {boolean} followsCamera
 * @property {BaseTexture | null} environment The developer's own, in place of `light`.
 * @property {RenderTarget} [behind] The opaque scene, in linear light.
 */

const VARYINGS = ['centroid $ vec3 vPoint', 'centroid $ vec3 vNormal', '$ vec3 vEvenPoint', '$ vec3 vIncoming', '$ vec3 vWorldPoint', '$ mat3 vWorldFromMesh'];
const varyings = (/** @type {string} */ way) => VARYINGS.map((line) => `${line.replace('$', way)};\n`).join('');

const VERTEX = `attribute vec3 position;
attribute vec3 normal;
uniform mat4 view;
uniform mat4 projection;
${varyings('out')}
#include<instancesDeclaration>
#include<fogVertexDeclaration>

void main() {
#include<instancesVertex>
  vec4 worldPos = finalWorld * vec4(position, 1.0);
  mat4 meshFromView = inverse(view * finalWorld);
  vPoint = vEvenPoint = position;
  vNormal = normal;
  vIncoming = projection[3][3] == 1.0 ? sign(projection[2][2]) * meshFromView[2].xyz : position - meshFromView[3].xyz;
  vWorldPoint = worldPos.xyz;
  vWorldFromMesh = mat3(finalWorld);
  gl_Position = projection * view * worldPos;
#include<fogVertex>
}`;

/** @type {(shared: Shared, rows: number) => string} */
const fragment = ({ code, behind }, rows) => `precision highp float;
precision highp int;
${code}
${varyings('in')}
uniform vec4 gemRecord[${rows}];
uniform highp sampler2D gemTable;
uniform samplerCube gemLight;
uniform sampler2D gemBehind;
uniform mat4 gemLightFromWorld;
uniform mat4 viewProjection;
uniform float gemLevel;
uniform bool gemLightIsGamma;
uniform bool gemStaysLinear;
#include<fogFragmentDeclaration>

mat3 lightFromMesh;

vec4 gem_record_row(uint number) { return gemRecord[number]; }

// Babylon's decoder turns the table upside down.
vec4 gem_table_texel(int x, int y) { return texelFetch(gemTable, ivec2(x, textureSize(gemTable, 0).y - 1 - y), 0); }

vec3 gem_light_at(vec3 position, vec3 direction, float spread) {
  vec3 light = textureLod(gemLight, lightFromMesh * direction, gem_cube_level(spread, float(textureSize(gemLight, 0).x))).rgb;
  light = gemLevel * (gemLightIsGamma ? pow(light, vec3(2.2)) : light);
  if (${Boolean(behind)}) {
    vec4 found = gem_behind(position, direction, vIncoming);
    vec4 clip = viewProjection * vec4(vWorldPoint + vWorldFromMesh * (found.xyz - vEvenPoint), 1.0);
    light = mix(light, textureLod(gemBehind, 0.5 + 0.5 * clip.xy / max(clip.w, 1e-20), 0.0).rgb, found.w);
  }
  return light;
}

void main() {
  lightFromMesh = mat3(gemLightFromWorld) * vWorldFromMesh;
  vec3 radiance = gem_shade(vPoint, vNormal, vIncoming, length(cross(dFdx(vEvenPoint), normalize(vIncoming))));
  vec4 color = vec4(gemStaysLinear ? radiance : gem_display(radiance), 1.0);
#include<fogFragment>
  gl_FragColor = color;
}`;

/** Babylon's cubemap of an equirectangular picture has x and z swapped. */
const CUBE_FROM_PICTURE = Matrix.FromValues(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);

export class GemMaterial extends ShaderMaterial {
  #shared;
  #record;

  /**
   * Use `loadGems`.
   * @param {string} name @param {import('@babylonjs/core/scene.js').Scene} scene
   * @param {Shared} shared @param {number[]} record @param {BaseTexture} table
   */
  constructor(name, scene, shared, record, table) {
    super(name, scene, { vertexSource: VERTEX, fragmentSource: fragment(shared, record.length / 4) }, {
      attributes: ['position', 'normal'],
      uniforms: ['world', 'view', 'projection', 'viewProjection', 'gemRecord', 'gemLightFromWorld', 'gemLevel', 'gemLightIsGamma', 'gemStaysLinear'],
      samplers: ['gemTable', 'gemLight', 'gemBehind'],
    });
    this.#shared = shared;
    this.#record = record;
    /** The stone's centre and radius, in its mesh's space. */
    this.sphere = { centre: record.slice(0, 3), radius: record[3] };
    this.setArray4('gemRecord', record).setTexture('gemTable', table).setTexture('gemLight', shared.light);
    if (shared.behind) this.setTexture('gemBehind', shared.behind);
    const targets = new SmartArray(2);
    // Babylon draws these before any frame that shows the material.
    this.getRenderTargetTextures = () => {
      targets.reset();
      [shared.environment, shared.behind].forEach((texture) => texture?.isRenderTarget && targets.push(texture));
      return targets;
    };
  }

  get hasRenderTargetTextures() {
    return true;
  }

  /**
   * Changes a field of the optics, from the next frame on. The kit's shader describes each.
   * @param {Field} field @param {number | number[]} value
   */
  setOptics(field, value) {
    const [first, length] = this.#shared.fields[field];
    for (let i = 0; i < length; i++) this.#record[first + i] = typeof value === 'number' ? value : value[i];
    if (field === 'absorption') this.setOptics('band_spread', 0);
  }

  /** @param {Parameters<ShaderMaterial['bind']>} given */
  bind(...given) {
    const [scene, light] = [this.getScene(), this.#shared.environment ?? this.#shared.light];
    this.setTexture('gemLight', light).setMatrix('gemLightFromWorld', this.#lightFromWorld()).setFloat('gemLevel', light.level);
    this.setInt('gemLightIsGamma', Number(light.gammaSpace)).setInt('gemStaysLinear', Number(scene.imageProcessingConfiguration.applyByPostProcess));
    super.bind(...given);
  }

  #lightFromWorld() {
    const [scene, { environment, followsCamera }] = [this.getScene(), this.#shared];
    const handedness = scene.useRightHandedSystem ? 1 : -1;
    if (environment) {
      // As Babylon's own materials look it up.
      const [y, z] = [environment.coordinatesMode === Texture.INVCUBIC_MODE ? -1 : 1, environment.invertZ ? handedness : -handedness];
      return environment.getReflectionTextureMatrix().multiply(Matrix.Scaling(1, y, z));
    }
    // A left-handed scene has its cameras mirrored in z, and a glTF in x.
    const rightHanded = followsCamera ? scene.getViewMatrix().multiply(Matrix.Scaling(1, 1, handedness)) : Matrix.Scaling(handedness, 1, 1);
    return rightHanded.multiply(CUBE_FROM_PICTURE);
  }
}
