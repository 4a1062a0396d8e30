"""Creeping flow between interpolated walls, on the grid and with no correction."""

import meshes
import numpy as np
import pytest
from flow_runs import ENDS, SIDES, solve_input
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import near

PERIODIC = {"sides": "periodic", "ends": "periodic"}
PACK = ("generate:random-spheres", "--size", "14,12,16", "--diameter", "6um", "--porosity", 0.5)
ROCK = ("generate:rock", "--size", 12, "--correlation-length", "1um", "--porosity", 0.35)
FOAM = ("generate:foam", "--size", 14, "--cell-size", "12um", "--porosity", 0.8)
FRACTIONS = (0.064, 0.125, 0.216, 0.343, 0.45)


def examples(count):
    health = [HealthCheck.function_scoped_fixture]
    return settings(
        derandomize=True, database=None, deadline=None, max_examples=count, suppress_health_check=health
    )


def solve(program, *source, **options):
    return solve_input(program, *source, grid_error="off", **options)


@pytest.fixture(scope="module")
def sphere_error(reference):
    """Of k in a simple cubic array, against Zick and Homsy (1982). A cell of an even side has mirror planes
    between its voxels, so an eighth of it is enough."""
    table = {float(row["phi"]): float(row["k_over_L2"]) for row in reference("spheres_sc_zick_homsy.csv")}

    def error(program, fraction, side, stl=False):
        source = ("generate:cubic-spheres", "--size", side, "--porosity", 1 - fraction)
        if stl:
            sphere = meshes.ball(side / 2, side * np.cbrt(3 * fraction / (4 * np.pi)))
            cell = meshes.box([0] * 3, [side] * 3), meshes.cavity(sphere)
            source = (*meshes.save_stl(program, *cell), "--inside", "fluid")
        faces = PERIODIC if side % 2 else {"sides": "mirror", "crop": ",".join([f"0:{side // 2}"] * 3)}
        return solve(program, *source, tolerance=2e-4, **faces).k / (table[fraction] * side**2) - 1

    return error


@pytest.mark.parametrize("stl", [False, True], ids=["generated", "stl"])
@pytest.mark.parametrize("fraction", FRACTIONS)
def test_spheres_24_voxels_across(solver, sphere_error, fraction, stl):
    side = round(24 * np.cbrt(np.pi / (6 * fraction)))
    assert abs(sphere_error(solver, fraction, side, stl)) < 0.01


def test_error_falls_at_second_order(solver, sphere_error):
    """One error may be small by the chance of where the voxels fall, hence the mean square over several."""

    def spread(scale):
        cases = [(fraction, side * scale) for fraction in (0.125, 0.216, 0.343) for side in (14, 16, 18)]
        return np.sqrt(np.mean([sphere_error(solver, *case) ** 2 for case in cases]))

    assert np.log2(spread(1) / spread(2)) > 1.8


@examples(12)
@given(st.integers(3, 12), st.integers(1, 255), st.integers(1, 255), st.integers(0, 2))
def test_slit_with_walls_anywhere(solver, rows, below, above, across):
    """The momentum j is an exact parabola. At a node beside a wall, 5 + j' = j / d, where j' is the step to
    the next node. 1 / d is at most 40, and is stored to 1/128. So the walls lie where they are put, to second
    order."""
    distances = np.array([below, above]) / 256
    gaps = (0, 1.5 - distances[0]), (rows + 0.5 + distances[1], rows + 2)
    plates = [meshes.box(np.roll([low, 0, 0], across), np.roll([high, 2, 2], across)) for low, high in gaps]
    run = solve(solver, *meshes.save_stl(solver, *plates), axis="yzx"[across], tolerance=1e-7, **PERIODIC)
    nearness = np.round(128 * np.minimum(1 / distances, 40)) / 128
    system = np.diag(np.ones(rows - 1), 1) + np.diag(np.ones(rows - 1), -1) - 2 * np.eye(rows)
    system[[0, -1], [0, -1]] = -1 - nearness
    j = np.linalg.solve(system, -np.array([5, *[6] * (rows - 2), 5]))
    flow = j.sum() - (j[0] + j[-1]) / 6 + (rows - 1 / 3) / 4
    assert run.k == near(flow / 6 / (rows + 2), 1e-6)
    gap = rows - 1 + distances.sum()
    assert run.k == near(gap**3 / 12 / (rows + 2), 4 / gap**2 + 0.15 / gap * (distances < 1 / 40).any())


@pytest.mark.parametrize("source, faces", [(PACK, PERIODIC), (ROCK, {}), (FOAM, {"sides": "mirror"})])
def test_lattice_viscosity_does_not_move_k(solver, source, faces):
    runs = [solve(solver, *source, lattice_viscosity=nu, tolerance=1e-6, **faces) for nu in (0.03, 0.5, 4)]
    assert [run.k for run in runs[1:]] == [near(runs[0].k, 2e-6)] * 2


def test_plain_stepping_gives_the_same_k(solver):
    """If the walls leaked, a periodic cell would fill for ever, and the network would drain it."""
    runs = [solve(solver, *PACK, tolerance=1e-6, **PERIODIC, **plain) for plain in ({}, {"plain": True})]
    assert runs[0].k == near(runs[1].k, 2e-6)


def test_walls_on_voxel_faces_change_nothing(solver):
    source = meshes.save_stl(solver, meshes.box([0, 0, 0], [8, 3, 2]), meshes.box([2, 5, 4], [5, 9, 7]))
    assert solve(solver, *source).k == solve(solver, *source, walls="voxel").k


@examples(10)
@given(st.integers(0, 1000), st.sampled_from(SIDES), st.sampled_from(ENDS), st.sampled_from("xyz"))
def test_any_crop_of_overlapping_balls_converges(solver, seed, sides, ends, axis):
    """The union is the same whichever way round its bodies come, and so is k at any lattice viscosity."""
    random = np.random.default_rng(seed)
    balls = [meshes.ball(random.uniform(0, 14, 3), random.uniform(1, 4), 60) for _ in range(14)]
    balls.append(meshes.ball(np.full(3, 7.0), 2, 60))
    frame = meshes.box([-5] * 3, [-4] * 3), meshes.box([18] * 3, [19] * 3)
    crop = ",".join(f"{random.integers(5, 9)}:{random.integers(15, 20)}" for _ in range(3))
    options = {"crop": crop, "sides": sides, "ends": ends, "axis": axis, "tolerance": 1e-5}
    first = solve(solver, *meshes.save_stl(solver, *frame, *balls), **options)
    second = solve(solver, *meshes.save_stl(solver, *balls[::-1], *frame), lattice_viscosity=1.5, **options)
    assert first.k > 0 and second.k == near(first.k, 2e-5)


def test_overlapping_fluid_bodies_are_one_channel(solver):
    frame = "--inside", "fluid", "--pad", "0,2um,2um"
    whole = meshes.box([0, 0, 0], [4, 6.3, 5.2])
    parts = whole, meshes.box([1, 0.3, 0.2], [3, 5.7, 4.9])
    one, two = (solve(solver, *meshes.save_stl(solver, *bodies), *frame).k for bodies in ([whole], parts))
    assert one == near(two, 1e-6)


def test_mirror_and_periodic_faces_continue_the_walls(solver):
    cell = "generate:cubic-spheres", "--cell-size", "16um", "--packing", "bcc", "--porosity", 0.5
    whole = solve(solver, *cell, size=16, tolerance=1e-6, **PERIODIC)
    eighth = solve(solver, *cell, size=16, crop="8:16,0:8,8:16", sides="mirror", tolerance=1e-6)
    shifted = solve(solver, *cell, size=32, crop="4:20,12:28,8:24", tolerance=1e-6, **PERIODIC)
    assert [eighth.k, shifted.k] == [near(whole.k, 1e-5)] * 2


@pytest.mark.parametrize("stl", [False, True], ids=["generated", "stl"])
def test_refining_voxelizes_afresh(solver, stl):
    def run(scale, *options):
        source = ("generate:kelvin", "--size", 8 * scale, "--cell-size", "8um", "--porosity", 0.7)
        if stl:
            source = (*meshes.save_stl(solver, meshes.ball(np.zeros(3), 3, 200)), "--pad", "1um")
        grid = "--voxel-size", f"{1 / scale}um", "--crop", f"{scale}:{7 * scale},:,0:{6 * scale}"
        return solver.json("permeability", *source, *grid, "--grid-error", "off", *options)

    refined, fine = run(1, "--refine", 2), run(2)
    assert (refined["walls"], refined["shape"], refined["porosity"]) == (
        "interpolated",
        fine["shape"],
        fine["porosity"],
    )
    k = fine["axes"]["z"]["permeability_m2"]
    assert refined["axes"]["z"]["permeability_m2"] == near(k, 1e-5)
    extrapolation = run(1, "--extrapolate")["axes"]["z"]["extrapolation"]
    assert (extrapolation["order"], extrapolation["refined_permeability_m2"]) == (2, near(k, 2e-3))
    assert "true surface" in extrapolation["limit_of"]


@pytest.mark.parametrize(
    "name, options",
    [
        ("foam/uintah_ct_foam/foam_ct.stl", ()),
        ("stl/trimesh/teapot.stl", ("--sides", "mirror")),
        ("stl/trimesh/featuretype.STL", ("--sides", "periodic", "--ends", "periodic")),
        ("stl/trimesh/torus.STL", ("--inside", "fluid", "--axis", "x")),
    ],
)
def test_real_meshes_take_about_the_steps_of_voxel_walls(solver, shared, name, options):
    line = "permeability", shared / "data" / name, "--stl-unit", "mm", "--resolution", 28, *options
    runs = [solver.json(*line, "--walls", walls)["axes"].popitem()[1] for walls in ("voxel", "interpolated")]
    assert runs[1]["permeability_m2"] > 0 and runs[1]["retreats"] == 0
    assert runs[1]["steps"] <= 1.5 * runs[0]["steps"]


@pytest.mark.parametrize("options", [{"axis": "z", **PERIODIC}, {"axis": "x", "sides": "mirror"}])
def test_ranks_give_the_same_k(solver, options):
    alone, shared = (
        solve(program, *PACK, tolerance=1e-5, **options) for program in (solver, solver.on_ranks(3))
    )
    assert shared.k == near(alone.k, 2e-5)


def test_ranks_with_no_block_stay_idle(permea):
    spheres = "generate:random-spheres --size 12,12,7 --voxel-size 1um --diameter 5um --porosity 0.6".split()
    line = "permeability", *spheres, "--walls", "interpolated", "--tolerance", 1e-8, "--backend", "cpu"
    alone, shared = permea.json(*line), permea.on_ranks(4).json(*line)
    assert "each rank needs four pages along z, so only 2 of the 4 take part" in shared["notices"]
    assert shared["axes"]["z"]["permeability_m2"] == near(alone["axes"]["z"]["permeability_m2"], 1e-7)
    assert "use 2 at most" in permea.on_ranks(3).refusal(*line, "--size", 16, "--size-study", "nested")
