"""What a program gives from memory: meshes, and an environment."""

from __future__ import annotations

import base64
import itertools
import json
import weakref
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._native import Error, load_environment, unload_environment

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_ARRAYS = {"positions": "<f4", "normals": "<f4", "triangles": "<u4", "triangle_materials": "<u4"}
_NUMBERS = itertools.count(1)


class Environment:
    """An equirectangular picture of linear light, for the `env` setting: rows from the top, of RGB or RGBA."""

    def __init__(self, pixels: ArrayLike) -> None:
        import numpy

        array = numpy.asarray(pixels, "float32")
        if array.ndim != 3 or array.shape[2] not in (3, 4):
            raise Error(f"an environment needs rows of RGB or RGBA, and not an array of shape {array.shape}")
        self._name = f"environment {next(_NUMBERS)} from memory"
        load_environment(self._name, array.shape[1], array[..., :3].tobytes())
        weakref.finalize(self, unload_environment, self._name)

    def __fspath__(self) -> str:
        return self._name


def as_json(meshes: Iterable[Mapping[str, Any]], unit_mm: float | None) -> str:
    """As the library's `Meshes` reads them."""
    try:
        return json.dumps({"meshes": [_spelled(mesh) for mesh in meshes], "unit_mm": unit_mm}, allow_nan=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise Error(f"a mesh holds something other than finite numbers and names: {error}") from error


def _spelled(mesh: Mapping[str, Any]) -> dict[str, Any]:
    import numpy

    spelled = dict(mesh)
    for key in _ARRAYS.keys() & mesh.keys():
        spelled[key] = base64.b64encode(numpy.asarray(mesh[key], _ARRAYS[key]).tobytes()).decode()
    materials = [{"built_in": own} if isinstance(own, str) else own for own in mesh.get("materials", ())]
    spelled["materials"] = [{key: numpy.asarray(value).tolist() for key, value in own.items()} for own in materials]
    instances = mesh.get("instances", ())
    spelled["instances"] = [(name, numpy.asarray(placed, "float64").ravel("F").tolist()) for name, placed in instances]
    return spelled
