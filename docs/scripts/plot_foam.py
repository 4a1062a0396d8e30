"""Draws pressure-drop results of one foam beside the correlations.

permea run cases/foam.ini --walls voxel --json > foam.json
python3 docs/scripts/plot_foam.py docs/foam-curve.svg foam.json [FINER.json...]
"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np


def main(picture: str, *names: str) -> None:
    results: list[dict[str, Any]] = [json.loads(Path(name).read_text()) for name in names]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "permea"})
    figure, axes = plt.subplots(figsize=(6.4, 4.4), layout="constrained")
    first = results[0]
    mu, rho = first["fluid"]["viscosity_pa_s"], first["fluid"]["density_kg_m3"]
    velocity = np.geomspace(*first["fit"]["velocity_range_m_s"])
    laws = {
        "Fit": (first["fit"], "-"),
        "Ergun (1952)": (first["correlations"]["ergun"], "--"),
        "Inayat et al. (2016)": (first["correlations"]["inayat"], ":"),
    }
    for label, (law, style) in laws.items():
        gradient = mu * velocity / law["permeability_m2"] + law["beta_per_m"] * rho * velocity**2
        axes.loglog(velocity, gradient, style, color="0.3", linewidth=1.2, label=label)
    for result, marker in zip(results, "os^", strict=False):
        points = [(point["velocity_m_s"], point["gradient_pa_m"]) for point in result["points"]]
        label = f"permea, voxels of {1e3 * result['voxel_size_m']:.3g} mm"
        axes.loglog(*zip(*points, strict=True), marker, label=label)
    axes.set(xlabel="Superficial velocity (m/s)", ylabel="Pressure gradient (Pa/m)")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(picture, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
