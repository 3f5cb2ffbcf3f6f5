// Fifty tumbling gems of five shapes in Babylon.js, from one folder:
//
//   gemcube export round --add oval --add pear --add emerald --add heart --part-gem piece2=sapphire --part-gem piece3=citrine --part-gem piece4=emerald --part-gem piece5=ruby --engine generic -o public/gems

import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { loadGems } from 'gemcube/babylon';

const canvas = document.body.appendChild(document.createElement('canvas'));
canvas.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%';
const engine = new Engine(canvas, true);
const scene = Object.assign(new Scene(engine), { useRightHandedSystem: true });
new ArcRotateCamera('camera', 1.2, 0.75, 21, Vector3.Zero(), scene).attachControl();
new HemisphericLight('sky', Vector3.Up(), scene);

const tiles = [0.45, 0.75].map((grey) => {
  const paint = new StandardMaterial('tile', scene);
  paint.diffuseColor.set(grey, grey, grey);
  paint.specularColor.set(0, 0, 0);
  return paint;
});
for (let number = 0; number < 169; number++) {
  const tile = Object.assign(CreateGround('tile', { width: 5, height: 5 }, scene), { material: tiles[number % 2] });
  tile.position.set(5 * (number % 13) - 30, 0, 5 * Math.floor(number / 13) - 30);
}

const gems = await loadGems(scene, '/gems/', { seeThrough: true });
const shapes = /** @type {import('@babylonjs/core/Meshes/mesh.js').Mesh[]} */ (gems.stones);
shapes.forEach((shape) => (Object.assign(shape, { parent: null }).isVisible = false));

// Each shape's ten instances are one draw.
const tumbling = Array.from({ length: 50 }, (_, number) => {
  const shape = shapes[number % shapes.length];
  const gem = shape.createInstance(`gem ${number}`);
  const { radius } = /** @type {import('gemcube/babylon').GemMaterial} */ (shape.material).sphere;
  const [turn, distance] = [2.4 * number, 1.4 * Math.sqrt(number + 0.5)];
  gem.position.set(distance * Math.cos(turn), 1.5 + (number % 3) * 0.7, distance * Math.sin(turn));
  gem.scaling.setAll(1 / radius);
  const axis = new Vector3(Math.sin(number), Math.cos(3 * number), Math.sin(7 * number + 1)).normalize();
  gem.rotate(axis, number);
  return { gem, axis };
});

addEventListener('resize', () => engine.resize());
engine.runRenderLoop(() => {
  tumbling.forEach(({ gem, axis }) => gem.rotate(axis, engine.getDeltaTime() / 2000));
  scene.render();
});
