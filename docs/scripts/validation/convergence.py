"""The stopping rule and the acceleration, on the hard samples of the tests. These run on the CPU's cores."""

import importlib
import itertools
import statistics
import sys
from types import ModuleType

from .creeping import along_x
from .runner import ROOT, Result, Runner, only_axis, voxel_k
from .tables import Rows, at_most, held, table

TOLERANCES = (1e-2, 1e-3, 1e-4, 2e-5)
TRUE_TOLERANCE = 1e-8
FACES = [(sides, ends) for ends in ("pressure", "periodic") for sides in ("sealed", "periodic", "mirror")]
MODULES = "scipy", "pytest"  # which hard_samples imports


def samples() -> ModuleType:
    sys.path.append(str(ROOT / "tests" / "cli"))
    return importlib.import_module("hard_samples")


def hard_line(runner: Runner, kind: str, seed: int) -> str:
    pore, (sides, ends) = samples().make(kind, seed), FACES[seed % len(FACES)]
    if ends == "periodic" and pore.shape[2] > 1:
        pore[:, :, 0] = True  # so that the path leads round the cell
    return along_x(runner, f"{kind}-{seed}", pore, f"--sides {sides} --ends {ends}")


def hard_row(kind: str, runs: dict[float, list[Result]]) -> list[str]:
    """`runs` has a result for each seed at each tolerance."""
    axes = {tolerance: [only_axis(run) for run in runs[tolerance]] for tolerance in runs}
    stops = [axis["stop_reason"] == "converged" for axis in itertools.chain(*axes.values())]
    steps = [axis["steps"] for axis in axes[1e-3]]
    errors = [
        abs(voxel_k(run) / voxel_k(true) - 1) / tolerance
        for tolerance in TOLERANCES
        for run, true in zip(runs[tolerance], runs[TRUE_TOLERANCE], strict=True)
        if only_axis(run)["stop_reason"] == only_axis(true)["stop_reason"] == "converged"
    ]
    doubles = [sum(axis["precision"] == "double" for axis in axes[tolerance]) for tolerance in TOLERANCES[1:]]
    return [
        f"`{kind}`",
        held(f"{sum(stops)} of {len(stops)}", all(stops), "all"),
        f"{statistics.median_low(steps):,}, {max(steps):,}",
        at_most(max(errors, default=float("nan")), 1, ".2f"),
        ", ".join(map(str, doubles)),
    ]


@table(
    "Kind | Runs that converge | Steps at 1e-3: median, most | Largest error / tolerance"
    " | Switches to double at 1e-3, 1e-4, 2e-5",
    *MODULES,
)
def hard_samples(runner: Runner) -> Rows:
    kinds, seeds, tolerances = samples().MAKERS, range(runner.seeds), (TRUE_TOLERANCE, *TOLERANCES)
    lines = {(kind, seed): hard_line(runner, kind, seed) for kind in kinds for seed in seeds}
    cases = list(itertools.product(tolerances, kinds, seeds))
    every = (f"{lines[kind, seed]} --tolerance {tolerance}" for tolerance, kind, seed in cases)
    runs = dict(zip(cases, runner.run_all(every, cpu=True, may_not_converge=True), strict=True))
    for kind in kinds:
        yield hard_row(kind, {tol: [runs[tol, kind, seed] for seed in seeds] for tol in tolerances})


@table("Kind, seed | Plain steps | Accelerated steps | Relative difference in k", *MODULES)
def acceleration(runner: Runner) -> Rows:
    """Each of the two runs is allowed its tolerance."""
    cases = {"barely_spanning": 4, "speckle": 0, "small_vug": 0, "chambers": 4, "comb": 0, "fracture": 4}
    options = "--sides sealed --tolerance 1e-6 --max-steps 1000000"
    lines = [
        along_x(runner, f"plain-{kind}", samples().make(kind, seed), options) for kind, seed in cases.items()
    ]
    runs = runner.run_all((line + way for line in lines for way in (" --plain", "")), cpu=True)
    for (kind, seed), plain, fast in zip(cases.items(), runs[::2], runs[1::2], strict=True):
        steps = (f"{only_axis(run)['steps']:,}" for run in (plain, fast))
        yield [f"`{kind}`, {seed}", *steps, at_most(abs(voxel_k(fast) / voxel_k(plain) - 1), 2e-6, ".0e")]


TABLES = [hard_samples, acceleration]
