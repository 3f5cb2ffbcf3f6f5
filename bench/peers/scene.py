"""One piece, light and camera, in a form that every renderer can load."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import gemcube

Pixels = NDArray[np.float32]
FOV_DEGREES = 15.0
TOWARD_EYE = np.array([5.0, 9.0, 8.0])
MAX_BOUNCES = 64


@dataclass
class Scene:
    model: Path
    """A plain glTF, with a material for each gem and metal."""
    light: Path
    side: int
    eye: list[float]
    target: list[float]

    @staticmethod
    def of(model: Path, light: Path, side: int, folder: Path) -> Scene:
        """All stones are diamonds with no dispersion, which the peers lack, and all metal is polished gold."""
        plain = folder / "scene.glb"
        gemcube.open(model, gem="diamond", dispersion=0, metal="yellow-gold").export(plain)
        points = np.concatenate([mesh["positions"] for mesh in gemcube.open(plain, pair=False).meshes()])
        target = (points.min(0) + points.max(0)) / 2
        distance = np.linalg.norm(points - target, axis=1).max() / np.sin(np.radians(FOV_DEGREES / 2))
        eye = target + distance * TOWARD_EYE / np.linalg.norm(TOWARD_EYE)
        return Scene(plain, light.resolve(), side, eye.tolist(), target.tolist())
