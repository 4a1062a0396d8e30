"""Several ranks give the answer of one."""

import drop_runs
import flow_runs
import numpy as np
import pytest
import samples
from samples import near

TIGHT = {"precision": "double", "tolerance": 1e-8}


def assert_same_k(solver, pore, counts, **options):
    alone = flow_runs.solve(solver, pore, **TIGHT, **options)
    for count in counts:
        shared = flow_runs.solve(solver.on_ranks(count), pore, **TIGHT, **options)
        assert (shared.stop_reason, shared.fluid_nodes) == (alone.stop_reason, alone.fluid_nodes)
        assert shared.porosity == alone.porosity
        assert shared.k == near(alone.k, 1e-6)
        assert shared.steps == near(alone.steps, 0.2)
    return alone


@pytest.mark.parametrize(
    "faces", [{}, {"sides": "periodic", "ends": "periodic"}], ids=["pressure", "periodic"]
)
def test_one_to_four_ranks_agree(solver, faces):
    assert (
        assert_same_k(solver, samples.blobs(shape=(26, 20, 22), porosity=0.4), (2, 3, 4), axis="z", **faces).k
        > 0
    )


def test_a_network_with_several_levels_that_are_shared_out(solver):
    """Speckle has many pieces for its nodes. Each run is allowed its tolerance."""
    pore = np.random.default_rng(0).random((48, 36, 36)) < 0.45
    options = {"axis": "z", "ends": "periodic", "tolerance": 1e-3}
    alone = flow_runs.solve(solver, pore, **options)
    shared = flow_runs.solve(solver.on_ranks(3), pore, **options)
    assert shared.k == near(alone.k, 2e-3)
    assert shared.steps == near(alone.steps, 0.2)


@pytest.mark.parametrize("seed", range(6))
def test_any_faces_on_random_samples(solver, seed):
    random = np.random.default_rng(seed)
    pore = samples.blobs(seed, tuple(random.integers(9, 22, 3)), random.uniform(0.4, 0.7))
    faces = {"sides": flow_runs.SIDES[seed % 3], "ends": flow_runs.ENDS[seed % 2]}
    assert_same_k(solver, pore, [2 + seed % 3], axis="xy"[seed // 3], **faces)


def serpent():
    """A channel along x that crosses all pages four times, and two that touch only one end each."""
    pore = np.zeros((16, 9, 21), bool)
    for turn in range(4):
        x = 2 + 5 * turn
        pore[1:15, 1:4, x : x + 2] = True
        pore[(13, 1)[turn % 2] :][:2, 1:4, x : x + 7] = True
    pore[1:3, 1:4, :2] = True
    pore[:, 6:8, :9] = pore[:, 6:8, 11:] = True
    return pore


@pytest.mark.parametrize("ends", flow_runs.ENDS)
def test_a_cluster_that_winds_between_ranks(solver, ends):
    pore = serpent()
    assert assert_same_k(solver, pore, (2, 3, 4), ends=ends).fluid_nodes == pore[:, :5].sum()


def test_a_cluster_must_wind_to_carry_periodic_flow(permea):
    """The slanted channel closes after two periods. The ring crosses the ends, but comes back."""
    pore = np.zeros((12, 7, 12), bool)
    for z in range(12):
        pore[z, 1, np.arange(z // 2, z // 2 + 2)] = pore[z, 1, np.arange(z // 2 + 6, z // 2 + 8) % 12] = True
    pore[:, 4, 2] = pore[:, 4, 6] = pore[4, 4, 2:7] = pore[6, 4, 2:7] = True
    pore[5, 4] = False
    run = assert_same_k(permea, pore, [4], axis="z", sides="periodic", ends="periodic")
    assert run.fluid_nodes == pore[:, 1].sum()


def test_ranks_with_no_nodes_or_no_pages(solver):
    slit = np.zeros((6, 8, 10), bool)
    slit[2:4] = True
    assert_same_k(solver, slit, [4])
    assert_same_k(solver, slit[2:4], [3])


def test_no_path(permea):
    pore = samples.duct()
    pore[7] = False
    assert assert_same_k(permea, pore, [3], axis="z").stop_reason == "no_flow_path"


@pytest.mark.parametrize(
    ("axis", "counts", "options"),
    [
        ("z", (2, 3, 4), {}),
        ("x", [3], {"inlet": "developed", "duct": "round", "probe": "0.6,0.6,0.6mm"}),
        ("y", [2], {"duct": "periodic", "reynolds": 2}),
        ("x", [4], {"reynolds": None, "pressure_drop": "2Pa"}),
        ("z", [3], drop_runs.PERIODIC),
    ],
)
def test_a_pressure_drop_point(solver, axis, counts, options):
    options = {"axis": axis, "reynolds": 10, "precision": "double", "tolerance": 1e-7} | options
    pore = drop_runs.foam()
    alone = drop_runs.point(solver, pore, **options)
    for count in counts:
        shared = drop_runs.point(solver.on_ranks(count), pore, **options)
        for key in "velocity_m_s", "pressure_drop_pa", "gradient_pa_m":
            assert getattr(shared, key) == near(getattr(alone, key), 1e-6)
        assert shared.force_n == pytest.approx(alone.force_n, abs=1e-6 * np.abs(alone.force_n).max())
        assert getattr(shared, "probes_pa", []) == near(getattr(alone, "probes_pa", []), 1e-5)
        assert shared.steps == near(alone.steps, 0.2)


def test_flow_that_is_followed_in_time(solver):
    """The ranks start from creeping flows that agree to the default tolerance, and take the same steps."""
    options = {"reynolds": 150, "max_steps": 300, "precision": "double", "status": 3}
    options |= {"axis": "x", "outlet": "outflow"}
    alone, shared = (
        drop_runs.point(program, drop_runs.foam(), **options) for program in (solver, solver.on_ranks(3))
    )
    assert shared.pressure_drop_pa == near(alone.pressure_drop_pa, 1e-3)


def test_ranks_get_equal_shares_of_the_fluid_and_send_only_what_crosses(permea):
    """The pore space is a wide duct under a narrow one, beside a large pore that carries no flow."""
    pore = np.zeros((64, 50, 50), bool)
    pore[:16] = pore[:, :10, :10] = pore[20:60, 15:, 15:] = True
    found = permea.on_ranks(2).json("bench", *permea.save(pore), "--backend", "cpu")
    assert found["rank_nodes"] < 0.7 * found["fluid_nodes"]
    assert found["halo_bytes"] == 16 * 50 * 50
