"""Mitsuba's path tracer: compiled by LLVM over Embree, or over OptiX with its denoiser."""

from __future__ import annotations

from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
import trimesh
from scene import FOV_DEGREES, MAX_BOUNCES, Pixels, Scene

SAMPLES_PER_PASS = 1 << 30


def _shape(mesh: Any, world_from_mesh: Any) -> Any:
    material = mesh.visual.material
    if material.metallicFactor == 0:
        bsdf = {"type": "dielectric", "int_ior": 2.417, "ext_ior": 1.0}
    else:
        colour = {"type": "rgb", "value": (material.baseColorFactor[:3] / 255).tolist()}
        metal = {"type": "principled", "metallic": 1.0, "base_color": colour, "roughness": material.roughnessFactor}
        bsdf = {"type": "twosided", "bsdf": metal}
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict(bsdf)
    normals = mesh.vertex_normals @ np.linalg.inv(world_from_mesh[:3, :3])
    shape = mi.Mesh("", len(mesh.vertices), len(mesh.faces), properties, has_vertex_normals=True)
    arrays = mi.traverse(shape)
    arrays["vertex_positions"] = trimesh.transform_points(mesh.vertices, world_from_mesh).ravel()
    arrays["faces"] = (mesh.faces if np.linalg.det(world_from_mesh) > 0 else mesh.faces[:, ::-1]).astype("u4").ravel()
    arrays.update()
    # Setting the positions has made normals of Mitsuba's own.
    arrays["vertex_normals"] = trimesh.unitize(normals).ravel()
    arrays.update()
    return shape


class Renderer:
    def __init__(self, scene: Scene, on_gpu: bool) -> None:
        mi.set_variant("cuda_ad_rgb" if on_gpu else "llvm_ad_rgb")
        self.can_denoise, self._side = on_gpu, scene.side
        # Its ray offsets suit a scene of about this size.
        scale = 10 / np.linalg.norm(np.subtract(scene.eye, scene.target))
        model: Any = trimesh.load_scene(scene.model, process=False)
        scaling = np.diag([scale, scale, scale, 1])
        placed = [model.graph[node] for node in model.graph.nodes_geometry]
        eye, target = ((scale * np.array(point)).tolist() for point in (scene.eye, scene.target))
        film = {"type": "hdrfilm", "width": scene.side, "height": scene.side, "rfilter": {"type": "box"}}
        place = mi.ScalarTransform4f()
        self._scene = mi.load_dict(
            {
                "type": "scene",
                "integrator": {"type": "path", "max_depth": MAX_BOUNCES},
                "sensor": {
                    "type": "perspective",
                    "fov": FOV_DEGREES,
                    "to_world": place.look_at(eye, target, [0, 1, 0]),
                    "film": film,
                    "sampler": {"type": "ldsampler"},
                },
                "light": {"type": "envmap", "filename": str(scene.light), "to_world": place.rotate([0, 1, 0], 90)},
                **{
                    f"shape{i}": _shape(model.geometry[name], scaling @ matrix)
                    for i, (matrix, name) in enumerate(placed)
                },
            }
        )
        self._denoiser: Any = None

    def render(self, samples: int, denoise: bool) -> None:
        # A pass has fewer than 2³² paths.
        passes = max(samples * self._side**2 // SAMPLES_PER_PASS, 1)
        total = 0
        for number in range(passes):
            total = total + mi.render(self._scene, spp=samples // passes, seed=samples + number)
            dr.eval(total)
        picture = total / passes
        if denoise:
            self._denoiser = self._denoiser or mi.OptixDenoiser([self._side] * 2)
            picture = self._denoiser(picture)
        self._pixels: Pixels = np.array(picture)

    def pixels(self) -> Pixels:
        return self._pixels
