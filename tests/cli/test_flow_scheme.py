"""The program against a direct solve of the same equations, and against the symmetries of the problem."""

import functools
import itertools

import numpy as np
import pytest
import steady_oracle
from flow_runs import ENDS, SIDES, solve
from hard_samples import at_porosity, smooth_noise
from samples import spanning

# Both sides of each comparison solve the same equations, so they differ by the iteration errors alone. A
# single wrong link moves k by more than 1e-5 in samples this small.
TOLERANCE = 1e-8
BOUNDARIES = list(itertools.product(SIDES, ENDS))


def same(k, runs=2):
    return pytest.approx(k, rel=runs * TOLERANCE)


def exact_k(program, pore, **options):
    run = solve(program, pore, tolerance=TOLERANCE, **options)
    assert run.stop_reason == "converged"
    return run.k


def speckled(shape):
    return np.random.default_rng(shape).random(shape) < (0.9 if max(shape) > 64 else 0.72)


@functools.cache
def oracle_k(shape, axis, sides, ends):
    return steady_oracle.permeability(speckled(shape), axis, sides, ends)


@pytest.fixture
def rock():
    return at_porosity(smooth_noise(np.random.default_rng(3), (9, 11, 14), 1), 0.55)


def test_the_oracle_gives_the_parabola():
    """A slit's nodes lie on the parabola, whose mid-point mean is (h^2 + 1/2) / 12. Each wall adds 1/144."""
    pore = np.arange(6).reshape(1, 6, 1) < 5
    expected = (25.5 / 12 * 5 + 2 / 144) / 6
    assert steady_oracle.permeability(pore, "x", "periodic") == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("sides, ends", BOUNDARIES)
@pytest.mark.parametrize(
    "shape", [(3, 5, 6), (1, 5, 7), (5, 1, 3), (7, 2, 1), (2, 2, 2), (1, 3, 67)], ids=str
)
def test_against_a_direct_solve(solver, shape, sides, ends):
    """The shapes leave blocks and words of the node list partly filled, and let a node neighbour itself."""
    for axis in "xyz":
        run = solve(solver, speckled(shape), axis=axis, sides=sides, ends=ends, tolerance=TOLERANCE)
        expected = oracle_k(shape, axis, sides, ends)
        flows = expected > 1e-9  # where nothing flows, the direct solve leaves rounding error
        assert run.stop_reason == ("converged" if flows else "no_flow_path")
        assert run.k == (same(expected, runs=1) if flows else 0)


@pytest.mark.parametrize("axis", "xyz")
def test_neighbours_that_lie_far_apart_in_memory(solver, axis):
    """Beside the few nodes of one page lie the many of the next, which are too many for an offset of a
    byte."""
    pore = np.random.default_rng(1).random((4, 26, 24)) < np.reshape([0.02, 0.95, 0.1, 0.5], (4, 1, 1))
    pore[:, 3, 4] = True
    expected = steady_oracle.permeability(pore, axis, "periodic", "periodic")
    assert exact_k(solver, pore, axis=axis, sides="periodic", ends="periodic") == same(expected, runs=1)
    single = solve(solver, pore, axis=axis, sides="periodic", ends="periodic", tolerance=2e-5)
    assert (single.precision, single.k) == ("single", pytest.approx(expected, rel=2e-5))


@pytest.mark.parametrize("ranks", [2, 4])
@pytest.mark.parametrize("axis, sides, ends", [("z", "mirror", "pressure"), ("x", "periodic", "pressure")])
def test_ranks_against_a_direct_solve(solver, ranks, axis, sides, ends):
    k = exact_k(solver.on_ranks(ranks), speckled((6, 4, 9)), axis=axis, sides=sides, ends=ends)
    assert k == same(oracle_k((6, 4, 9), axis, sides, ends), runs=1)


@pytest.mark.parametrize("tolerance", [1e-2, 1e-3, 1e-4])
def test_the_tolerance_holds_against_a_direct_solve(solver, rock, tolerance):
    expected = steady_oracle.permeability(rock, "x", "periodic")
    assert solve(solver, rock, sides="periodic", tolerance=tolerance).k == pytest.approx(
        expected, rel=tolerance
    )


@pytest.mark.parametrize("sides, ends", BOUNDARIES)
def test_axes_may_be_permuted_and_reversed(solver, rock, sides, ends):
    k = exact_k(solver, rock, sides=sides, ends=ends)
    for order in list(itertools.permutations(range(3)))[1:]:
        axis = "zyx"[order.index(2)]
        assert exact_k(solver, rock.transpose(order), axis=axis, sides=sides, ends=ends) == same(k)
    for dim in range(3):
        assert exact_k(solver, np.flip(rock, dim), sides=sides, ends=ends) == same(k)


def test_a_periodic_sample_may_be_shifted_and_tiled(solver, rock):
    periodic = {"sides": "periodic", "ends": "periodic"}
    k = exact_k(solver, rock, **periodic)
    assert exact_k(solver, np.roll(rock, (2, 5, 7), (0, 1, 2)), **periodic) == same(k)
    assert exact_k(solver, np.tile(rock, (1, 2, 5)), **periodic) == same(k)


@pytest.mark.parametrize("sides", SIDES)
@pytest.mark.parametrize("axis", "xyz")
def test_pressure_ends_equal_the_mirrored_periodic_sample(solver, rock, axis, sides):
    dim = "zyx".index(axis)
    mirrored = np.concatenate([rock, np.flip(rock, dim)], dim)
    k = exact_k(solver, mirrored, axis=axis, sides=sides, ends="periodic")
    assert exact_k(solver, rock, axis=axis, sides=sides) == same(k)


def test_sealed_sides_equal_a_frame_of_solid(solver, rock):
    framed = np.pad(rock, ((1, 2), (3, 1), (0, 0)))
    assert exact_k(solver, framed, sides="periodic") * framed.size == same(exact_k(solver, rock) * rock.size)


def test_pores_that_carry_no_flow_are_left_out(solver):
    pore = at_porosity(np.random.default_rng(8).random((12, 13, 14)), 0.36)
    carrying = spanning(pore, "x")
    run = solve(solver, pore, tolerance=TOLERANCE)
    assert run.fluid_nodes == carrying.sum() < pore.sum()
    assert run.k == same(exact_k(solver, carrying))


def test_tubes_that_share_only_an_edge_do_not_feel_each_other(solver):
    touching, apart = np.zeros((2, 5, 5, 6), bool)
    touching[:2, :2] = touching[2:4, 2:4] = apart[:2, :2] = apart[3:, 3:] = True
    touching[0, 0, 1] = apart[0, 0, 1] = False  # gives the tubes different pressures
    assert exact_k(solver, touching) == same(exact_k(solver, apart))


def test_an_edge_is_no_path(solver):
    pore = np.zeros((2, 2, 6), bool)
    pore[0, 0, :3] = pore[0, 1, 3:] = True
    run = solve(solver, pore)
    assert (run.stop_reason, run.k, run.steps) == ("no_flow_path", 0, 0)
    pore[0, 1, 2] = True
    assert exact_k(solver, pore) == same(steady_oracle.permeability(pore, "x"), runs=1)
