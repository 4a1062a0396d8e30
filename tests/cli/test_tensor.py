"""The permeability tensor of --axis all."""

import hard_samples
import numpy as np
import pytest
from samples import duct, near
from tables import read_rows

PERIODIC = "--sides", "periodic", "--ends", "periodic"


def measure(program, pore, *flags):
    """The tensor in voxels squared, and the whole result."""
    result = program.json("permeability", *program.save(pore), "--axis", "all", *flags)
    return np.array(result["tensor_m2"], float) * 1e12, result


def leaning_rock(shape):
    """A periodic random medium whose pores are long along x = y."""
    z, y, x = np.meshgrid(*(2 * np.pi * np.fft.fftfreq(side) for side in shape), indexing="ij")
    noise = np.fft.fftn(np.random.default_rng(1).normal(size=shape))
    field = np.fft.ifftn(
        noise * np.exp(-((1.1 * (x + y)) ** 2) - (0.35 * (x - y)) ** 2 - (0.7 * z) ** 2)
    ).real
    return field < np.quantile(field, 0.45)


@pytest.mark.parametrize("seed", range(3))
def test_a_periodic_tensor_is_symmetric_and_has_its_principal_axes(solver, seed):
    rng = np.random.default_rng(seed)
    pore = hard_samples.smooth_noise(rng, hard_samples.box(rng, 12, 20), 1.5) < 0
    k, result = measure(solver, pore, *PERIODIC)
    assert np.diag(k) == near([1e12 * result["axes"][axis]["permeability_m2"] for axis in "xyz"])
    assert result["tensor"]["asymmetry"] == near(abs(k - k.T).max() / k.max(), 1e-6)
    assert result["tensor"]["asymmetry"] < 0.005
    values, vectors = np.linalg.eigh((k + k.T) / 2)
    assert result["tensor"]["principal_m2"] == near(values[::-1] * 1e-12)
    assert abs(result["tensor"]["principal_directions"] @ vectors[:, ::-1]) == pytest.approx(
        np.eye(3), abs=1e-9
    )


@pytest.mark.parametrize("slope", [1, -1, 2])
def test_a_slanted_slit_conducts_in_its_plane(solver, slope):
    """Along y = slope x, and along z. The staircase costs 12 voxels of gap a few per cent."""
    _, y, x = np.indices((2, 24 * abs(slope), 24))
    pore = (y - slope * x) % y.shape[1] < 16 * abs(slope)
    k, result = measure(solver, pore, *PERIODIC)
    along = np.array([1, slope]) / np.hypot(1, slope)
    gap = 16 * abs(along[1])
    assert k[:2, :2] == near(np.outer(along, along) * np.trace(k[:2, :2]), 2e-3)
    assert [np.trace(k[:2, :2]), k[2, 2]] == near([pore.mean() * gap**2 / 12] * 2, 0.05)
    assert abs(np.dot(result["tensor"]["principal_directions"][2], [-along[1], along[0], 0])) == near(1, 1e-5)


def test_a_diagonal_slit_between_sealed_sides_gives_a_positive_kxy(solver):
    _, y, x = np.indices((6, 24, 24))
    k, result = measure(solver, abs(x - y) < 4)
    assert k[0, 1] == k[1, 0] > 0.5 * k[0, 0]
    assert min(result["tensor"]["principal_m2"]) >= 0


@pytest.mark.parametrize("faces", [("--sides", "mirror"), ("--sides", "mirror", "--ends", "periodic")])
def test_closed_sides_give_the_tensor_of_the_periodic_medium(solver, faces):
    """The faces cut pores off and so lower every entry, but the shape stays. With the applied gradients in
    place of the mean ones, kxy / kxx would be about half of this, or 0."""
    pore = leaning_rock((32, 36, 36))
    (periodic, _), (k, _) = measure(solver, pore, *PERIODIC), measure(solver, pore, *faces)
    assert k[0, 1] / k[0, 0] == near(periodic[0, 1] / periodic[0, 0], 0.15)
    assert k[:2, :2] == near(periodic[:2, :2], 0.25)


@pytest.mark.parametrize("faces", [(), PERIODIC])
def test_a_blocked_axis_has_a_row_and_a_column_of_zeros(permea, faces):
    k, result = measure(permea, duct(), *faces)
    assert k == near(np.diag([0, 0, 1e12 * result["axes"]["z"]["permeability_m2"]]))
    assert result["tensor"]["principal_directions"][0] == [0, 0, 1]
    assert not measure(permea, np.zeros((3, 3, 3), bool), *faces)[0].any()


def test_an_image_of_one_page_has_no_kzz(permea):
    y, x = np.indices((16, 16))
    k, result = measure(permea, (x - y) % 16 < 9, "--depth", "infinite", *PERIODIC)
    assert np.isnan(k[2, 2])
    assert k[0, 1] == near(k[0, 0], 2e-3)
    assert len(result["tensor"]["principal_m2"]) == 2
    assert result["tensor"]["principal_directions"][0] == pytest.approx([0.5**0.5, 0.5**0.5, 0], abs=1e-3)


def test_the_tensor_is_printed_and_saved_only_when_whole(permea):
    line = "permeability", *permea.save(leaning_rock((8, 12, 12)))
    assert "Principal values" in permea.run(*line, "--axis", "all").stdout
    result = permea.json(*line, "--axis", "all", "--out", "out")
    rows = read_rows(permea.folder / "out/tensor.csv")
    assert np.array([[float(row[f"k_{axis}_m2"]) for axis in "xyz"] for row in rows]) == near(
        np.array(result["tensor_m2"])
    )
    assert [float(row["principal_mD"]) for row in rows] == near(result["tensor"]["principal_mD"])
    assert "tensor_m2" not in permea.json(*line)
    assert "tensor_m2" not in permea.json(*line, "--axis", "all", "--max-steps", 5, status=3)


@pytest.mark.parametrize(
    ("blocked", "axes"), [("tensor.csv", "xyz"), ("flow_z.vti", "xyz"), ("flow_y.vti", "xy")]
)
def test_the_axes_solved_outlive_a_later_failure(permea, blocked, axes):
    (permea.folder / "out" / blocked).mkdir(parents=True)
    result = permea.json("permeability", *permea.save(duct()), "--axis", "all", "--out", "out", status=2)
    assert list(result["axes"]) == list(axes)
