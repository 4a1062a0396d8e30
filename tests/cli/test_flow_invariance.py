"""What must not move k: the lattice viscosity, the back end, the threads and the precision."""

import hard_samples
import numpy as np
import pytest
from flow_runs import as_input, solve, solve_input

EXACT = {"precision": "double", "tolerance": 1e-7}
SPHERE_PACK = {"size": 32, "diameter": "10um", "porosity": 0.45, "sides": "periodic", "ends": "periodic"}


def test_k_does_not_depend_on_the_lattice_viscosity(solver):
    """At a fixed Lambda the steady equations hold no viscosity (d'Humieres and Ginzburg 2009), so only the
    iteration errors remain. The values are those of relaxation times 0.6, 1 and 2."""
    viscosities = [1 / 30, 1 / 6, 1 / 2]
    runs = [
        solve_input(solver, "generate:random-spheres", lattice_viscosity=viscosity, **SPHERE_PACK, **EXACT)
        for viscosity in viscosities
    ]
    assert [run.lattice_viscosity for run in runs] == pytest.approx(viscosities)
    assert [run.k for run in runs[1:]] == pytest.approx([runs[0].k] * 2, rel=2e-7)


@pytest.mark.parametrize("kind", ["rock", "vug", "open_foam"])
def test_cpu_and_gpu_agree(permea, gpu, kind):
    """Each is allowed its tolerance."""
    pore = hard_samples.make(kind, 0)
    on_cpu, on_gpu = solve(permea, pore, backend="cpu", **EXACT), solve(gpu, pore, **EXACT)
    assert on_gpu.fluid_nodes == on_cpu.fluid_nodes
    assert on_gpu.k == pytest.approx(on_cpu.k, rel=2e-7)


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("ends", ["pressure", "periodic"])
def test_reruns_and_thread_counts_give_the_same_digits(solver, precision, ends):
    sample = {"size": 56, "porosity": 0.4, "correlation_length": "3um", "ends": ends, "precision": precision}
    runs = [solve_input(solver, "generate:rock", threads=threads, **sample) for threads in (2, 2, 1, 3)]
    assert runs[0].stop_reason == "converged"
    assert len({(run.permeability_m2, run.iteration_error, run.steps) for run in runs}) == 1


def test_a_tolerance_below_the_floor_of_single_precision_switches_to_double(solver):
    pore = hard_samples.make("rock", 0)
    assert solve(solver, pore, tolerance=1e-4).precision == "single"
    switched, chosen = solve(solver, pore, tolerance=1e-7), solve(solver, pore, **EXACT)
    assert (switched.precision, switched.k) == ("double", chosen.k)


def test_a_sample_that_single_precision_cannot_hold_switches_on_the_way(solver):
    """The flow through the hole is tiny beside the pressures in the rooms. The switch keeps the flow reached,
    so it costs far less than the second start that would double the steps up to it."""
    pore = np.ones((20, 20, 41), bool)
    pore[:, :, 18:23] = False
    pore[7, 11] = True
    switched, chosen = (solve(solver, pore, tolerance=2e-5, precision=p) for p in ("single", "double"))
    assert switched.precision == "double"
    assert switched.k == pytest.approx(solve(solver, pore, **EXACT).k, rel=2e-5)
    assert switched.steps < 1.25 * chosen.steps


@pytest.mark.parametrize("ends", ["pressure", "periodic"])
@pytest.mark.parametrize("sides", ["periodic", "mirror"])
def test_a_sample_with_no_wall_is_refused(solver, sides, ends):
    """One solid voxel is enough to make k finite."""
    pore = np.ones((4, 5, 6), bool)
    line = "permeability", *as_input(solver, pore), "--voxel-size", "1um", "--sides", sides, "--ends", ends
    assert "no solid" in solver.refusal(*line)
    pore[1, 2, 3] = False
    assert solve(solver, pore, sides=sides, ends=ends).stop_reason == "converged"
