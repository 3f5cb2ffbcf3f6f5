"""The render engine: stills, animations and their passes. `viewport.py` has the rendered view."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

import gemcube

from . import stage
from .viewport import Viewport

NOTHING_HIT = 1e10
"""The depth that Blender's own engines give the background."""
MASKS = {"Stones": "stones_pass", "Metal": "metal_pass"}


class Engine(bpy.types.RenderEngine):
    bl_idname = "GEMCUBE"
    bl_label = "gemcube"
    bl_use_eevee_viewport = True
    bl_use_shading_nodes_custom = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stage = stage.Stage()
        self._viewport = Viewport(self, self._stage)
        self._reported: set[str] = set()

    def update_render_passes(self, scene: Any = None, layer: Any = None) -> None:
        self.register_pass(scene, layer, "Combined", 4, "RGBA", "COLOR")
        if layer.use_pass_z:
            self.register_pass(scene, layer, "Depth", 1, "Z", "VALUE")
        if layer.use_pass_normal:
            self.register_pass(scene, layer, "Normal", 3, "XYZ", "VECTOR")
        for name in _masks(scene):
            self.register_pass(scene, layer, name, 1, "X", "VALUE")

    def render(self, depsgraph: Any) -> None:
        try:
            self._render(depsgraph)
        except gemcube.Cancelled:
            pass
        except gemcube.Error as error:
            self.report({"ERROR"}, f"gemcube: {error}")

    def view_update(self, _context: Any, depsgraph: Any) -> None:
        self._viewport.update(depsgraph)

    def view_draw(self, context: Any, depsgraph: Any) -> None:
        self._viewport.draw(context, depsgraph.scene)

    def _render(self, depsgraph: Any) -> None:
        scene, lens = depsgraph.scene, self.camera_override.evaluated_get(depsgraph)
        if lens.type != "CAMERA" or lens.data.type not in ("PERSP", "ORTHO"):
            raise gemcube.Error(f'"{lens.name}" is neither a perspective nor an orthographic camera')
        if scene.render.pixel_aspect_x != scene.render.pixel_aspect_y:
            raise gemcube.Error("pixels must be square: set the output's aspect to 1")
        self.update_stats("", "Finding the stones")
        self._stage.read(depsgraph, scene.render.film_transparent)
        piece = self._stage.piece
        if piece is None:
            return self._tell(
                [*self._stage.notes, f'"{depsgraph.view_layer.name}" shows no mesh, so its picture is empty']
            )
        size, projection = _frame(depsgraph, lens)
        settings = self._stage.settings | stage.camera(lens.matrix_world, projection) | stage.depth_of_field(lens)
        settings["size"] = size

        for name in _masks(scene):
            self.add_pass(name, 1, "X", layer=depsgraph.view_layer.name)
        result = self.begin_result(0, 0, *size, layer=depsgraph.view_layer.name)
        passes = result.layers[0].passes

        def progress(done: float) -> None:
            self.update_progress(done)
            if self.test_break():
                raise gemcube.Cancelled

        def show(pixels: Any) -> None:
            _fill(passes["Combined"], pixels)
            self.update_result(result)

        try:
            self.update_stats("", "Tracing")
            _fill(passes["Combined"], piece.render_linear(progress=progress, preview=show, **settings))
            _fill_passes(passes, piece, settings, np.array(lens.matrix_world.normalized().to_3x3()))
        finally:
            self.end_result(result)
        self._tell([*self._stage.notes, *piece.notes])

    def _tell(self, notes: list[str]) -> None:
        """Once each, however many frames there are."""
        for note in notes:
            if note not in self._reported:
                self._reported.add(note)
                self.report({"WARNING"}, f"gemcube: {stage.in_blenders_words(note)}")


def _masks(scene: Any) -> list[str]:
    return [name for name, switch in MASKS.items() if getattr(scene.gemcube, switch)]


def _frame(depsgraph: Any, lens: Any) -> tuple[tuple[int, int], Any]:
    """The size and the projection of the picture or, with a render region, of that."""
    output = depsgraph.scene.render
    width, height = (
        max(side * output.resolution_percentage // 100, 1) for side in (output.resolution_x, output.resolution_y)
    )
    projection = lens.calc_matrix_camera(depsgraph, x=width, y=height)
    if not output.use_border:
        return (width, height), projection
    left, right = (int(np.float32(side) * np.float32(width)) for side in (output.border_min_x, output.border_max_x))
    bottom, top = (int(np.float32(side) * np.float32(height)) for side in (output.border_min_y, output.border_max_y))
    return (right - left, top - bottom), stage.cropped(
        projection, left / width, right / width, bottom / height, top / height
    )


def _fill(target: Any, rows: Any) -> None:
    """Blender's rows run from the bottom."""
    target.rect.foreach_set(np.ascontiguousarray(rows[::-1], "f4").ravel())


def _fill_passes(passes: Any, piece: gemcube.Piece, settings: dict[str, Any], world_from_camera: Any) -> None:
    for target in passes:
        if target.name == "Depth":
            depth = piece.render_pass("depth", **settings)
            _fill(target, np.where(depth[..., 3] > 0, depth[..., 0] / depth[..., 3].clip(1e-9), NOTHING_HIT))
        elif target.name == "Normal":
            _fill(target, piece.render_pass("normals", **settings)[..., :3] @ world_from_camera.T)
        elif target.name in MASKS:
            _fill(target, piece.render_pass(target.name, **settings)[..., 0])
