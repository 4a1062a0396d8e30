"""Interpolated walls beside voxel walls, on spheres and on a foam's mesh."""

import math

from .creeping import staircase_limit, zick_homsy
from .runner import Runner, only_axis, voxel_k
from .tables import Rows, held, off_by, table

# The solid fractions, each with the uncertainty of its published drag. The last two have three digits.
FRACTIONS = {0.064: 5e-4, 0.125: 5e-4, 0.216: 5e-4, 0.343: 3.3e-3, 0.45: 1.8e-3}
FINEST = "interpolated", 48
GRIDS = [*(("interpolated", across) for across in (12, 17, 24, 34, 48)), ("voxel", 24), ("voxel", 48)]


def cell_side(across: int, solid: float) -> int:
    return round(across * (math.pi / 6 / solid) ** (1 / 3))


def sphere_line(walls: str, across: int, solid: float) -> str:
    cell = f"--size {cell_side(across, solid)} --voxel-size 1m --porosity {1 - solid}"
    options = "--sides periodic --ends periodic --tolerance 5e-5 --grid-error off"
    return f"permeability generate:cubic-spheres {cell} --walls {walls} {options}"


def sphere_limit(walls: str, across: int, solid: float) -> float:
    """Interpolated walls get 1 % at 24 voxels across, at second order, once a voxel fits between spheres."""
    side = cell_side(across, solid)
    if walls == "voxel":
        return staircase_limit(side)
    gap = side * (1 - (6 * solid / math.pi) ** (1 / 3))
    return 0.01 * (24 / across) ** 2 + FRACTIONS[solid] if gap >= 1 else math.inf


@table(f"Walls | Voxels across | {' | '.join(map(str, FRACTIONS))} | From the finest", "data")
def sphere_walls(runner: Runner) -> Rows:
    published = zick_homsy(runner)
    cases = [(*grid, solid) for grid in GRIDS for solid in FRACTIONS]
    runs = runner.run_all(sphere_line(*case) for case in cases)
    k = {case: voxel_k(run) / cell_side(*case[1:]) ** 2 for case, run in zip(cases, runs, strict=True)}
    for grid in GRIDS:
        cells = [off_by(k[*grid, solid], published[solid], sphere_limit(*grid, solid)) for solid in FRACTIONS]
        changes = [k[*grid, solid] / k[*FINEST, solid] - 1 for solid in FRACTIONS]
        spread = math.hypot(*changes) / math.sqrt(len(changes))
        yield [*map(str, grid), *cells, "" if grid == FINEST else f"{100 * spread:.2f} %"]


@table("Voxel | Walls | k | Steps", "data")
def mesh_walls(runner: Runner) -> Rows:
    """Nothing is published for this mesh, so each k is held to the last."""
    mesh = "data/foam/uintah_ct_foam/foam_ct.stl --stl-unit 1m --sides sealed --grid-error off"
    grids = [(voxel, walls) for voxel in (4, 2, 1) for walls in ("voxel", "interpolated")]
    axes = [
        only_axis(runner.run(f"permeability {mesh} --voxel-size {h}m --walls {walls}")) for h, walls in grids
    ]
    for (voxel, walls), axis in zip(grids, axes, strict=True):
        k = axis["permeability_m2"]
        close = held(f"{k:.1f}", abs(k / axes[-1]["permeability_m2"] - 1) <= 0.05, "the last by 5 %")
        yield [str(voxel), walls, close, str(axis["steps"])]


TABLES = [sphere_walls, mesh_walls]
