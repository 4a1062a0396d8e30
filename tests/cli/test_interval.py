"""The default answer and its interval, where the truth is known."""

import json
import re

import meshes
import numpy as np
import pytest
from conftest import Permea
from flow_runs import as_input, codes, holds, solve_by_default, solve_input
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, duct, duct_permeability, near
from tables import read_rows

PERIODIC = {"sides": "periodic", "ends": "periodic"}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=15)


def plates(program, low, gap):
    """Two plates across y, in a box of 4 x 12 x 4 um."""
    return meshes.save_stl(program, meshes.box(0, [4, low, 4]), meshes.box([0, low + gap, 0], [4, 12, 4]))


@pytest.mark.parametrize(("width", "limit"), [(2, 0.2), (4, 0.05), (16, 0.01)])
def test_slits_and_ducts_as_masks(solver, width, limit):
    pore = np.zeros((width + 2, width + 2, 3), bool)
    pore[1:-1, 1:-1] = True
    square, exact = solve_by_default(solver, pore), pore.mean() * duct_permeability(width, width)
    assert square.k == near(exact, limit) and holds(square, exact)
    pore[:, 1:-1] = True
    slit, exact = solve_by_default(solver, pore), pore.mean() * width**2 / 12
    assert slit.k == near(exact, limit) and holds(slit, exact)
    assert (square.throat_voxels, slit.throat_voxels) == near((width, width))
    assert ("unresolved" in slit.codes) == (width == 2)


def test_a_generated_rock_has_the_k_of_a_finer_grid(solver):
    rock = "generate:rock", *"--size 20 --porosity 0.35 --correlation-length 4um".split()
    run = solve_input(solver, *rock, **PERIODIC)
    truth = solve_input(solver, *rock, **PERIODIC, refine=3, tolerance=3e-3).k
    assert run.k == near(truth, 0.04) and holds(run, truth)
    assert run.grid_error == near(run.grid_permeability_m2 / run.permeability_m2 - 1)
    assert run.porosity == near(0.35, 0.01)


@seeded
@given(st.floats(1, 2), st.floats(1.05, 8))
def test_plates_with_any_gap(tmp_path_factory, low, gap):
    program = Permea(tmp_path_factory.mktemp("plates"))
    run = solve_input(program, *plates(program, low, gap), sides="periodic")
    assert run.k == near(gap**3 / 144, 0.1) and holds(run, gap**3 / 144)
    assert run.porosity == near(gap / 12, 0.01)


@pytest.mark.parametrize("gap", [0.6, 1.4])
def test_a_gap_of_about_a_voxel_is_solved_again(solver, gap):
    run = solve_input(solver, *plates(solver, 5.5 - gap / 2, gap), sides="periodic")
    assert run.k == near(gap**3 / 144, 0.04) and holds(run, gap**3 / 144) and "solved_finer" in run.codes
    assert run.throat_m == near(gap * 1e-6, 0.3)


def test_a_gap_between_the_voxels_is_refused_with_a_size_that_does(permea):
    line = "permeability", *plates(permea, 5.7, 0.6), "--sides", "periodic", "--backend", "cpu"
    size = re.search(r"use voxels of (\d+ nm)", permea.refusal(*line, "--voxel-size", "1um"))[1]
    assert permea.json(*line, "--voxel-size", size)["axes"]["z"]["permeability_m2"] == near(
        0.6**3 / 144e12, 0.08
    )


def test_a_resampled_slit_keeps_its_width(solver):
    pore = np.zeros((8, 10, 8), bool)
    pore[:, 2:7] = True
    result = solver.json("permeability", *solver.save(pore), "--voxel-size", "1,1.3,1um", "--resample")
    assert (result["axes"]["z"]["permeability_m2"], result["porosity"]) == near((6.5e-6**2 / 24, 0.5), 0.01)


@pytest.mark.parametrize("length", [1, 6, 24])
@pytest.mark.parametrize("shape", ["fracture", "hole"])
def test_the_throat_is_the_narrow_part(permea, shape, length):
    z, y, x = np.indices((24, 20, 20))
    width, open_part = (2, abs(y - 9.5) < 1) if shape == "fracture" else (6, np.hypot(y - 9.5, x - 9.5) < 3)
    pore = open_part | (z < 12 - length // 2) | (z >= 12 - length // 2 + length)
    run = solve_by_default(permea, pore, axis="z", sides="mirror")
    assert abs(run.throat_voxels - width) < 1 and run.throat_m == near(run.throat_voxels * 1e-6)


@pytest.mark.parametrize("width", [3, 6, 10])
def test_the_throat_of_a_slanted_tube(solver, width):
    z, y, x = np.indices((24, 28, 24))
    along = np.array([1, 0.55, 0.35]) / np.linalg.norm([1, 0.55, 0.35])
    place = np.stack([x - 11.3, y - 13.4, z - 11.6])
    pore = (place**2).sum(0) - np.tensordot(along, place, 1) ** 2 < width**2 / 4
    assert abs(solve_by_default(solver, pore).throat_voxels - width) < 1


def test_no_path_is_not_certain(permea):
    line = "permeability", *permea.save(duct()), "--axis", "x"
    result = permea.json(*line)
    interval = result["axes"]["x"]["interval"]
    assert (interval["low_m2"], interval["high_m2"]) == (0, None) and "unresolved" in codes(result)
    assert "no upper bound" in permea.run(*line).stdout.splitlines()[0]


@pytest.mark.parametrize(
    "options", [{"walls": "voxel"}, {"grid_error": "off"}, {"max_steps": 10, "status": 3}]
)
def test_what_leaves_k_as_it_is_on_the_grid(permea, options):
    run = solve_by_default(permea, blobs(), **options)
    assert (run.interval, run.grid_error, run.permeability_m2) == (None, None, run.grid_permeability_m2)


def test_the_flow_and_its_field_agree_with_the_corrected_k(solver, read):
    run = solve_by_default(solver, blobs(), axis="z", out="out", pressure_drop="2Pa", viscosity="1mPa.s")
    assert abs(run.grid_error) > 0.02
    assert run.velocity_m_s == near(run.permeability_m2 * run.gradient_pa_m / 1e-3)
    field = read(solver.folder / "out/flow_z.vti")
    assert field.velocity[..., 2].mean() == near(run.velocity_m_s, 2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_interval_depends_on_the_geometry_alone(solver, seed):
    random = np.random.default_rng(seed)
    pore = blobs(seed, (12, 13, 14))
    moved = np.roll(pore, random.integers(1, 12, 3), (0, 1, 2)).transpose(1, 0, 2)
    first = solve_by_default(solver, pore, tolerance=1e-6, **PERIODIC)
    second = solve_by_default(
        solver, moved, tolerance=1e-6, lattice_viscosity=random.uniform(0.1, 1), **PERIODIC
    )
    for end in ("low_m2", "high_m2"):
        assert second.interval[end] == near(first.interval[end], 1e-3)


@seeded
@given(st.integers(0, 1000), st.floats(0.4, 0.8), st.integers(-9, -3))
def test_the_first_line_rounds_outwards_and_the_second_advises(tmp_path_factory, seed, porosity, power):
    program = Permea(tmp_path_factory.mktemp("lead"))
    source = *as_input(program, blobs(seed, (12, 12, 12), porosity)), "--voxel-size", f"3e{power}m"
    lines = program.run("permeability", *source, "--out", "out", "--streamlines", 0).stdout.splitlines()
    flow = json.loads((program.folder / "out/result.json").read_text())["axes"]["z"]
    best, low, high = map(float, re.search(r"= (\S+) mD, from (\S+) to (\S+) mD", lines[0]).groups())
    exact_low, exact_high = flow["interval"]["low_mD"], flow["interval"]["high_mD"]
    assert exact_low / 2 < low <= exact_low and exact_high <= high < 1.1 * exact_high
    assert abs(best - flow["permeability_mD"]) <= (exact_high - exact_low) / 4
    assert len(f"{best:.10e}".split("e")[0].rstrip("0")) <= 5 and lines[1] == flow["interval"]["advice"]


def test_a_batch_table_has_the_interval(permea):
    _, *options = permea.save(blobs())
    (permea.folder / "list.csv").write_text("sample.tif\n")
    interval = permea.json("permeability", "sample.tif", *options)["axes"]["z"]["interval"]
    assert " mD, from " in permea.run("batch", "list.csv", *options, "--out", "out").stdout
    (row,) = read_rows(permea.folder / "out/batch.csv")
    for end in ("low_m2", "high_m2", "low_mD", "high_mD"):
        assert float(row[end]) == near(interval[end])


def test_the_formation_factor_of_spheres_17_voxels_across(solver):
    pack = "generate:random-spheres", *"--size 34 --porosity 0.42 --diameter 17um".split()
    run, fine = (
        solve_input(solver, *pack, **PERIODIC, diffusion=True, tolerance=0.01, refine=by) for by in (1, 3)
    )
    assert run.formation_factor == near(fine.diffusion["grid_formation_factor"], 0.04)
    assert run.formation_factor < run.diffusion["grid_formation_factor"]


def test_the_default_drive_keeps_the_flow_creeping(permea):
    foam = "permeability generate:foam --size 20 --voxel-size 0.5mm --ppi 5 --porosity 0.85".split()
    default, given_drop = permea.json(*foam), permea.json(*foam, "--pressure-drop", "1Pa")
    assert 0.01 < default["axes"]["z"]["reynolds"] <= 0.1 and "inertia_matters" not in codes(default)
    assert "inertia_matters" in codes(given_drop)
    assert solve_by_default(permea, duct(), axis="z").pressure_drop_pa == 1
