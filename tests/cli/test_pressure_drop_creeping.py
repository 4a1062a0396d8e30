"""`pressure-drop` at vanishing velocity, where formulas and `permeability` give the answer."""

import numpy as np
import pytest
from drop_runs import PERIODIC, VOXEL, foam, permeability, point, sweep, voxels
from flow_runs import solve
from samples import blobs, duct_permeability, near

SLOW = {"reynolds": 0.01}


def test_a_long_square_duct_follows_boussinesq(solver):
    """Summing over 16 nodes in place of integrating costs 0.4 % of the 1 % allowed. The run-in has taken up
    the uniform inlet, so the drop is the gradient times the length."""
    found = point(solver, np.ones((48, 16, 16), bool), **SLOW)
    assert permeability(found) == near(duct_permeability(16, 16), 0.01)
    assert found.pressure_drop_pa == near(found.gradient_pa_m * 48 * VOXEL, 0.01)


def test_a_round_duct_follows_poiseuille(solver):
    """k = R^2 / 8 for the disc of the same area. The staircase costs about 0.4 / diameter, so 1 % takes over
    48 voxels. A developed inlet and a short run-in stand for the length of duct before this piece."""
    bare = {"duct": "round", "inlet": "developed", "run_in": voxels(24), "run_out": 0}
    result = sweep(solver, np.ones((8, 56, 56), bool), **SLOW, **bare)
    assert result.area_m2 == near(np.pi * (28 * VOXEL) ** 2, 0.005)
    assert permeability(result.points[0]) == near(result.area_m2 / VOXEL**2 / (8 * np.pi), 0.01)


def test_a_periodic_foam_has_the_permeability_of_creeping_flow(solver):
    """A cell driven by a force is the same problem. The two schemes part by less than their grid error, which
    the finer grid shows. The row of cells behind an inlet also has what is left of its entrance."""
    k = solve(solver, foam(), axis="z", sides="periodic", ends="periodic").k
    cell = sweep(solver, foam(), **SLOW, **PERIODIC)
    finer = solve(solver, foam(), axis="z", sides="periodic", ends="periodic", refine=2).k
    assert abs(permeability(cell.points[0]) - k) < abs(finer - k) / 4
    assert cell.creeping["permeability_m2"] == near(k * VOXEL**2, 2e-3)
    assert permeability(point(solver, foam(5), **SLOW, duct="periodic")) == near(
        permeability(cell.points[0]), 0.01
    )


def test_the_creeping_figure_is_that_of_the_sample_without_buffers(solver):
    """Each solve is within 0.1 % of the same answer."""
    result = sweep(solver, blobs(), **SLOW)
    assert result.creeping["permeability_m2"] == near(solve(solver, blobs(), axis="z").k * VOXEL**2, 2e-3)


def test_buffers_count_in_neither_porosity_nor_length(permea):
    pore = foam(2)
    results = [sweep(permea, pore, **SLOW, run_in=voxels(n), run_out=voxels(2 * n)) for n in (0, 8, 32)]
    for result, n in zip(results, (0, 8, 32), strict=True):
        assert (result.run_in_m, result.run_out_m) == near((n * VOXEL, 2 * n * VOXEL))
        assert (result.porosity, result.length_m) == near((pore.mean(), 24 * VOXEL))
        assert result.hydraulic_diameter_m == results[0].hydraulic_diameter_m
        assert result.fluid_nodes == pore.sum() + 3 * n * 12 * 12


@pytest.mark.parametrize("inlet", ["developed", "parabolic"])
def test_a_shaped_inlet_has_little_entrance_loss(solver, inlet):
    """Plane Poiseuille flow, k = H^2 / 12; the sum over nodes adds 1 / (2 H^2). A uniform inlet loses about
    0.6 widths of duct. A shaped one errs by about a voxel, since it feeds in no shear stress."""
    slit = {"depth": "infinite", "run_in": 0, "run_out": 0, **SLOW}
    shaped, uniform = (point(solver, np.ones((1, 20, 40), bool), **slit, inlet=i) for i in (inlet, "uniform"))
    assert permeability(shaped) == near(20**2 / 12, 0.01)
    losses = [found.pressure_drop_pa / (shaped.gradient_pa_m * VOXEL) - 40 for found in (shaped, uniform)]
    assert abs(losses[0]) < 1.5 and losses[1] > 10
