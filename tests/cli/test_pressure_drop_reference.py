"""`pressure-drop` against published flows with inertia, on small grids."""

import numpy as np
from drop_runs import DENSITY, PERIODIC, VISCOSITY, VOXEL, disc, point, sweep
from samples import near

FLAT = {"depth": "infinite", "axis": "x"}


def test_a_square_array_of_cylinders_follows_koch_and_ladd(solver, reference):
    """Drag over its creeping value at a solid fraction of 0.4. The table is digitised from a figure, to about
    3 %, and the grid is allowed 2 % more."""
    rows = [row for row in reference("cylinders_square_inertial.csv") if row["series"] == "koch_ladd"]
    rows = [row for row in rows if 0 < float(row["Re"]) < 134]
    diameter = 48 * np.sqrt(4 * 0.4 / np.pi)
    speeds = [float(row["Re"]) * VISCOSITY / (DENSITY * diameter * VOXEL) for row in rows]
    cell = disc((48, 48), (24, 24), diameter)
    result = sweep(solver, cell, **PERIODIC, axis="x", velocity=",".join(map(str, speeds)) + "m/s")
    k = result.creeping["permeability_m2"]
    ratios = [p.gradient_pa_m * k / (VISCOSITY * p.velocity_m_s) for p in result.points]
    assert len(ratios) == 5
    assert ratios == near([float(row["ratio"]) for row in rows], 0.05)


def cylinder_in_a_channel(program, across, velocity):
    """Schaefer and Turek's 2D case with `across` voxels over the cylinder, and probes before and behind it.
    The channel is cut to half its length, and ends in a buffer. Returns the point, the drag coefficient and
    the difference between the probes."""
    h = 0.1 / across
    pore = disc((round(0.41 / h), round(0.7 / h)), (2 * across, 2 * across), across)
    case = {"voxel_size": f"{h}m", "density": "1kg/m3", "viscosity": "1e-3Pa.s", "inlet": "parabolic"}
    probes = f"0.15,0.2,{h / 2},0.25,0.2,{h / 2}m"
    found = point(
        program, pore, **FLAT, **case, run_in=0, run_out="0.4m", velocity=f"{velocity}m/s", probe=probes
    )
    return found, 2 * found.force_n[0] / (velocity**2 * 0.1 * h), found.probes_pa[0] - found.probes_pa[1]


def schaefer_turek(reference, case):
    rows = reference("schaefer_turek.csv")
    return {row["quantity"]: float(row["best"]) for row in rows if row["case"] == case and row["best"]}


def test_a_cylinder_at_re_20_is_steady_with_the_published_drag(solver, reference):
    """Case 2D-1. The staircase widens the cylinder by a fraction of a voxel, of which it has 10: hence 5
    %."""
    found, drag, difference = cylinder_in_a_channel(solver, 10, 0.2)
    best = schaefer_turek(reference, "2D-1")
    assert found.steady
    assert drag == near(best["drag"], 0.05)
    assert difference == near(best["dp"], 0.05)


def test_a_cylinder_at_re_100_sheds_and_is_averaged(solver, reference):
    """Case 2D-2, whose mean drag lies midway between its extremes. The boundary layer is one voxel thick, so
    the drag is only a rough check: within two voxels of diameter."""
    found, drag, difference = cylinder_in_a_channel(solver, 10, 1)
    best = schaefer_turek(reference, "2D-2")
    assert not found.steady
    assert 0 < found.relative_error <= 0.02
    period = 0.1 / best["strouhal"] / found.time_step_s
    assert 2 * period < found.averaged_steps < found.steps
    assert found.outflow_m3_s == near(found.inflow_m3_s, 1e-3)
    assert drag == near((best["drag_max"] + best["drag_min"]) / 2, 0.2)
    assert difference == near(best["dp"], 0.2)
