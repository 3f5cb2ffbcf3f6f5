"""Draws the figures of run.py as error against time, with a panel for each file."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

COLOURS = {"gemcube": "#d62728", "mitsuba": "#1f77b4", "cycles": "#e69500"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()

    rcParams["svg.fonttype"] = "none"
    figure = Figure((4.8 * len(options.figures), 3.8), layout="tight")
    for axes, path in zip(figure.subplots(1, len(options.figures), squeeze=False)[0], options.figures, strict=True):
        run = json.loads(path.read_text())
        for name, points in run["curves"].items():
            _, seconds, errors = np.transpose(points)
            line = "o--" if "denoised" in name else "o-"
            axes.loglog(seconds, 100 * errors, line, color=COLOURS[name.split()[0]], markersize=3, label=name)
        axes.set(xlabel="Seconds", ylabel="Error, %", title=run["title"])
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    figure.savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
