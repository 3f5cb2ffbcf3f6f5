// Puts an exported stone or ring in your own three.js scene, for WebGLRenderer or WebGPURenderer.

import { facesOf, inRows, loadBundle, loadImages, loadSite } from './files.js';
import { MaterialOverrides } from './overrides.js';
import { recordsOf } from './three-records.js';
import { webglMaterial } from './three-webgl.js';
import { webgpuMaterial } from './three-webgpu.js';

/** @typedef {typeof import('three')} Three */
/** @typedef {import('./overrides.js').Parts} Parts */
/** @typedef {{can: string[], glsl: string, wgsl: string, textures: string[]}} Shading */
/** @typedef {(THREE: Three, shading: Shading, numbers: Float32Array, textures: Record<string, import('three').Texture>, seeThrough: boolean) => import('three').Material} MakeMaterial */
/** @typedef {import('three').Material & {optics: import('./three-records.js').Optics}} GemMaterial */

/**
 * @param {Three | typeof import('three/webgpu')} THREE Given `three/webgpu`, the materials are for WebGPURenderer.
 * @param {object} [options]
 * @param {string | URL} [options.folder] Where the export is. By default, beside this module.
 * @param {import('three').CubeTexture} [options.environment] Your own light, in place of the exported one.
 * @param {boolean} [options.seeThrough] Whether stones show the scene behind them, which three.js then draws twice.
 * @param {string} [options.variant] One of the model's sets of materials.
 * @returns {Promise<Gems>}
 */
export async function loadGems(THREE, { folder = import.meta.url.replace(/[^/]*$/, ''), environment, seeThrough = false, variant = '' } = {}) {
  if (environment && !environment.isCubeTexture) {
    throw new Error('`environment` must be a CubeTexture: convert it with WebGLCubeRenderTarget.fromEquirectangularTexture');
  }
  const site = await loadSite(folder);
  if (!Object.hasOwn(site.stages, variant)) throw new RangeError(`there is no variant called "${variant}"`);
  if (seeThrough && site.version < 3) throw new Error('`seeThrough` needs a newer folder: export it again');
  const files = site.stages[variant];
  const lights = environment ? [] : [...files.lights.stones, files.lights.metal].filter((light) => light !== null);
  const wanted = [files.stage, files.model, [files.threeShaders], ...lights.map((light) => [light.file])];
  const bundles = await Promise.all(wanted.map((own) => Promise.all(own.map((file) => loadBundle(site, file)))));
  const [stage, meshes, shadings, ...cubemaps] = bundles.map((own) => (own.length > 1 ? Object.assign({}, ...own) : own[0]));
  const images = await loadImages(site, /** @type {import('./files.js').Stage} */ (stage).draws.map((draw) => draw.texture));
  return new Gems(/** @type {Three} */ (THREE), { site, files, stage, meshes, shadings, images, lights, cubemaps, environment, seeThrough });
}

/**
 * @typedef {object} Loaded
 * @property {import('./files.js').Site} site
 * @property {import('./files.js').Files} files
 * @property {import('./files.js').Stage} stage
 * @property {Record<string, import('./files.js').Mesh>} meshes
 * @property {{stones: Shading[], prop: Shading}} shadings
 * @property {Map<string, ImageBitmap>} images
 * @property {import('./files.js').Light[]} lights
 * @property {import('./files.js').Cubemap[]} cubemaps
 * @property {import('three').CubeTexture} [environment]
 * @property {boolean} seeThrough
 */

export class Gems {
  #THREE;
  #loaded;
  #overrides;
  /** Textures and geometries, keyed by their source data. @type {Map<unknown, any>} */
  #owned = new Map();
  /** Materials, keyed by all their inputs. @type {Map<string, GemMaterial>} */
  #materials = new Map();
  /** @type {GemMaterial[]} */
  #ofNode = [];
  #isDisposed = false;

  /** Use `loadGems`. @param {Three} THREE @param {Loaded} loaded */
  constructor(THREE, loaded) {
    this.#THREE = THREE;
    this.#loaded = loaded;
    this.#overrides = new MaterialOverrides(loaded.stage);
    this.stones = new THREE.Group();
    /** All that is not stone. Its meshes also take your own materials. */
    this.metal = new THREE.Group();
    /** The whole model, in its own units. Move it, rotate it and scale it uniformly. */
    this.object = new THREE.Group().add(this.stones, this.metal);
    this.#regroup();
  }

  /**
   * Points a camera at the model as the export does, whatever its units.
   * @param {import('three').PerspectiveCamera} camera
   */
  frame(camera) {
    const { eye, target, up, fov, shift } = this.#loaded.stage.cameras[''];
    this.object.updateWorldMatrix(true, false);
    const [from, to] = [eye, target].map((point) => this.object.localToWorld(new this.#THREE.Vector3(...point)));
    const widening = Math.max(this.#loaded.site.camera.aspect / camera.aspect, 1);
    camera.position.copy(from);
    camera.up.fromArray(up).transformDirection(this.object.matrixWorld);
    camera.lookAt(to);
    camera.fov = (360 / Math.PI) * Math.atan(widening * Math.tan((fov * Math.PI) / 360));
    [camera.near, camera.far] = [from.distanceTo(to) / 100, from.distanceTo(to) * 100];
    if (shift.some(Boolean)) camera.setViewOffset(camera.aspect, 1, -shift[0] * camera.aspect, shift[1], camera.aspect, 1);
    camera.updateProjectionMatrix();
  }

  /** @param {string} name @param {Parts} [parts] */
  setGem(name, parts) {
    this.#change(() => this.#overrides.set('gem', name, parts));
  }

  /**
   * Sets the colour that the stones show face up.
   * @param {import('three').ColorRepresentation} colour
   * @param {Parts} [parts]
   */
  setColour(colour, parts) {
    this.#change(() => this.#overrides.setColour(this.#hex(colour), parts));
  }

  /** @param {number} ior @param {Parts} [parts] */
  setIor(ior, parts) {
    this.#change(() => this.#overrides.setIor(ior, parts));
  }

  /** @param {import('three').ColorRepresentation} metal Its name, or its colour. @param {Parts} [parts] */
  setMetal(metal, parts) {
    this.#change(() => this.#overrides.set('metal', typeof metal === 'string' ? metal : this.#hex(metal), parts));
  }

  /** @param {import('three').ColorRepresentation} colour */
  #hex(colour) {
    return `#${new this.#THREE.Color(colour).getHexString()}`;
  }

  /** The material of a node in model.glb. Equal stones share one. @param {number} node */
  material(node) {
    if (!this.#ofNode[node]) throw new RangeError(this.#isDisposed ? 'these gems are disposed' : `the model has no node ${node}`);
    return this.#ofNode[node];
  }

  /** Removes the model from its scene, and frees its GPU resources. */
  dispose() {
    this.#isDisposed = true;
    this.object.removeFromParent();
    [this.stones, this.metal].forEach(empty);
    [...this.#owned.values(), ...this.#materials.values()].forEach((resource) => resource.dispose());
    this.#ofNode = [];
  }

  /** @param {() => void} change */
  #change(change) {
    if (this.#isDisposed) throw new Error('these gems are disposed');
    // Copy back any edits made through a material's `optics`, so that they survive the change.
    for (const [stone, node] of this.#loaded.stage.instances.nodes.slice(0, this.#overrides.stoneCount).entries()) {
      const { ior, absorption, bounces } = /** @type {any} */ (this.#ofNode[node].optics);
      Object.entries({ ior, absorption, bounces: [bounces] }).forEach(([field, numbers]) => this.#overrides.stone(stone, field, numbers.length).set(numbers));
    }
    change();
    this.#regroup();
  }

  /** Instances of one shape and one material are one draw. */
  #regroup() {
    const [{ stage, meshes }, overrides] = [this.#loaded, this.#overrides];
    const [before, shading] = [this.#materials, overrides.suitable(this.#loaded.shadings.stones)];
    this.#materials = new Map();
    /** @type {Map<string, {draw: import('./files.js').Draw, material: GemMaterial, instances: number[]}>} */
    const groups = new Map();
    for (const draw of stage.draws) {
      for (let instance = draw.first; instance < draw.first + draw.count; instance++) {
        const prop = instance - overrides.stoneCount;
        const texture = prop < 0 || overrides.untextured.has(prop) ? null : draw.texture;
        // A stone's transform is no part of its material, so zero those fields.
        const own = prop < 0 ? { stone: overrides.stone(instance).slice().fill(0, 0, stage.stones.places.ior), sphere: meshes[draw.mesh].sphere } : { surface: overrides.surface(prop) };
        const key = [own.stone ?? own.surface?.subarray(0, stage.layout.engine.view - stage.layout.engine.surface), own.sphere, texture, prop < 0 && [overrides.isColoured, shading.can]].join();
        const material = this.#materials.get(key) ?? before.get(key) ?? this.#make(own, prop < 0 ? shading : this.#loaded.shadings.prop, texture);
        this.#materials.set(key, (this.#ofNode[stage.instances.nodes[instance]] = material));
        const group = groups.get(`${draw.first} ${key}`) ?? { draw, material, instances: [] };
        groups.set(`${draw.first} ${key}`, group);
        group.instances.push(instance);
      }
    }
    before.forEach((material, key) => this.#materials.has(key) || material.dispose());
    for (const [holder, isOfStones] of /** @type {const} */ ([[this.stones, true], [this.metal, false]])) {
      const own = [...groups].filter(([, { draw }]) => draw.first < overrides.stoneCount === isOfStones);
      // Meshes that have not changed stay, with whatever has been done to them.
      const signature = own.map(([key, { instances }]) => [key, instances]).join();
      if (holder.userData.signature === signature) continue;
      const old = /** @type {import('three').InstancedMesh[]} */ ([...holder.children]);
      empty(holder);
      holder.userData.signature = signature;
      own.forEach(([, { draw, material, instances }]) => holder.add(this.#inherit(this.#instances(draw, material, instances), old)));
    }
  }

  /**
   * Gives a new mesh the settings and instance colours of the old meshes that drew its instances.
   * @param {import('three').InstancedMesh} mesh
   * @param {import('three').InstancedMesh[]} old
   */
  #inherit(mesh, old) {
    const tint = new this.#THREE.Color();
    /** @type {number[]} */ (mesh.userData.instances).forEach((instance, number) => {
      const before = old.find(({ userData }) => userData.instances?.includes(instance));
      if (!before) return;
      const { castShadow, receiveShadow, visible, renderOrder, layers } = before;
      Object.assign(mesh, { castShadow, receiveShadow, visible, renderOrder }).layers.mask = layers.mask;
      // A material of the developer's own stays on metal that no setter has changed.
      if (before.userData.ourMaterial === mesh.userData.ourMaterial) mesh.material = before.material;
      if (!before.instanceColor) return;
      before.getColorAt(before.userData.instances.indexOf(instance), tint);
      mesh.setColorAt(number, tint);
    });
    return mesh;
  }

  /** @template T @param {unknown} data @param {() => T} make @returns {T} */
  #own(data, make) {
    if (!this.#owned.has(data)) this.#owned.set(data, make());
    return this.#owned.get(data);
  }

  /**
   * @param {Parameters<typeof recordsOf>[2]} own
   * @param {Shading} shading
   * @param {string | null | undefined} texture
   */
  #make(own, shading, texture) {
    const [THREE, { stage, images, lights, cubemaps, environment }] = [this.#THREE, this.#loaded];
    const first = Number(this.#overrides.isColoured);
    const numbers = [first, lights.length > 2 ? 2 : first];
    const [stones, metal] = numbers.map((i) => environment ?? this.#own(cubemaps[i], () => cubeTexture(THREE, cubemaps[i])));
    const table = (/** @type {Float32Array} */ values, /** @type {number} */ channels, /** @type {any[]} */ ...formats) =>
      this.#own(values, () => {
        const { texels, height } = inRows([values], channels * stage.tableWidth);
        return uploaded(new THREE.DataTexture(texels, stage.tableWidth, height, ...formats));
      });
    const image = images.get(texture ?? '');
    const settings = { flipY: false, colorSpace: THREE.SRGBColorSpace, wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping };
    const colours = () => uploaded(image ? Object.assign(new THREE.Texture(image), settings) : new THREE.DataTexture(new Uint8Array(4).fill(255)));
    const textures = {
      gem_rows: table(stage.rows, 4, THREE.RGBAFormat, THREE.FloatType),
      gem_cells: table(/** @type {any} */ (stage.cells), 1, THREE.RedIntegerFormat, THREE.UnsignedIntType),
      gem_environment_texels: stones,
      gem_metal_environment_texels: metal,
      ...(own.surface && { gem_colour_texels: this.#own(image, colours) }),
    };
    const records = recordsOf(stage, { stones, metal, exported: environment ? undefined : numbers.map((i) => lights[i]) }, own);
    const material = ('TSL' in THREE ? webgpuMaterial : webglMaterial)(THREE, shading, records.numbers, textures, this.#loaded.seeThrough && !own.surface);
    return Object.assign(material, { optics: records.optics, side: own.surface ? THREE.DoubleSide : THREE.FrontSide });
  }

  /** @param {import('./files.js').Draw} draw @param {GemMaterial} material @param {number[]} instances */
  #instances(draw, material, instances) {
    const [THREE, { stage, meshes, files }] = [this.#THREE, this.#loaded];
    const mesh = meshes[draw.mesh];
    const ofSphere = (/** @type {number[]} */ [x, y, z, radius]) => new THREE.Matrix4().makeScale(radius, radius, radius).setPosition(x, y, z);
    // A stone's geometry is in the space of model.glb's mesh, so that one material suits both.
    const meshFromUnit = ofSphere(mesh.sphere ?? [0, 0, 0, 1]);
    const geometry = this.#own(mesh, () => {
      const made = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(mesh.indices, 1));
      made.setAttribute('position', new THREE.BufferAttribute(mesh.positions.slice(), 3).applyMatrix4(meshFromUnit));
      made.setAttribute('normal', new THREE.BufferAttribute(mesh.normals, 3));
      return mesh.uvs ? made.setAttribute('uv', new THREE.BufferAttribute(mesh.uvs, 2)) : made;
    });
    const all = new THREE.InstancedMesh(geometry, material, instances.length);
    Object.assign(all.userData, { instances, ourMaterial: material.uuid });
    all.name = stage.parts.names[stage.instances.parts[instances[0]]];
    // three.js takes the winding from the object's matrix, so the mirror has to be there.
    all.scale.x = draw.isMirrored ? -1 : 1;
    const outer = new THREE.Matrix4().makeScale(all.scale.x, 1, 1).multiply(ofSphere([...files.bounds.centre, files.bounds.radius]));
    const inner = meshFromUnit.clone().invert();
    instances.forEach((instance, number) => {
      const rows = stage.instances.placements.subarray(stage.layout.placementLength * instance).subarray(0, stage.layout.placementLength);
      const placed = new THREE.Matrix4().fromArray([...rows, 0, 0, 0, 1]).transpose();
      all.setMatrixAt(number, placed.premultiply(outer).multiply(inner));
    });
    return all;
  }
}

/** @param {import('three').Group} group */
function empty(group) {
  group.children.forEach((mesh) => /** @type {import('three').InstancedMesh} */ (mesh).dispose?.());
  group.clear();
}

/** @param {Three} THREE @param {import('./files.js').Cubemap} cubemap */
function cubeTexture(THREE, cubemap) {
  const images = facesOf(cubemap).map((texels) => new THREE.DataTexture(texels, cubemap.size, cubemap.size, THREE.RGBAFormat, THREE.HalfFloatType));
  return uploaded(Object.assign(new THREE.CubeTexture(images), { type: THREE.HalfFloatType }));
}

/** @type {<T extends {needsUpdate: boolean}>(texture: T) => T} */
const uploaded = (texture) => Object.assign(texture, { needsUpdate: true });
