"""A Blender scene as gemcube's piece and settings."""

from __future__ import annotations

import hashlib
import math
import pickle
import re
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

import gemcube

from . import blend

AS_MODELLED: dict[str, Any] = {"pair": False, "keep_facets": True}
"""What is drawn stands and is shaded as it is in Blender."""
ORTHOGRAPHIC_DEGREES = 14.0
APERTURE = 0.05
"""The lens's radius at gemcube's `depth_of_field` of 1, as a share of the focus distance."""

ADVICE = {
    "units": ". Set the scene's unit scale",
    "stone|not-stone|gem": ". The side panel gives an object a gem or a metal",
    "kind|eye": "",
}
"""What stands in Blender for a note's last clause, by the settings that it names."""


def in_blenders_words(note: str) -> str:
    for keys, advice in ADVICE.items():
        note = re.sub(f"[.:] [^.:]*`({keys})`.*", advice, note)
    return note


def piece_of(meshes: list[dict[str, Any]], unit_mm: float | None) -> gemcube.Piece:
    name = Path(bpy.data.filepath).name or "Untitled"
    # The reader gives matrices by columns.
    placed = [
        mesh | {"instances": [(own, np.reshape(at, (4, 4), order="F")) for own, at in mesh["instances"]]}
        for mesh in meshes
    ]
    return gemcube.from_meshes(placed, unit_mm=unit_mm, name=name, **AS_MODELLED)


class Stage:
    """Keeps the piece and the world's picture for as long as they stay the same, as from frame to frame."""

    def __init__(self) -> None:
        self.piece: gemcube.Piece | None = None
        self.settings: dict[str, Any] = {}
        self.notes: list[str] = []
        self._digest = b""
        self._picture: tuple[object, gemcube.Environment] | None = None

    def read(self, depsgraph: Any, transparent: bool) -> None:
        scene = depsgraph.scene
        meshes, self.notes = blend.evaluated(depsgraph)
        digest = hashlib.sha256(pickle.dumps((meshes, blend.unit_mm(scene)))).digest()
        if digest != self._digest:
            self.piece, self._digest = None, b""
            self.piece, self._digest = piece_of(meshes, blend.unit_mm(scene)) if meshes else None, digest
        lamps = [thing.name for thing in depsgraph.objects if thing.type == "LIGHT"]
        if lamps:
            self.notes.append(f"lamps are left out: {', '.join(lamps)}")
        if scene.render.use_motion_blur:
            self.notes.append("motion blur is left out")
        own = scene.gemcube
        self.settings = {"samples": own.samples, "denoise": own.denoise} | self._light(scene.world, own.light)
        if transparent:
            self.settings["background"] = "transparent"

    def _light(self, world: Any, light: str) -> dict[str, Any]:
        if light != "WORLD":
            return {"env": light}
        output = world and blend.output_of(world)
        background = output and blend.source_of(output.inputs["Surface"])
        if not background or background.type != "BACKGROUND":
            self.notes.append("the world is not one Background node, so the studio lights the scene")
            return {}
        texture = blend.source_of(background.inputs["Color"])
        strength, is_plain = blend.constant(background.inputs["Strength"])
        if not is_plain:
            self.notes.append("the nodes of the world's strength are left out")
        image = texture.image if texture and texture.type == "TEX_ENVIRONMENT" else None
        if not image or not image.size[0] or texture.projection != "EQUIRECTANGULAR":
            self.notes.append("the world's colour is no Environment Texture, so the studio lights the scene")
            colour, _ = blend.constant(background.inputs["Color"])
            return {"background": _hex(strength * np.array(colour))}
        key = (image.name_full, image.filepath, tuple(image.size), image.colorspace_settings.name)
        if not self._picture or self._picture[0] != key or image.is_dirty:
            self._picture = key, gemcube.Environment(_linear_pixels(image))
        return {"env": self._picture[1], "env_gain": max(strength, 0), "env_rotation": self._rotation(texture)}

    def _rotation(self, texture: Any) -> float:
        node = blend.source_of(texture.inputs["Vector"])
        if node is None or node.type == "TEX_COORD":
            return 0.0
        tilt_x, tilt_y, turn = blend.constant(node.inputs["Rotation"])[0] if node.type == "MAPPING" else (1, 1, 0)
        if tilt_x or tilt_y or blend.constant(node.inputs["Scale"])[0] != [1, 1, 1]:
            self.notes.append("of the world picture's mapping, only a turn about Z is used")
        return math.degrees(turn if node.type == "MAPPING" and node.vector_type == "TEXTURE" else -turn) % 360


def _linear_pixels(image: Any) -> Any:
    pixels = np.empty(len(image.pixels), "f4")
    image.pixels.foreach_get(pixels)
    rows = pixels.reshape(image.size[1], image.size[0], -1)[::-1]
    if image.is_float or image.colorspace_settings.is_data:
        return rows
    return np.where(rows < 0.04045, rows / 12.92, ((rows + 0.055) / 1.055) ** 2.4)


def _hex(linear: Any) -> str:
    linear = linear.clip(0, 1)
    encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return "#" + bytes((255 * encoded).round().astype("u1")).hex()


def camera(world_from_camera: Any, projection: Any) -> dict[str, Any]:
    """The settings for a camera's place and its projection matrix, which holds its lens, its sensor and its shift."""
    placed = blend.Y_UP @ world_from_camera.normalized()
    is_orthographic, half_height = projection[3][3] == 1, 1 / projection[1][1]
    if is_orthographic:
        fov, shift = ORTHOGRAPHIC_DEGREES, [projection[0][3] / 2, projection[1][3] / 2]
        distance = half_height / math.tan(math.radians(fov) / 2)
    else:
        fov, shift, distance = (
            math.degrees(2 * math.atan(half_height)),
            [-projection[0][2] / 2, -projection[1][2] / 2],
            1.0,
        )
    # Blender's own vectors have 32 bits, which would lose the direction of a camera that is far from the origin.
    _, up, back, eye = np.array(placed)[:3].T
    return {
        "eye": eye,
        "target": eye - distance * back,
        "up": up,
        "fov": fov,
        "shift": shift,
        "orthographic": is_orthographic,
    }


def depth_of_field(lens: Any) -> dict[str, Any]:
    """The settings for a camera object's focus and aperture."""
    dof, placed = lens.data.dof, lens.matrix_world.normalized()
    if not dof.use_dof or lens.data.type != "PERSP":
        return {}
    focus = (
        dof.focus_object.matrix_world.translation if dof.focus_object else placed @ Vector((0, 0, -dof.focus_distance))
    )
    radius = lens.data.lens / 1000 / (2 * max(dof.aperture_fstop, 1e-3))
    amount = radius / (APERTURE * max((focus - placed.translation).length, 1e-9))
    return {"focus": list(blend.Y_UP @ focus), "depth_of_field": min(amount, 5)}


def cropped(projection: Any, left: float, right: float, bottom: float, top: float) -> Any:
    """The projection of a part of the frame, whose sides are given from 0 to 1."""
    width, height = right - left, top - bottom
    rows = (
        (1 / width, 0, 0, (1 - left - right) / width),
        (0, 1 / height, 0, (1 - bottom - top) / height),
        (0, 0, 1, 0),
        (0, 0, 0, 1),
    )
    return Matrix(rows) @ projection
