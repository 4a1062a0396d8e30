"""A converged answer lies within the tolerance asked for, however the solver gets there.

The true value is the program's own in double precision at a tolerance of 1e-8. It is tied in turn to plain
time stepping here, and to a direct solve in test_flow_scheme.py.
"""

import hard_samples
import numpy as np
import pytest
from conftest import in_validation
from flow_runs import solve

TRUE_TOLERANCE = 1e-8
BOUNDARIES = [
    {"sides": "sealed", "ends": "pressure"},
    {"sides": "periodic", "ends": "pressure"},
    {"sides": "mirror", "ends": "periodic"},
]


def true_k(program, pore, **options):
    return solve(program, pore, tolerance=TRUE_TOLERANCE, **options).k


def within(k, tolerance):
    return pytest.approx(k, rel=tolerance)


@pytest.mark.parametrize("seed", [0, in_validation(1), 2, *map(in_validation, range(3, len(BOUNDARIES)))])
@pytest.mark.parametrize("kind", hard_samples.MAKERS)
def test_the_true_error_is_within_the_tolerance(solver, kind, seed):
    pore, boundaries = hard_samples.make(kind, seed), BOUNDARIES[seed]
    if boundaries["ends"] == "periodic" and pore.shape[2] > 1:
        pore[:, :, 0] = True  # so that the path leads round the cell
    k = true_k(solver, pore, **boundaries)
    assert k > 0
    for tolerance in (1e-2, 1e-3, 1e-4, 2e-5):
        run = solve(solver, pore, tolerance=tolerance, **boundaries)
        assert run.stop_reason == "converged"
        assert run.iteration_error <= tolerance
        assert run.k == within(k, tolerance)


@pytest.mark.parametrize(
    "kind, seed",
    [
        in_validation("barely_spanning", 4),
        ("speckle", 0),
        ("small_vug", 0),
        in_validation("chambers", 4),
        ("comb", 0),
        in_validation("fracture", 4),
        ("winding_tube", 0),
        ("separate_clusters", 2),
        ("one_voxel_long", 0),
    ],
)
def test_acceleration_leaves_the_answer_of_plain_stepping(solver, kind, seed):
    """Each of the two runs is allowed its tolerance."""
    pore = hard_samples.make(kind, seed)
    plain = solve(solver, pore, plain=True, tolerance=1e-6, max_steps=10**6)
    accelerated = solve(solver, pore, tolerance=1e-6)
    assert accelerated.k == within(plain.k, 2e-6)
    assert accelerated.steps < plain.steps


@pytest.mark.parametrize("kind", ["barely_spanning", "comb", "speckle", "winding_tube", "one_voxel_long"])
def test_plain_stepping_does_not_stop_early(solver, kind):
    """Its k creeps, so a rule on the change per step would."""
    pore = hard_samples.make(kind, 0)
    k = true_k(solver, pore)
    for tolerance in (0.3, 1e-2, 1e-3):
        assert solve(solver, pore, plain=True, tolerance=tolerance).k == within(k, tolerance)


@pytest.mark.parametrize("tolerance", [0.5, 0.3, 0.1])
def test_a_loose_tolerance_holds_while_the_flow_is_still_gathering_speed(solver, tolerance):
    """Momentum takes about 10,000 steps to cross this slit, whose k is known exactly."""
    pore = np.arange(101).reshape(1, 101, 1) < 100
    run = solve(solver, pore, sides="periodic", plain=True, lattice_viscosity=0.1, tolerance=tolerance)
    assert run.k == within(((100**2 + 0.5) / 12 + 1 / 7200) * 100 / 101, tolerance)


@pytest.mark.parametrize("viscosity", [0.01, 2.5, 20])
@pytest.mark.parametrize("kind", ["comb", "speckle"])
def test_a_badly_chosen_viscosity_still_converges(solver, kind, viscosity):
    pore = hard_samples.make(kind, 0)
    assert solve(solver, pore, lattice_viscosity=viscosity).k == within(true_k(solver, pore), 1e-3)


def test_the_accelerator_backs_off_and_converges(solver):
    pore = hard_samples.make("chambers", 1)
    run = solve(solver, pore, sides="periodic", lattice_viscosity=0.01)
    assert run.retreats > 0
    assert run.k == within(true_k(solver, pore, sides="periodic"), 1e-3)


@pytest.mark.parametrize("seed", [1, 2])
def test_wide_and_narrow_pores_together_need_no_retreat(solver, seed):
    """The channel calls for a viscosity at which the matrix rings after each correction."""
    run = solve(solver, hard_samples.make("open_channel", seed), sides="periodic")
    assert run.lattice_viscosity > 2
    assert (run.retreats, run.precision) == (0, "single")


@pytest.mark.parametrize("limit", [3, 4, 16, 17, 18, 50])
def test_the_step_limit_is_kept_and_reported(solver, limit):
    """The limits lie on either side of the end of a cycle, which has 17 steps here."""
    run = solve(solver, hard_samples.make("fracture", 0), max_steps=limit, status=3)
    assert (run.stop_reason, run.steps) == ("step_limit", limit)
    assert run.iteration_error is None or run.iteration_error > 1e-3


def test_a_cycle_cut_short_is_not_taken_for_convergence(solver):
    """A last cycle of a few steps changes k little, whatever its error."""
    pore = hard_samples.make("chambers", 4)
    k = true_k(solver, pore)
    estimates = 0
    for limit in range(36, solve(solver, pore).steps - 34, 17):
        run = solve(solver, pore, max_steps=limit, status=3)
        if run.iteration_error is not None:
            estimates += 1
            assert run.iteration_error >= abs(run.k / k - 1)
    assert estimates >= 3


def test_wide_pores_keep_single_precision(solver):
    """Momentum is thousands of times the force here, and rounding it must not bias k."""
    pore = np.broadcast_to(np.arange(121).reshape(1, 121, 1) < 120, (4, 121, 8))
    run = solve(solver, pore, sides="periodic", tolerance=3e-4)
    assert (run.precision, run.k) == ("single", within((120**2 + 0.5) / 12 * 120 / 121, 3e-5))


@pytest.mark.parametrize("walls", ["voxel", "interpolated"])
def test_a_node_takes_at_most_110_bytes(solver, walls):
    rock = "generate:rock --size 80 --voxel-size 5um --correlation-length 30um --porosity 0.2 --axis x"
    result = solver.json("permeability", *rock.split(), "--walls", walls, "--tolerance", 0.1)
    assert result["peak_memory_bytes"]["solver"] <= 110 * result["axes"]["x"]["fluid_nodes"]
