"""Runs creeping flow on an array, for the tests of the physics."""

from types import SimpleNamespace

import numpy as np

SIDES, ENDS = ("sealed", "periodic", "mirror"), ("pressure", "periodic")


def as_input(program, pore):
    """Saves a boolean [z, y, x] array, and returns the arguments that read it. Raw bytes keep sizes of 1, and
    a spare page, cropped away, keeps a sample of one page from being taken for a flat image."""
    np.where(np.concatenate([pore, pore[:1]]), 0, 255).astype(np.uint8).tofile(program.folder / "sample.raw")
    nz, ny, nx = pore.shape
    layout = "--raw-shape", f"{nx},{ny},{nz + 1}", "--raw-type", "uint8"
    return "sample.raw", *layout, "--pore", 0, "--crop", f"0:{nx},0:{ny},0:{nz}"


def solve_input(program, *source, axis="x", status=0, **options):
    """The result along one axis, with `k` in voxels squared. An option set to True is a flag."""
    line = ["permeability", *source, "--voxel-size", "1um", "--axis", axis]
    for name, value in options.items():
        line += ["--" + name.replace("_", "-")] + ([] if value is True else [value])
    result = program.json(*line, status=status)
    run = SimpleNamespace(**result["axes"][axis], porosity=result["porosity"], codes=codes(result))
    run.k = None if run.permeability_m2 is None else run.permeability_m2 * 1e12
    return run


def solve(program, pore, **options):
    """As cubes in a sealed box, for which theory and the oracles have exact values."""
    return solve_by_default(program, pore, **{"walls": "voxel", "sides": "sealed", "core": "none", **options})


def solve_by_default(program, pore, **options):
    return solve_input(program, *as_input(program, pore), **options)


def holds(run, k):
    """Whether the interval holds a k in voxels squared."""
    return run.interval["low_m2"] <= k * 1e-12 <= run.interval["high_m2"]


def codes(result):
    return {message["code"] for message in result["messages"]} - {"cpu_fallback"}
