"""Error against time for gemcube, Mitsuba and Cycles, on one piece and one machine."""

from __future__ import annotations

import argparse
import importlib
import json
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from scene import Pixels, Scene

DATA = Path(__file__).parents[2] / "tests/data"
Curve = list[tuple[int, float, float]]
"""Samples, seconds and error."""


def blocks(pixels: Any) -> Any:
    return pixels.reshape(len(pixels) // 2, 2, -1, 2, pixels.shape[-1]).mean((1, 3))


def error(got: Pixels, want: Pixels, covered: Any) -> float:
    """The mean difference over the mean, in the covered blocks of 2 × 2 pixels, after x / (1 + x)."""
    ours, theirs = (own / (1 + own) for own in (blocks(pixels[..., :3])[covered] for pixels in (got, want)))
    return float(np.abs(ours - theirs).mean() / theirs.mean())


def converged(renderer: Any, most_samples: int, shares_samples: bool) -> Pixels:
    """A picture of 16 times the samples. Any that it shares with the timed pictures would hide their error."""

    def total(times: int) -> Any:
        renderer.render(times * most_samples, False)
        return times * renderer.pixels()

    truth: Pixels = (total(17) - total(1) if shares_samples else total(16)) / 16
    return truth


def curve(renderer: Any, denoise: bool, most_samples: int, truth: Pixels, covered: Any) -> Curve:
    points: Curve = []
    # Untimed, so that shaders, trees and the denoiser are ready.
    renderer.render(4, denoise)
    for samples in (4**power for power in range(1, 9) if 4**power <= most_samples):
        times: list[float] = []
        while len(times) < 3 and sum(times) < 5:
            start = time.perf_counter()
            renderer.render(samples, denoise)
            times.append(time.perf_counter() - start)
        points.append((samples, min(times), error(renderer.pixels(), truth, covered)))
    return points


def seconds_to(wanted: float, points: Curve) -> float | None:
    """Between the two nearest points, on logarithmic axes. None if the curve never gets there."""
    _, seconds, errors = np.log(points[::-1]).T
    return float(np.exp(np.interp(np.log(wanted), errors, seconds))) if errors[0] <= np.log(wanted) else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path, default=DATA / "solitaire.glb")
    parser.add_argument("--light", type=Path, default=DATA / "lobes.exr")
    parser.add_argument("--peers", nargs="*", choices=["mitsuba", "cycles"], default=["mitsuba", "cycles"])
    parser.add_argument("--gpu", action="store_true", help="the peers use an NVIDIA GPU")
    parser.add_argument("--side", type=int, default=256)
    parser.add_argument("--samples", type=int, default=256, help="the most; a converged picture has 16 times as many")
    parser.add_argument("-o", "--output", type=Path, help="a JSON file of the figures, for plot.py")
    parser.add_argument("--title", help="for the plot")
    options = parser.parse_args()

    curves: dict[str, Curve] = {}
    with tempfile.TemporaryDirectory() as folder:
        scene = Scene.of(options.model, options.light, options.side, Path(folder))
        for name in ["gemcube", *options.peers]:
            renderer = importlib.import_module(f"with_{name}").Renderer(scene, options.gpu)
            truth = converged(renderer, options.samples, shares_samples=name == "gemcube")
            if name == "gemcube":
                ours, covered = truth, blocks(truth[..., 3:])[..., 0] > 0.999
            else:
                print(f"Converged, {name} is {error(ours, truth, covered):.2%} from gemcube")
            for denoise in [False, True][: 1 + renderer.can_denoise]:
                label = f"{name} {'denoised' if denoise else 'raw'}"
                curves[label] = curve(renderer, denoise, options.samples, truth, covered)
                print(f"{label:17}", *(f"{n:5}: {seconds:7.3f} s {off:6.2%}" for n, seconds, off in curves[label]))
    for label, points in curves.items():
        samples, seconds, reached = points[-1]
        if not label.startswith("gemcube"):
            own = seconds_to(reached, curves[f"gemcube {label.split()[1]}"])
            verdict = f"takes {own:.3f} s, {seconds / own:.1f} times as fast" if own else "does not get there"
            print(f"To the {reached:.2%} of {label} at {samples} samples, gemcube {verdict}")
    if options.output:
        title = options.title or f"{options.model.name}, {options.side} × {options.side}"
        options.output.write_text(json.dumps({"version": 1, "title": title, "curves": curves}))


if __name__ == "__main__":
    main()
