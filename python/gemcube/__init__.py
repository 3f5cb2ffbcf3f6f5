"""Renders, measures and bakes gemstones and rings.

A setting is a flag that a preset can hold, with underscores: `gem="ruby"`, `size=(800, 600)`,
`part_metal={"head": "platinum"}`, `preset="catalogue"`.
"""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._native import Error, Model, __version__, superseded, write

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._native import Answer

__all__ = ["Bake", "Error", "Note", "Part", "Piece", "__version__", "open"]

if "XDG_RUNTIME_DIR" not in os.environ:
    # With no desktop, Mesa's device chooser prints errors about Wayland that mean nothing.
    os.environ.setdefault("NODEVICE_SELECT", "1")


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

    def __init__(self, source: str | os.PathLike[str], **settings: object) -> None:
        self._model = Model(source)
        self._settings: dict[str, object] = {}
        self._noted: set[str] = set()
        self.set(**settings)

    def set(self, **settings: object) -> Piece:
        """Changes settings for good. `None` takes one back, and a dict of parts adds to the earlier ones."""
        self._take(self._model.parts(self._json(settings)))
        self._settings = self._merged(settings)
        return self

    def parts(self) -> list[Part]:
        """In the order of their numbers."""
        return [Part(**part) for part in self._take(self._model.parts(self._json({})))[0]]

    def render(self, **settings: object) -> NDArray[np.uint8]:
        """Rows of sRGB and straight alpha, as `gemcube render` writes to PNG."""
        (width, height), (rgba,) = self._take(self._model.render(self._for(settings, "a.png"), False))
        return _array(rgba, "uint8", (height, width, 4))

    def render_linear(self, **settings: object) -> NDArray[np.float32]:
        """Radiance before exposure and tone mapping, with premultiplied alpha, as it writes to EXR."""
        (width, height), (rgba,) = self._take(self._model.render(self._for(settings, "a.exr"), True))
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
            if note not in self._noted:
                self._noted.add(note)
                warnings.warn(note, Note, stacklevel=depth)
        return json.loads(report), arrays


def open(source: str | os.PathLike[str], **settings: object) -> Piece:
    """Reads a model or an order or, if there is no file of that name, takes a built-in cut such as `round`."""
    return Piece(source, **settings)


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
