// A stone in React Three Fiber. Export it first: gemcube export round --engine web --with-model -o public/diamond

import { Canvas, useLoader } from '@react-three/fiber';
import { GemMaterial } from 'gemcube/react';
import { createRoot } from 'react-dom/client';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

function Diamond() {
  const [{ geometry }] = Object.values(useLoader(GLTFLoader, '/diamond/model.glb').meshes);
  geometry.computeBoundingSphere();
  return (
    <mesh geometry={geometry} scale={2.5 / (geometry.boundingSphere?.radius ?? 1)} rotation={[0.9, 0, 0]}>
      {/* With drei, this line is <MeshRefractionMaterial envMap={texture} /> */}
      <GemMaterial src="/diamond/" />
    </mesh>
  );
}

createRoot(document.body.appendChild(document.createElement('div'))).render(
  <Canvas style={{ height: '100vh' }}>
    <Diamond />
  </Canvas>,
);
