"""The rendered viewport. It shows the refiner's newest picture, and asks for another when the view changes."""

from __future__ import annotations

import weakref
from typing import Any

import bpy
import numpy as np

import gemcube

from . import stage
from .refiner import Refiner

LOOK_AGAIN_SECONDS = 0.03
MAX_NOTES = 4
LONGEST_SIDE = 2048
"""A larger picture is drawn in tiles, and has no previews."""


class Viewport:
    def __init__(self, engine: Any, own: stage.Stage) -> None:
        self._engine, self._stage, self._refiner = weakref.proxy(engine), own, Refiner()
        weakref.finalize(self, self._refiner.stop)
        self._asked: object = None
        self._shown: tuple[Any, Any] = (None, None)
        self._is_watching = False

    def update(self, depsgraph: Any) -> None:
        before = (self._stage.piece, self._stage.settings)
        try:
            self._stage.read(depsgraph, depsgraph.scene.render.film_transparent)
        except gemcube.Error as error:
            self._refiner.status = str(error)
        # Selecting an object is an update too.
        if before != (self._stage.piece, self._stage.settings):
            self._asked = None

    def draw(self, context: Any, scene: Any) -> None:
        import gpu
        from gpu_extras.presets import draw_texture_2d

        view, size = context.region_data, (context.region.width, context.region.height)
        self._engine.update_stats(self._refiner.status, "\n".join(self._stage.notes[:MAX_NOTES]))
        if self._stage.piece is None:
            return self._refiner.stop()
        asked = (view.view_matrix.copy(), view.window_matrix.copy(), size)
        if asked != self._asked:
            self._asked = asked
            shrink = max(max(size) / LONGEST_SIDE, self._engine.get_preview_pixel_size(scene))
            frame = stage.camera(view.view_matrix.inverted(), view.window_matrix)
            frame["size"] = [max(int(side / shrink), 1) for side in size]
            self._refiner.want(self._stage.piece, self._stage.settings | frame)
            self._watch()
        pixels = self._refiner.pixels
        if pixels is None:
            return
        if pixels is not self._shown[0]:
            numbers = gpu.types.Buffer("FLOAT", pixels.size, np.ascontiguousarray(pixels[::-1]).ravel())
            self._shown = pixels, gpu.types.GPUTexture(pixels.shape[1::-1], format="RGBA16F", data=numbers)
        gpu.state.blend_set("ALPHA_PREMULT")
        self._engine.bind_display_space_shader(scene)
        draw_texture_2d(self._shown[1], (0, 0), *size)
        self._engine.unbind_display_space_shader()
        gpu.state.blend_set("NONE")

    def _watch(self) -> None:
        """Has Blender redraw while the refiner works. Only the main thread may ask for that."""
        viewport, refiner = weakref.proxy(self), self._refiner

        def look() -> float | None:
            is_busy = refiner.is_busy
            try:
                viewport._is_watching = is_busy
                if refiner.pixels is not viewport._shown[0] or not is_busy:
                    viewport._engine.tag_redraw()
                    for window in bpy.context.window_manager.windows:
                        for area in window.screen.areas:
                            area.tag_redraw()
            except ReferenceError:
                refiner.stop()
                return None
            return LOOK_AGAIN_SECONDS if is_busy else None

        if not self._is_watching:
            self._is_watching = True
            bpy.app.timers.register(look)
