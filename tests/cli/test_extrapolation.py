"""--extrapolate, and the limits that it finds."""

import re
import resource
import zipfile

import numpy as np
import pytest
from conftest import limited
from flow_runs import as_input, solve, solve_input
from samples import blobs, duct_permeability, near

PERIODIC = {"sides": "periodic", "ends": "periodic"}


def slit(gap):
    pore = np.ones((2, gap + 1, 3), bool)
    pore[:, 0] = False
    return pore


@pytest.mark.parametrize("gap", [1, 2, 5, 12])
def test_a_slit_has_its_exact_limit(solver, gap):
    """The mean flow is too high by the share 1 / (2 gap^2) + 1 / (6 gap^3), and extrapolation leaves -1/6 of
    the second term."""
    run = solve(solver, slit(gap), extrapolate=True, tolerance=1e-7, **PERIODIC)
    assert run.extrapolation["order"] == 2
    limit = gap**3 / 12 / (gap + 1) * (1 - 1 / (36 * gap**3))
    assert run.extrapolated_permeability_m2 == near(limit * 1e-12, 1e-5)


def test_a_duct_is_extrapolated_at_second_order(solver):
    run = solve(solver, np.ones((6, 9, 4), bool), extrapolate=True, tolerance=1e-4)
    exact = duct_permeability(9, 6)
    assert run.extrapolation["grid_error"] == near(run.k / exact - 1, 0.05)
    assert run.extrapolated_permeability_m2 == near(exact * 1e-12, 1e-3)


def test_the_second_solve_is_that_of_refine_2_and_starts_closer(solver):
    pore = blobs(2, (14, 15, 30), 0.45)
    run, refined = solve(solver, pore, extrapolate=True), solve(solver, pore, refine=2)
    assert run.extrapolation["refined_permeability_m2"] == near(refined.permeability_m2, 2e-3)
    assert run.extrapolated_permeability_m2 == near(2 * refined.permeability_m2 - run.permeability_m2, 5e-3)
    assert run.extrapolation["steps"] < refined.steps
    assert "staircase" in run.extrapolation["limit_of"]


def test_it_changes_neither_the_k_nor_the_field_of_cubes(solver):
    runs = [solve(solver, blobs(), out="one"), solve(solver, blobs(), out="two", extrapolate=True)]
    assert len({(run.k, run.steps) for run in runs}) == 1
    assert len({(solver.folder / name / "flow_x.vti").read_bytes() for name in ("one", "two")}) == 1


@pytest.mark.parametrize("is_scanned", [False, True])
def test_it_narrows_the_interval(solver, permea, is_scanned):
    source = "generate:rock", *"--size 24 --porosity 0.4 --correlation-length 4um".split()
    if is_scanned:
        permea.json(
            "generate", "rock", *source[1:], "--voxel-size", "1um", "--scan-blur", 0.6, "--output", "s.tif"
        )
        source = ("s.tif",)
    first, second = (solve_input(solver, *source, **PERIODIC, **more) for more in ({}, {"extrapolate": True}))
    (low, high), (inner_low, inner_high) = (
        (run.interval["low_m2"], run.interval["high_m2"]) for run in (first, second)
    )
    assert inner_high / inner_low < high / low and low < second.permeability_m2 < high
    assert is_scanned or second.permeability_m2 == near(second.extrapolated_permeability_m2)


def test_no_path_has_no_error_and_a_limit_of_zero(permea):
    pore = np.ones((4, 4, 5), bool)
    pore[:, :, 2] = False
    run = solve(permea, pore, extrapolate=True)
    assert (run.grid_error, run.throat_voxels, run.extrapolated_permeability_m2) == (None, None, 0)


def test_an_unconverged_run_has_no_estimate(permea):
    run = solve(permea, blobs(), extrapolate=True, max_steps=10, status=3)
    assert run.grid_error is None
    assert not hasattr(run, "extrapolated_permeability_m2")


def test_a_pinhole_is_too_coarse_to_extrapolate(permea):
    pore = np.ones((9, 9, 11), bool)
    pore[:, :, 5] = False
    pore[4, 4, 5] = True
    source = *as_input(permea, pore), "--voxel-size", "1um"
    result = permea.json("permeability", *source, "--axis", "x", "--walls", "voxel", "--extrapolate")
    assert result["axes"]["x"]["extrapolated_permeability_m2"] is None
    assert any("--refine" in warning for warning in result["warnings"])


def test_a_second_solve_that_does_not_fit_spares_the_first(permea):
    pore = np.ones((110, 110, 110), bool)
    pore[::8] = False
    line = "permeability", *permea.save(pore), "--axis", "x", "--backend", "cpu", "--threads", 1
    done = permea.run(*line, "--tolerance", 0.1, "--extrapolate", **limited(resource.RLIMIT_AS, 800 << 20))
    assert done.returncode == 1
    assert "Permeability" in done.stdout
    assert int(re.search(r"with --extrapolate.*--crop of about (\d+) voxels", done.stderr)[1]) < 110


@pytest.mark.parametrize(("pad", "warned"), [("0.5mm", False), ("0.5mm,0.5mm,0mm", True)])
def test_a_mesh_keeps_its_padded_box_or_warns(permea, shared, pad, warned):
    """The sphere is 7.4 voxels across, which rounds to 7, and to 15 on the finer grid."""
    mesh = shared / "data/stl/trimesh/unit_sphere.STL", "--stl-unit", "mm", "--walls", "interpolated"
    result = permea.json("permeability", *mesh, "--voxel-size", "0.27mm", "--pad", pad, "--extrapolate")
    assert any("no whole number of voxels" in warning for warning in result["warnings"]) == warned
    assert result["axes"]["z"]["extrapolation"]["order"] == 2


@pytest.mark.parametrize("depth", ["infinite", "3um"])
def test_an_image_of_one_page_is_extrapolated(solver, depth):
    y, x = np.indices((24, 24))
    name, _, _, *rule = solver.save(np.hypot(x - 11.5, y - 11.5) > 7)
    run = solve_input(solver, name, *rule, depth=depth, extrapolate=True)
    refined = solve_input(solver, name, *rule, depth=depth, refine=2)
    assert run.extrapolation["refined_permeability_m2"] == near(refined.grid_permeability_m2, 2e-3)


@pytest.mark.parametrize(("depth", "whole"), [("infinite", "infinite"), ("4.4um", "4um")])
def test_true_walls_in_one_page_keep_their_depth_on_the_finer_grid(permea, depth, whole):
    sample = "generate:cylinders --size 16,16,1 --voxel-size 1um --cell-size 16um --diameter 8um".split()
    line = "permeability", *sample, "--walls", "interpolated"
    result = permea.json(*line, "--depth", depth, "--extrapolate")
    refined = permea.json(*line, "--depth", whole, "--refine", 2)["axes"]["x"]["grid_permeability_m2"]
    assert result["axes"]["x"]["extrapolation"]["refined_permeability_m2"] == near(refined, 2e-3)
    assert not any("no whole number of voxels" in warning for warning in result["warnings"])


@pytest.mark.parametrize(("crop", "limit"), [("100:260", 0.0360), ("0:400", 0.0460)])
def test_the_voxels_of_berea_reach_their_limit(gpu, shared, crop, limit):
    """The limits come from refinements with a separate solver, whose k may differ by 3 %."""
    zipfile.ZipFile(shared / "data/rock/imperial/berea.zip").extractall(gpu.folder)
    run = solve_input(
        gpu, "berea.tif", pore=0, crop=",".join([crop] * 3), walls="voxel", sides="sealed", extrapolate=True
    )
    assert run.extrapolated_permeability_m2 == near(limit * 1e-12, 0.03)
