"""Real scans against reference/voxel_permeability.csv.

Its values come from a separate solver with two relaxation times, converged to 2e-5 in double precision. The
counts must agree exactly. The two schemes differ most in throats one voxel wide, for which k is allowed 3 %.
"""

import zipfile

import numpy as np
import pytest
from flow_runs import solve, solve_input

BEREA, FOAM = "rock/imperial/berea.zip", "foam/uintah_ct_foam/foam_ct.tif"
CROP = "100:260,100:260,100:260"
STEP_BUDGETS = {BEREA: 400, FOAM: 700}
FULL_SIZE = [
    *((BEREA, axis) for axis in "xyz"),
    *(("rock/imperial/ketton.zip", axis) for axis in "xyz"),
    ("rock/bentheimer/bentheimer_240.tif", "x"),
    ("tiff/taufactor/electrode.tiff", "z"),
    ("grey/bone_slices/slices", "z"),
    (FOAM, "x"),
]


@pytest.fixture(scope="module")
def rows(reference):
    return {(row["file"], row["axis"], row["crop"]): row for row in reference("voxel_permeability.csv")}


def solve_row(program, shared, row, **options):
    path = shared / "data" / row["file"]
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            (name,) = (name for name in archive.namelist() if name.endswith((".tif", ".tiff")))
            path = archive.extract(name, program.folder)
    options |= {"threshold": row["pore"][2:]} if row["pore"].startswith("<=") else {"pore": row["pore"]}
    options |= {"crop": row["crop"]} if row["crop"] else {}
    return solve_input(program, path, axis=row["axis"], walls="voxel", sides="sealed", **options)


def check(run, row):
    assert (run.stop_reason, run.precision) == ("converged", "single")
    assert run.porosity == pytest.approx(float(row["porosity"]), abs=5e-7)  # the table has six decimals
    assert run.k == pytest.approx(float(row["k_voxel2"]), rel=0.03)
    if row["fluid_nodes"]:
        assert run.fluid_nodes == int(row["fluid_nodes"])


def test_every_row_has_a_test(rows):
    assert set(rows) == {("duct", "x", ""), (BEREA, "x", CROP), *((*case, "") for case in FULL_SIZE)}


def test_duct(solver, rows):
    check(solve(solver, np.ones((16, 16, 16), bool)), rows["duct", "x", ""])


def test_berea_crop(solver, shared, rows):
    row = rows[BEREA, "x", CROP]
    run = solve_row(solver, shared, row)
    check(run, row)
    assert run.steps <= STEP_BUDGETS[BEREA]


@pytest.mark.parametrize("file, axis", FULL_SIZE)
def test_full_size_scan(gpu, shared, rows, file, axis):
    row = rows[file, axis, ""]
    run = solve_row(gpu, shared, row)
    check(run, row)
    if file in STEP_BUDGETS:
        assert run.steps <= STEP_BUDGETS[file]


def test_berea_crop_refined(gpu, shared, rows):
    """The same solver gives 0.04314 squares of the original voxel."""
    row = rows[BEREA, "x", CROP]
    run = solve_row(gpu, shared, row, refine=2)
    assert run.fluid_nodes == 8 * int(row["fluid_nodes"])
    assert run.k == pytest.approx(0.04314, rel=0.03)
