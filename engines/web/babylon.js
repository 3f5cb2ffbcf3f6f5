// Puts a folder of `gemcube export --engine generic` in a Babylon.js scene. It needs nothing but that kit.

import { Constants } from '@babylonjs/core/Engines/constants.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { HDRCubeTexture } from '@babylonjs/core/Materials/Textures/hdrCubeTexture.js';
import { ReadExrDataAsync } from '@babylonjs/core/Materials/Textures/Loaders/exrTextureLoader.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import { GemMaterial } from './babylon-material.js';

export { GemMaterial };

const VERSION = 1;

/** @typedef {import('@babylonjs/core/scene.js').Scene} Scene */

/**
 * Adds the kit's model to the scene, with its stones' materials.
 * @param {Scene} scene
 * @param {string | URL} folder
 * @param {{seeThrough?: boolean}} [options] With `seeThrough`, stones show the scene behind them, which is then drawn twice.
 * @returns {Promise<Gems>}
 */
export async function loadGems(scene, folder, { seeThrough = false } = {}) {
  if (scene.getEngine().isWebGPU) throw new Error("gemcube's Babylon material needs the WebGL 2 engine");
  const address = (/** @type {string} */ file) => new URL(`${String(folder).replace(/\/?$/, '/')}${file}`, document.baseURI).href;
  const get = async (/** @type {string} */ file) => {
    const response = await fetch(address(file));
    if (!response.ok) throw new Error(`cannot load ${address(file)}: status ${response.status}`);
    return response;
  };
  /** @type {{version: number, light: {followsCamera: boolean, cubeSize: number}, fields: any, materials: Record<string, {table: string, record: number[]}>}} */
  const kit = await (await get('kit.json')).json().catch(() => Promise.reject(new Error(`${address('kit.json')} is not a kit's description`)));
  if (!(kit.version <= VERSION)) throw new Error(`kit.json has format version ${kit.version}, and this script reads up to ${VERSION}`);

  const files = [...new Set(Object.values(kit.materials).map(({ table }) => table))];
  const [code, decoded, light, container] = await Promise.all([
    Promise.all(['stone.glsl', 'tone.glsl'].map(async (file) => (await get(file)).text())),
    Promise.all(files.map(async (file) => ReadExrDataAsync(await (await get(file)).arrayBuffer()))),
    cubemap(scene, address('light.hdr'), kit.light.cubeSize),
    LoadAssetContainerAsync(address('model.glb'), scene, { pluginOptions: { gltf: { dontUseTransmissionHelper: true } } }),
  ]);
  const tables = decoded.map(({ data, width, height }, number) => {
    if (!data) throw new Error(`${address(files[number])} is damaged`);
    return RawTexture.CreateRGBATexture(data, width, height, scene, false, false, Constants.TEXTURE_NEAREST_SAMPLINGMODE, Constants.TEXTURETYPE_FLOAT);
  });
  const behind = seeThrough ? transmissionBuffer(scene) : undefined;
  const shared = { code: code.join('\n'), fields: kit.fields, light, followsCamera: kit.light.followsCamera, environment: null, behind };
  const material = (/** @type {[string, {table: string, record: number[]}]} */ [name, { table, record }]) => new GemMaterial(name, scene, shared, record, tables[files.indexOf(table)]);
  return new Gems(container, Object.entries(kit.materials).map(material), shared, tables);
}

/** @type {(scene: Scene, address: string, size: number) => Promise<HDRCubeTexture>} */
const cubemap = (scene, address, size) => new Promise((resolve, reject) => {
  /** @type {HDRCubeTexture} */
  const texture = new HDRCubeTexture(address, scene, size, false, false, false, false, () => resolve(texture), (cause) => reject(new Error(`cannot load ${address}: ${cause}`)));
});

/** All but the stones, in linear light. @param {Scene} scene */
function transmissionBuffer(scene) {
  const buffer = new RenderTargetTexture('behind the stones', { ratio: 1 }, scene, { type: Constants.TEXTURETYPE_HALF_FLOAT, doNotChangeAspectRatio: true });
  buffer.renderListPredicate = (mesh) => !(mesh.material instanceof GemMaterial);
  buffer.onBeforeBindObservable.add(() => (buffer.clearColor = scene.clearColor.toLinearSpace()));
  buffer.wrapU = buffer.wrapV = Constants.TEXTURE_CLAMP_ADDRESSMODE;
  return Object.assign(buffer, { disableImageProcessing: true, ignoreCameraViewport: true, forceLayerMaskCheck: true });
}

export class Gems {
  #shared;
  #tables;

  /**
   * Use `loadGems`.
   * @param {import('@babylonjs/core/assetContainer.js').AssetContainer} container @param {GemMaterial[]} materials
   * @param {import('./babylon-material.js').Shared} shared @param {RawTexture[]} tables
   */
  constructor(container, materials, shared, tables) {
    this.#shared = shared;
    this.#tables = tables;
    /** The whole model, in its own units. Move its root, turn it and scale it evenly. */
    this.container = container;
    /** One for each shape in each gem. */
    this.materials = materials;
    const byName = new Map(materials.map((material) => [material.name, material]));
    for (const mesh of container.meshes.filter((own) => !own.isAnInstance)) mesh.material = byName.get(mesh.material?.name ?? '') ?? mesh.material;
    /** The stones' meshes, and the instances of those. */
    this.stones = container.meshes.filter((mesh) => mesh.material instanceof GemMaterial);
    container.addAllToScene();
  }

  /** Your own cubemap in place of the kit's light, or null. It may be a reflection probe's, and change in any frame. */
  get environment() { return this.#shared.environment; }
  set environment(cubemap) {
    if (cubemap && !cubemap.isCube) throw new Error('`environment` must be a cubemap');
    this.#shared.environment = cubemap;
  }

  /** Takes the model out of its scene, and frees it. */
  dispose() {
    [this.container, ...this.materials, ...this.#tables, this.#shared.light, this.#shared.behind].forEach((own) => own?.dispose());
  }
}
