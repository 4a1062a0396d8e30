"""The plots of the classic flows."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from . import classic
from .runner import ROOT, Runner

PUBLISHED: dict[str, Any] = {
    "color": "black",
    "marker": "o",
    "markersize": 4,
    "fillstyle": "none",
    "linestyle": "",
}


def taylor_green(panels: Any, runner: Runner) -> None:
    rows = runner.reference("taylor_green_re1600.csv")
    spectral = {heading: [float(row[heading]) for row in rows] for heading in rows[0]}
    titles = {"energy": "Energy E", "dissipation": "Dissipation, -dE/dt", "enstrophy": "Enstrophy"}
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        for result in classic.taylor_green_runs(runner):
            series, label = result["series"], "{resolution}³, {collision}".format(**result)
            axes.plot(series["time"], series[column], linewidth=1.1, label=label)
        axes.plot(spectral["t"], spectral[column], "k--", linewidth=1, label="Spectral, 512³")
        axes.set(xlabel="Time", title=title, xlim=(0, 20))
    panels[0].legend()


def cavities(panels: Any, runner: Runner) -> None:
    for axes, (name, source) in zip(panels, classic.CAVITIES.items(), strict=True):
        result = runner.run(classic.case(name))
        axes.plot(result["vertical"]["y"], result["vertical"]["u"], label="u against y")
        axes.plot(result["horizontal"]["x"], result["horizontal"]["v"], label="v against x")
        points = [(row["at"], row["value"]) for row in result["expected"] if row["at"] is not None]
        axes.plot(*zip(*points, strict=True), **PUBLISHED, label=source)
        shape = " x ".join(str(side) for side in result["shape"] if side > 1)
        axes.set(xlabel="Position on the centre line", title=f"Re {result['reynolds']:g}, {shape}")
        axes.legend(loc="upper left")


def plane_flows(panels: Any, runner: Runner) -> None:
    vortex, wake, array = panels
    runs = classic.vortex_runs(runner)
    sizes = np.array([runs[0]["resolution"] // 2] + [run["resolution"] for run in runs])
    errors = [runs[0]["coarser_velocity_error"]] + [run["velocity_error"] for run in runs]
    vortex.loglog(sizes, errors, "o-", label="permea")
    vortex.loglog(sizes, errors[0] / 2 * (sizes[0] / sizes) ** 2, "k--", linewidth=1, label="Second order")
    vortex.set_xticks(sizes, map(str, sizes))
    vortex.set_xticks([], minor=True)
    vortex.set(xlabel="Voxels across the box", title="Convected vortex: error after a period")
    vortex.legend()

    series = classic.cylinder_runs(runner)["cylinder-shedding"]["series"]
    for column in ("drag", "lift"):
        wake.plot(series["time"][1:], series[column][1:], linewidth=0.9, label=column.capitalize())
    wake.set(xlabel="Time", title="Cylinder at Re 100: coefficients", ylim=(-1.5, 4))
    wake.legend(loc="center right")

    cells = classic.array_runs(runner)
    measured, published = zip(*cells.values(), strict=True)
    array.semilogy(list(cells), measured, label="permea")
    array.semilogy(list(cells), published, **PUBLISHED, label="Sangani and Acrivos")
    array.set(xlabel="Solid fraction", title="Square array: k / L²")
    array.legend()


def draw_all(runner: Runner) -> None:
    folder = ROOT / "docs" / "validation"
    plt.rcParams.update({"font.size": 9, "axes.grid": True, "grid.alpha": 0.3})
    for draw in (taylor_green, cavities, plane_flows):
        figure, panels = plt.subplots(1, 3, figsize=(11, 3.4), layout="constrained")
        draw(panels, runner)
        figure.savefig(folder / f"{draw.__name__.replace('_', '-')}.png", dpi=110)
