"""Permeability against formulas and published tables."""

import numpy as np
import pytest
from flow_runs import as_input, solve, solve_input


def slit(gap, period):
    return np.broadcast_to(np.arange(period)[:, None] < gap, (3, period, 5))


def duct_k(width, height):
    """Boussinesq's series for a rectangular duct."""
    n = np.arange(1, 400, 2)
    series = (np.tanh(n * np.pi * width / (2 * height)) / n**5).sum()
    return height**2 / 12 * (1 - 192 * height / (np.pi**5 * width) * series)


@pytest.mark.parametrize("gap", [1, 2, 5, 20, 63])
def test_slit_nodes_lie_on_the_parabola(solver, gap):
    """The walls lie exactly half-way, so k parts from h^2 / 12 only by the mid-point rule, which adds 1/24,
    and by the links along the two walls, which add 1 / (72 h). Nothing else is allowed but the tolerance."""
    run = solve(solver, slit(gap, gap + 1), sides="periodic", tolerance=1e-7)
    assert run.k == pytest.approx(((gap**2 + 0.5) / 12 + 1 / (72 * gap)) * gap / (gap + 1), rel=1e-7)


def test_k_counts_the_solid_in_the_cross_section(solver):
    """Plane Poiseuille flow gives 5.21 um2 here, not 33.3. The 0.5 % covers the mid-point rule's 0.125 % and
    the default tolerance."""
    assert solve(solver, slit(20, 128), sides="periodic").k == pytest.approx(20**3 / 12 / 128, rel=5e-3)


def test_k_goes_with_the_square_of_the_voxel_and_not_with_the_fluid(solver):
    """These only rescale one solve, so they hold to rounding."""

    def along_z(*options):
        source = as_input(solver, slit(8, 12))
        return solver.json("permeability", *source, "--sides", "periodic", *options)["axes"]["z"]

    water, air = along_z("--voxel-size", "1um"), along_z("--voxel-size", "3um", "--fluid", "air")
    assert air["permeability_m2"] / water["permeability_m2"] == pytest.approx(9, rel=1e-9)
    assert water["permeability_mD"] == pytest.approx(water["permeability_m2"] / 9.869233e-16, rel=1e-9)


@pytest.mark.parametrize("aspect", [1, 3])
def test_duct_approaches_its_series_at_second_order(solver, aspect):
    """The allowance of 1 / h^2 is the mid-point rule's error in a slit, once for each pair of walls."""
    errors = []
    for height in (8, 16, 32):
        run = solve(solver, np.ones((height, aspect * height, 3), bool), tolerance=1e-6)
        errors.append(run.k / duct_k(aspect * height, height) - 1)
        assert 0 < errors[-1] < 1 / height**2
    assert np.log2(errors[1] / errors[2]) == pytest.approx(2, abs=0.1)


def sphere_radius(cell, solid_fraction):
    return cell * (3 * solid_fraction / (4 * np.pi)) ** (1 / 3)


def cubic_array_k(program, cell, solid_fraction):
    """One eighth of the cell is enough, since its faces are planes of symmetry."""
    distance_squared = ((np.indices((cell // 2,) * 3) + 0.5) ** 2).sum(axis=0)
    return solve(program, distance_squared > sphere_radius(cell, solid_fraction) ** 2, sides="mirror").k


@pytest.mark.parametrize("solid_fraction", [0.027, 0.125, 0.216, 0.343, 0.45])
def test_simple_cubic_spheres(solver, reference, solid_fraction):
    """Zick and Homsy (1982), Table 2, with 96 voxels along the cell. The 2 % allows for staircase walls,
    whose error falls with the voxel size and reaches 2 % at about 64."""
    (row,) = (row for row in reference("spheres_sc_zick_homsy.csv") if float(row["phi"]) == solid_fraction)
    expected = 2 * sphere_radius(96, solid_fraction) ** 2 / (9 * solid_fraction * float(row["K"]))
    assert cubic_array_k(solver, 96, solid_fraction) == pytest.approx(expected, rel=0.02)


def test_the_generated_periodic_cell_equals_its_octant(solver):
    """The voxels are the same, so the two differ by their default tolerances at most."""
    cell = {"size": 32, "cell_size": "32um", "diameter": f"{2 * sphere_radius(32, 0.216)}um"}
    run = solve_input(
        solver, "generate:cubic-spheres", **cell, walls="voxel", sides="periodic", ends="periodic"
    )
    assert run.k == pytest.approx(cubic_array_k(solver, 32, 0.216), rel=2e-3)
