"""Creeping flow with voxel walls, against formulas, published values and a separate solver."""

import numpy as np

from .runner import Runner, only_axis, voxel_k
from .tables import Rows, at_most, held, off_by, table

VOXEL_WALLS = "--walls voxel --grid-error off"
CELL_SIDES = (32, 64, 96)
SCAN_LIMIT = 0.03
SCAN_HEADING = "Axis | Nodes | Expected k | Measured k | Off by | Steps"
SCAN_NAMES = {
    "duct": "Duct, 16 x 16",
    "rock/imperial/berea.zip": "Berea, Imperial College London",
    "rock/imperial/ketton.zip": "Ketton, Imperial College London",
    "rock/bentheimer/bentheimer_240.tif": "Bentheimer, Oregon State and Los Alamos",
    "tiff/taufactor/electrode.tiff": "Battery electrode, TauFactor",
    "grey/bone_slices/slices": "Bone, Living Human Digital Library",
    "foam/uintah_ct_foam/foam_ct.tif": "CT foam, Brydon et al. (2005)",
}


def along_x(runner: Runner, name: str, pore: np.ndarray, options: str) -> str:
    return f"permeability {runner.save(name, pore)} --axis x {VOXEL_WALLS} --core none {options}"


@table("Slit's gap | 1 | 2 | 5 | 20 | 63")
def slits(runner: Runner) -> Rows:
    """The nodes lie on Poiseuille's parabola, and each wall adds 1/144 to their mid-point sum."""
    gaps, tolerance = (1, 2, 5, 20, 63), 1e-7
    pores = [np.broadcast_to(np.arange(gap + 1)[:, None] < gap, (3, gap + 1, 5)) for gap in gaps]
    options = f"--sides periodic --tolerance {tolerance}"
    runs = runner.run_all(along_x(runner, f"slit{n}", pore, options) for n, pore in enumerate(pores))
    exact = [(gap * (gap**2 + 0.5) / 12 + 2 / 144) / (gap + 1) for gap in gaps]
    errors = [voxel_k(run) / k - 1 for run, k in zip(runs, exact, strict=True)]
    yield ["Relative error", *(at_most(abs(error), tolerance, ".0e") for error in errors)]


def boussinesq_k(width: int, height: int) -> float:
    n = np.arange(1, 400, 2)
    series = (np.tanh(n * np.pi * width / (2 * height)) / n**5).sum()
    return float(height**2 / 12 * (1 - 192 * height / (np.pi**5 * width) * series))


@table("Duct's height | 8 | 16 | 32")
def ducts(runner: Runner) -> Rows:
    """The limit of 1 / h^2 is the mid-point rule's error in a slit, once for each pair of walls."""
    for label, aspect in (("Square", 1), ("Three times as wide", 3)):
        sides = [(aspect * height, height) for height in (8, 16, 32)]
        options = "--sides sealed --tolerance 1e-6"
        runs = runner.run_all(
            along_x(runner, f"duct{w}x{h}", np.ones((h, w, 3), bool), options) for w, h in sides
        )
        pairs = zip(runs, sides, strict=True)
        yield [label, *(off_by(voxel_k(run), boussinesq_k(w, h), 1 / h**2, 3) for run, (w, h) in pairs)]


def zick_homsy(runner: Runner) -> dict[float, float]:
    """For each solid fraction of simple cubic spheres, k over the square of the cell."""
    return {
        float(row["phi"]): float(row["k_over_L2"]) for row in runner.reference("spheres_sc_zick_homsy.csv")
    }


def staircase_limit(cell_side: int) -> float:
    """Staircase spheres are allowed 2 % with 96 voxels along the cell, and their error is of first order."""
    return 0.02 * 96 / cell_side


@table("Solid fraction | 32 voxels along the cell | 64 | 96", "data")
def spheres(runner: Runner) -> Rows:
    """An eighth of the cell is enough, since its faces are planes of symmetry."""

    def octant(solid: float, side: int) -> str:
        radius = side * (3 * solid / (4 * np.pi)) ** (1 / 3)
        pore = ((np.indices((side // 2,) * 3) + 0.5) ** 2).sum(axis=0) > radius**2
        return along_x(runner, f"sphere{side}-{solid}", pore, "--sides mirror")

    fractions, published = (0.027, 0.125, 0.216, 0.343, 0.45), zick_homsy(runner)
    runs = iter(runner.run_all(octant(solid, side) for solid in fractions for side in CELL_SIDES))
    for solid in fractions:
        cells = [
            off_by(voxel_k(next(runs)) / n**2, published[solid], staircase_limit(n), 1) for n in CELL_SIDES
        ]
        yield [str(solid), *cells]


def scan_line(runner: Runner, row: dict[str, str]) -> str:
    if row["file"] == "duct":
        source = runner.save("duct", np.ones((16, 16, 16), bool))
    else:
        rule = f"--threshold {row['pore'][2:]}" if row["pore"].startswith("<=") else f"--pore {row['pore']}"
        source = f"{runner.scan(row['file'])} {rule} --voxel-size 1um"
    cuts = "".join(f" --{option} {row[option]}" for option in ("crop", "refine") if row.get(option))
    return f"permeability {source}{cuts} --axis {row['axis']} --sides sealed {VOXEL_WALLS}"


def scan_rows(runner: Runner, rows: list[dict[str, str]]) -> Rows:
    named = set()
    for row, run in zip(rows, runner.run_all(scan_line(runner, row) for row in rows), strict=True):
        axis, expected = only_axis(run), float(row["k_voxel2"])
        k = axis["permeability_m2"] / 1e-12  # in voxels of the scan, even if refined
        name = "The Berea crop" if row["crop"] else SCAN_NAMES[row["file"]]
        name += f" with `--refine {row['refine']}`" if "refine" in row else ""
        counted = row["fluid_nodes"] in ("", str(axis["fluid_nodes"]))
        nodes = held(f"{axis['fluid_nodes']:,}", counted, row["fluid_nodes"])
        departure = off_by(k, expected, SCAN_LIMIT)
        figures = nodes, row["k_voxel2"], f"{k:#.6g}", departure, str(axis["steps"])
        yield ["" if name in named else name, row["axis"], *figures]
        named.add(name)


def is_small(row: dict[str, str]) -> bool:
    return row["file"] == "duct" or bool(row["crop"])


@table(f"Sample | {SCAN_HEADING}", "data")
def small_scans(runner: Runner) -> Rows:
    return scan_rows(runner, list(filter(is_small, runner.reference("voxel_permeability.csv"))))


@table(f"Sample and credit | {SCAN_HEADING}", "gpu", "data")
def scans(runner: Runner) -> Rows:
    rows = runner.reference("voxel_permeability.csv")
    (crop,) = (row for row in rows if row["crop"])
    # The solver that made the table gives this k for the crop with its voxels halved.
    refined = crop | {"refine": "2", "k_voxel2": "0.04314", "fluid_nodes": str(8 * int(crop["fluid_nodes"]))}
    return scan_rows(runner, [*(row for row in rows if not is_small(row)), refined])


TABLES = [slits, ducts, spheres, small_scans, scans]
