// For React Three Fiber: <GemMaterial src="diamond/" /> replaces drei's <MeshRefractionMaterial />.

import { useThree } from '@react-three/fiber';
import { createElement, useEffect, useState } from 'react';
import * as THREE from 'three';
import { loadGems } from './gemcube.js';

/**
 * @param {object} props
 * @param {string} props.src The folder that was exported from this mesh.
 * @param {THREE.Texture} [props.envMap] Your own light: a cubemap, or an equirectangular texture.
 * @param {string} [props.gem]
 * @param {string} [props.color] The colour that the stone shows face up.
 * @param {number} [props.ior]
 * @param {number} [props.bounces]
 * @param {boolean} [props.seeThrough] Whether the stone shows the scene behind it.
 * @param {number} [props.node] The stone's node in the export's model.glb.
 * @returns {import('react').ReactElement | null}
 */
export function GemMaterial({ src, envMap, gem, color, ior, bounces, seeThrough, node = 0 }) {
  const [renderer, invalidate] = [useThree((state) => state.gl), useThree((state) => state.invalidate)];
  const [material, setMaterial] = useState(/** @type {THREE.Material | undefined} */ (undefined));
  useEffect(() => {
    const isFlat = envMap && !(/** @type {THREE.CubeTexture} */ (envMap).isCubeTexture);
    const cube = isFlat ? new THREE.WebGLCubeRenderTarget(256).fromEquirectangularTexture(renderer, envMap) : undefined;
    let isWanted = true;
    const loading = loadGems(THREE, { folder: src, seeThrough, environment: cube?.texture ?? /** @type {THREE.CubeTexture | undefined} */ (envMap) });
    const applyProps = (/** @type {import('./gemcube.js').Gems} */ gems) => {
      if (!isWanted) return;
      if (gem) gems.setGem(gem);
      if (color) gems.setColour(new THREE.Color(color));
      if (ior) gems.setIor(ior);
      if (bounces !== undefined) gems.material(node).optics.bounces = bounces;
      setMaterial(gems.material(node));
      invalidate();
    };
    // Thrown while rendering, so that an error boundary gets it.
    loading.then(applyProps).catch((error) => setMaterial(() => { throw error; }));
    return () => {
      isWanted = false;
      loading.then((gems) => gems.dispose(), () => {}).finally(() => cube?.dispose());
    };
  }, [src, envMap, gem, color, ior, bounces, seeThrough, node, renderer, invalidate]);
  return material ? createElement('primitive', { object: material, attach: 'material' }) : null;
}
