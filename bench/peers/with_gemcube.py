from __future__ import annotations

from scene import FOV_DEGREES, Pixels, Scene

import gemcube


class Renderer:
    can_denoise = True

    def __init__(self, scene: Scene, on_gpu: bool) -> None:
        view = {"eye": scene.eye, "target": scene.target, "up": (0, 1, 0), "fov": FOV_DEGREES, "size": scene.side}
        self._piece = gemcube.open(scene.model, env=scene.light, dispersion=0, background="transparent", **view)

    def render(self, samples: int, denoise: bool) -> None:
        self._pixels = self._piece.render_linear(samples=samples, denoise=denoise)

    def pixels(self) -> Pixels:
        return self._pixels
