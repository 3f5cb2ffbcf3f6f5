"""Draws the newest wanted picture on a thread of its own, which never touches Blender."""

from __future__ import annotations

import threading
from typing import Any

import gemcube

SKETCH_WIDTH = 320
"""The first picture of a view is at most this wide, so that it keeps up with the mouse."""


class Refiner:
    def __init__(self) -> None:
        self.pixels: Any = None
        """The newest picture. Each is a new array."""
        self.status = ""
        self._wanted: tuple[gemcube.Piece, dict[str, Any]] | None = None
        self._lock = threading.Lock()
        self._outdated = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def is_busy(self) -> bool:
        return self._thread is not None

    def want(self, piece: gemcube.Piece, settings: dict[str, Any]) -> None:
        with self._lock:
            self._wanted = piece, settings
            self._outdated.set()
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="gemcube")
                self._thread.start()

    def stop(self) -> None:
        with self._lock:
            self._wanted = None
            self._outdated.set()

    def _work(self) -> None:
        while True:
            with self._lock:
                wanted, self._wanted = self._wanted, None
                self._outdated.clear()
                if wanted is None:
                    self._thread = None
                    return
            try:
                self._refine(*wanted)
            except gemcube.Cancelled:
                pass
            except gemcube.Error as error:
                self.status = str(error)

    def _refine(self, piece: gemcube.Piece, settings: dict[str, Any]) -> None:
        shrink = max(settings["size"][0] / SKETCH_WIDTH, 1)
        sketch: dict[str, Any] = {
            "size": [max(round(side / shrink), 1) for side in settings["size"]],
            "surroundings": "baked",
            "samples": 1,
            "denoise": None,
        }
        self._show(piece.render_linear(**settings | sketch))
        if not self._outdated.is_set():
            self._show(piece.render_linear(progress=self._tell, preview=self._show, cancel=self._outdated, **settings))
            self.status = "Done"

    def _tell(self, done: float) -> None:
        # Blender waits for its threads as it quits.
        if not threading.main_thread().is_alive():
            raise gemcube.Cancelled
        self.status = f"Tracing, {done:.0%}"

    def _show(self, pixels: Any) -> None:
        self.pixels = pixels
