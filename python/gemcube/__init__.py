"""Renders, measures and bakes gemstones and rings.

A setting is a flag that a preset can hold, with underscores: `gem="ruby"`, `size=(800, 600)`,
`part_metal={"head": "platinum"}`, `preset="catalogue"`.
"""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _memory, _native
from ._memory import Environment
from ._native import Error, Model, __version__, superseded, write

if TYPE_CHECKING:
    from threading import Event

    import numpy as np
    from numpy.typing import NDArray

    from ._native import Answer

__all__ = [
    "Bake",
    "Cancelled",
    "Environment",
    "Error",
    "Note",
    "Part",
    "Piece",
    "__version__",
    "built_in",
    "from_bytes",
    "from_meshes",
    "open",
]

if "XDG_RUNTIME_DIR" not in os.environ:
    # With no desktop, Mesa's device chooser prints errors about Wayland that mean nothing.
    os.environ.setdefault("NODEVICE_SELECT", "1")

Progress = Callable[[float], object]
_Path = str | os.PathLike[str]


class Cancelled(Error):
    """A job's `cancel` event was set."""


class Note(UserWarning):
    """Something in a file was guessed or skipped, or a setting has no effect."""


@dataclass(frozen=True)
class Part:
    """One stone, or one mesh of metal. `reason` says why it is or is not a stone."""

    number: int
    name: str
    is_stone: bool
    gem: str | None
    reason: str


@dataclass(frozen=True)
class Bake:
    """A stone's cubemap. `texels` is indexed by face, row and column, and holds an inward normal and a distance."""

    centre: tuple[float, float, float]
    radius: float
    texels: NDArray[np.float16] = field(repr=False)
    ktx2: bytes = field(repr=False)
    _inputs: tuple[str, ...] = field(default=(), repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `gemcube bake` would."""
        write(path, self.ktx2, self._inputs)


class Piece:
    """A model, an order, a design or a built-in cut, read once. A method's own settings hold for that call alone."""

    def __init__(self, source: str | os.PathLike[str] | Model, **settings: object) -> None:
        self._model = source if isinstance(source, Model) else Model(source)
        self._settings: dict[str, object] = {}
        self.notes: list[str] = []
        """Every note so far."""
        self.set(**settings)

    def set(self, **settings: object) -> Piece:
        """Changes settings for good. `None` takes one back, and a dict of parts adds to the earlier ones."""
        self._take(self._model.parts(self._json(settings)))
        self._settings = self._merged(settings)
        return self

    def parts(self) -> list[Part]:
        """In the order of their numbers."""
        return [Part(**part) for part in self._take(self._model.parts(self._json({})))[0]]

    def meshes(self) -> list[dict[str, Any]]:
        """Each part's `name`, `positions` in the scene, and `triangles`."""
        names, arrays = self._take(self._model.meshes(self._json({})))
        return [
            {
                "name": name,
                "positions": _array(points, "float64", (-1, 3)),
                "triangles": _array(corners, "uint32", (-1, 3)),
            }
            for name, points, corners in zip(names, arrays[::2], arrays[1::2], strict=True)
        ]

    def render(
        self, *, progress: Progress | None = None, cancel: Event | None = None, **settings: object
    ) -> NDArray[np.uint8]:
        """Rows of sRGB and straight alpha, as `gemcube render` writes to PNG. `progress` gets the share that is done."""
        (width, height), (rgba,) = self._take(
            self._model.render(self._for(settings, "a.png"), _watch(progress, cancel))
        )
        return _array(rgba, "uint8", (height, width, 4))

    def render_linear(
        self,
        *,
        progress: Progress | None = None,
        preview: Callable[[NDArray[np.float32]], object] | None = None,
        cancel: Event | None = None,
        **settings: object,
    ) -> NDArray[np.float32]:
        """Radiance before exposure and tone mapping, with premultiplied alpha, as it writes to EXR.

        `preview` gets the picture so far, whenever its samples have doubled.
        """

        def show(size: tuple[int, int], rgba: bytearray) -> object:
            return preview and preview(_array(rgba, "float32", (size[1], size[0], 4)))

        answer = self._model.render_linear(
            self._for(settings, "a.exr"), _watch(progress, cancel), show if preview else None
        )
        (width, height), (rgba,) = self._take(answer)
        return _array(rgba, "float32", (height, width, 4))

    def render_pass(self, name: str, **settings: object) -> NDArray[np.float32]:
        """One of `--passes`, such as `depth`, `normals` or `stones`, with the values that an EXR has."""
        (width, height), (rgba,) = self._take(self._model.render_pass(self._json(settings), name))
        return _array(rgba, "float32", (height, width, 4))

    def analyze(self, part: str | int | None = None, carat: float | None = None, **settings: object) -> dict[str, Any]:
        """What `gemcube analyze --json` says of the largest stone, or of a part's."""
        return dict(self._take(self._model.analyze(self._for(settings, "analyze"), _selector(part), carat))[0])

    def quote(self, **settings: object) -> dict[str, Any]:
        """The stones, the metal's weights and the ring's size, with the keys of `gemcube inspect --json`."""
        return dict(self._take(self._model.quote(self._for(settings, "quote")))[0])

    def bake(self, part: str | int | None = None, resolution: int = 256) -> Bake:
        """Of the largest stone, or of a part's."""
        sphere, (texels, ktx2) = self._take(self._model.bake(self._json({}), _selector(part), resolution))
        faces = _array(texels, "float16", (6, resolution, resolution, 4))
        return Bake(tuple(sphere["centre"]), sphere["radius"], faces, bytes(ktx2), tuple(sphere["inputs"]))

    def save(self, path: str | os.PathLike[str], **settings: object) -> None:
        """Writes an order (.gemcube or .json), which opens this model with these settings."""
        self._take(self._model.save(self._json(settings), path))

    def save_picture(
        self, path: _Path, *, progress: Progress | None = None, cancel: Event | None = None, **settings: object
    ) -> list[Path]:
        """Writes what `gemcube render` does. This and the next three return the files."""
        return self._write("picture", path, settings, _watch(progress, cancel))

    def save_bake(self, path: _Path, **settings: object) -> list[Path]:
        """Writes what `gemcube bake` does."""
        return self._write("bake", path, settings, _watch(None, None))

    def save_quote(self, path: _Path, **settings: object) -> list[Path]:
        """Writes what `gemcube inspect -o` does."""
        return self._write("quote", path, settings, _watch(None, None))

    def export(
        self,
        path: _Path,
        engine: Literal["web", "unity", "generic"] | None = None,
        *,
        progress: Progress | None = None,
        cancel: Event | None = None,
        **settings: object,
    ) -> list[Path]:
        """Writes what `gemcube export` does: a model, a design, a shader or, for an engine, a folder."""
        return self._write(engine or "export", path, settings, _watch(progress, cancel))

    def _write(self, job: str, path: _Path, settings: Mapping[str, object], watch: Progress) -> list[Path]:
        return [
            Path(name) for name in self._take(self._model.write(self._json(settings), job, path, watch), depth=4)[0]
        ]

    def _merged(self, settings: Mapping[str, object]) -> dict[str, object]:
        undone = superseded(list(self._settings), _as_json(settings))
        merged = {key: value for key, value in self._settings.items() if key not in undone}
        for key, value in settings.items():
            old = self._settings.get(key)
            merged[key] = {**old, **value} if isinstance(old, Mapping) and isinstance(value, Mapping) else value
        return {key: value for key, value in merged.items() if value is not None}

    def _json(self, settings: Mapping[str, object]) -> str:
        return _as_json(self._merged(settings))

    def _for(self, settings: Mapping[str, object], job: str) -> str:
        """A call's settings, after a note on each of its own that has no effect. A picture's job is a file name."""
        self._take(self._model.idle(self._json(settings), _as_json(settings), job), depth=4)
        return self._json(settings)

    def _take(self, answer: Answer, depth: int = 3) -> tuple[Any, list[bytearray]]:
        report, notes, arrays = answer
        for note in notes:
            if note not in self.notes:
                self.notes.append(note)
                warnings.warn(note, Note, stacklevel=depth)
        return json.loads(report), arrays


def open(source: str | os.PathLike[str], **settings: object) -> Piece:
    """Reads a model or an order or, if there is no file of that name, takes a built-in cut such as `round`."""
    return Piece(source, **settings)


def from_bytes(name: str, data: bytes, side_files: Mapping[str, bytes] | None = None, **settings: object) -> Piece:
    """Reads a file that is in memory. The extension of `name` tells its format, and `side_files` are those it names."""
    return Piece(
        Model.from_bytes(name, bytes(data), {key: bytes(own) for key, own in (side_files or {}).items()}), **settings
    )


def from_meshes(
    meshes: Iterable[Mapping[str, Any]], *, unit_mm: float | None = None, name: str = "meshes", **settings: object
) -> Piece:
    """Takes meshes in glTF's space, and finds their stones as in a file. The manual lists a mesh's keys."""
    return Piece(Model.from_meshes(name, _memory.as_json(meshes, unit_mm)), **settings)


def built_in() -> dict[str, list[dict[str, Any]]]:
    """The `gems`, `metals`, `cuts` and `rooms` that a setting can name."""
    return dict(json.loads(_native.built_in()))


def _watch(progress: Progress | None, cancel: Event | None) -> Progress:
    def watch(done: float) -> None:
        if progress:
            progress(done)
        if cancel and cancel.is_set():
            raise Cancelled("it was cancelled")

    return watch


def _selector(part: str | int | None) -> str | None:
    return None if part is None else str(part)


def _as_json(settings: Mapping[str, object]) -> str:
    spelled = {key: _spelled(key, value) for key, value in settings.items() if value is not None}
    try:
        return json.dumps(spelled, default=_plain, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise Error(f"a setting is not a finite number, a text or a path: {error}") from error


def _spelled(key: str, value: object) -> object:
    """As a preset file has it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return [f"{part}={choice}" for part, choice in value.items() if choice is not None]
    if key == "size" and isinstance(value, (tuple, list)):
        return "x".join(map(str, value))
    return value


def _plain(value: Any) -> object:
    """NumPy's numbers, and paths."""
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def _array(data: bytearray, kind: str, shape: tuple[int, ...]) -> NDArray[Any]:
    # The command need not wait for NumPy to load.
    import numpy

    return numpy.frombuffer(data, kind).reshape(shape)
