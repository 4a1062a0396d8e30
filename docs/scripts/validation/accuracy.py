"""The default answer and its interval, against formulas, a second scan and a larger box."""

import numpy as np

from .creeping import boussinesq_k
from .runner import Result, Runner, only_axis
from .tables import Rows, held, off_by, percent, table

PERIODIC = "--sides periodic --ends periodic"
BEREA = "rock/imperial/berea.zip"
# Imperial College London's formation factors for the voxels of its Berea scan.
PUBLISHED_FORMATION = {"x": 23.12, "y": 23.99, "z": 25.22}


def bounds(axis: Result) -> tuple[float, float]:
    """In m2."""
    high = axis["interval"]["high_m2"]
    return axis["interval"]["low_m2"], np.inf if high is None else high


def holds(axis: Result, truth: float) -> bool:
    low, high = bounds(axis)
    return low <= truth <= high


def in_millidarcy(axis: Result) -> str:
    interval = axis["interval"]
    if interval["high_mD"] is None:
        return f"{axis['permeability_mD']:.0f}, with no upper bound"
    return f"{axis['permeability_mD']:.0f} ({interval['low_mD']:.0f} to {interval['high_mD']:.0f})"


@table("Mask | Voxels across | Off by | Interval | Holds the formula")
def channels(runner: Runner) -> Rows:
    for name in ("Slit", "Square duct"):
        for width, limit in ((4, 0.05), (8, 0.025), (16, 0.01)):
            pore = np.zeros((4, width + 2, width + 2), bool)
            pore[:, 1:-1, slice(None) if name == "Slit" else slice(1, -1)] = True
            truth = 1e-12 * pore.mean() * (width**2 / 12 if name == "Slit" else boussinesq_k(width, width))
            sides = "--sides periodic" if name == "Slit" else ""
            axis = only_axis(runner.run(f"permeability {runner.save(f'{name[-4:]}{width}', pore)} {sides}"))
            k = axis["permeability_m2"]
            reach = " to ".join(percent(end / k - 1, 1) for end in bounds(axis))
            verdict = held("yes" if holds(axis, truth) else "no", holds(axis, truth), "the formula")
            yield [name, str(width), off_by(k, truth, limit), reach, verdict]


@table("Axis | Scan at 2 um, mD | Scan at 6 um, mD | The intervals overlap", "data")
def two_scans(runner: Runner) -> Rows:
    lines = (f"permeability data/grey/bentheimer_two_scans/bentheimer_{h}um.tif --axis all" for h in (2, 6))
    results = runner.run_all(lines)
    for name in "xyz":
        axes = [result["axes"][name] for result in results]
        lows, highs = zip(*map(bounds, axes), strict=True)
        met = max(lows) <= min(highs)
        yield [name, *map(in_millidarcy, axes), held("yes" if met else "no", met, "an overlap")]


@table("Slices in a slab | Slabs in series, above the whole | Low ends in series, above the whole", "data")
def slabs(runner: Runner) -> Rows:
    """The intervals of the slabs must reach down to the k of the whole."""
    source = f"permeability {runner.scan(BEREA)} --pore 0 --voxel-size 5.345um --crop 0:240,0:240"
    whole = only_axis(runner.run(f"{source},0:400"))["permeability_m2"]
    for length in (200, 100, 50):
        runs = runner.run_all(f"{source},{start}:{start + length}" for start in range(0, 400, length))
        axes = list(map(only_axis, runs))
        best = 1 / np.mean([1 / axis["permeability_m2"] for axis in axes])
        low = 1 / np.mean([1 / bounds(axis)[0] for axis in axes])
        reach = held(percent(low / whole - 1, 0), low <= whole, "the whole")
        yield [str(length), percent(best / whole - 1, 0), reach]


@table("Voxels across a grain | Formation factor | Off by | With `--walls voxel` | Off by")
def formation_factor(runner: Runner) -> Rows:
    """One pack of random spheres on ever finer grids, of which the finest stands for the truth."""
    pack = f"generate:random-spheres --porosity 0.42 --diameter 100um {PERIODIC} --diffusion"
    factors = {
        side: [
            only_axis(run)["formation_factor"]
            for run in runner.run_all(
                f"permeability {pack} --size {side} --voxel-size {300 / side}um --walls {walls}"
                for walls in ("interpolated", "voxel")
            )
        ]
        for side in (25, 50, 100, 200)
    }
    truth = factors[200][0]
    for side, (smooth, cubes) in factors.items():
        miss = off_by(smooth, truth, 0.05 * (50 / side) ** 2, 1)
        yield [f"{side / 3:.0f}", f"{smooth:.2f}", miss, f"{cubes:.2f}", percent(cubes / truth - 1, 1)]


@table("Axis | k, mD | Formation factor | That of the voxels | Published | Off by", "data")
def berea(runner: Runner) -> Rows:
    line = f"permeability {runner.scan(BEREA)} --pore 0 --voxel-size 5.345um --axis all --diffusion"
    best, cubes = (
        runner.run(f"{line} {options}")["axes"] for options in ("", "--walls voxel --sides sealed")
    )
    for name, published in PUBLISHED_FORMATION.items():
        factor = cubes[name]["formation_factor"]
        ours = in_millidarcy(best[name]), f"{best[name]['formation_factor']:.2f}", f"{factor:.2f}"
        yield [name, *ours, str(published), off_by(factor, published, 0.01, 1)]


TABLES = [channels, two_scans, slabs, formation_factor, berea]
