"""Ranks read their own slabs, and end together when one of them fails."""

import os
import signal
import subprocess
import time

import numpy as np
import pytest
import samples
import scipy.ndimage
import tifffile

BRIEF = "--max-steps", 3, "--plain", "--grid-error", "off", "--precision", "double"
PLACED = "shape", "voxel_size_m", "porosity", "threshold", "core", "mesh", "generated"


def assert_same_sample(permea, *source, ranks=3):
    """Three plain steps give the same k only if every voxel is the same."""
    line = "permeability", *source, *BRIEF, "--lattice-viscosity", 0.3
    alone, shared = permea.json(*line, status=3), permea.on_ranks(ranks).json(*line, status=3)
    assert {key: shared.get(key) for key in PLACED} == {key: alone.get(key) for key in PLACED}
    assert shared["warnings"] == alone["warnings"]
    (alone,), (shared_axis,) = alone["axes"].values(), shared["axes"].values()
    assert shared_axis["fluid_nodes"] == alone["fluid_nodes"] > 0
    assert shared_axis["permeability_m2"] == samples.near(alone["permeability_m2"])
    return shared


def grey(shape=(23, 30, 32)):
    random = np.random.default_rng(3)
    return (
        100 + 400 * scipy.ndimage.gaussian_filter(random.normal(size=shape), 1.5) + random.normal(0, 5, shape)
    )


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("uint16", "--voxel-size 1um --threshold otsu --median --fill-cavities --crop 1:30,2:28,3:22"),
        ("float32", "--voxel-size 1um --threshold otsu --bin 2 --refine 2"),
        ("uint16", "--voxel-size 1,1,1.7um --threshold 105 --resample"),
        ("uint16", "--voxel-size 1um --threshold 105 --crop 0:32,0:30,4:6 --refine 2 --walls voxel"),
    ],
)
def test_scans(permea, kind, options):
    tifffile.imwrite(permea.folder / "grey.tif", grey().clip(0).astype(kind), photometric="minisblack")
    assert assert_same_sample(permea, "grey.tif", *options.split())["ranks"] == 3


def test_a_label_that_one_rank_sees_and_a_fitted_core(permea):
    y, x = np.indices((48, 48)) - 23.5
    labels = np.where(samples.blobs(shape=(12, 48, 48), porosity=0.4) | (np.hypot(x, y) > 20), 0, 9).astype(
        "int32"
    )
    labels[-1, 20:24, 20:24] = 5
    tifffile.imwrite(permea.folder / "plug.tif", labels, photometric="minisblack")
    found = assert_same_sample(permea, "plug.tif", "--voxel-size", "1um", "--pore", "0,5", "--core", "auto")
    assert found["core"]["radius_voxels"] == pytest.approx(20, abs=1.5)


def test_meshes_and_generated_samples(permea):
    rock = "--size", 24, "--voxel-size", "1mm", "--porosity", 0.5, "--correlation-length", "3mm"
    assert_same_sample(permea, "generate:rock", *rock, "--crop", "0:24,2:20,5:24")
    permea.json("generate", "rock", *rock, "--output", "rock.stl")
    assert_same_sample(
        permea, "rock.stl", "--stl-unit", "mm", "--resolution", 20, "--pad", "0,0,9mm", ranks=4
    )


@pytest.mark.parametrize(("depth", "ranks"), [("12um", 3), ("infinite", 1)])
def test_one_page(permea, depth, ranks):
    source = permea.save(samples.blobs(shape=(1, 20, 22), porosity=0.8))
    assert assert_same_sample(permea, *source, "--depth", depth)["ranks"] == ranks


def test_a_command_with_no_solver_runs_once(permea):
    source = permea.save(samples.blobs())
    assert permea.on_ranks(2).json("inspect", *source) == permea.json("inspect", *source)


def test_bad_input_is_told_once(permea):
    source = permea.save(samples.duct())
    assert "--nonsense" in permea.on_ranks(3).refusal("permeability", *source, "--nonsense")
    assert "does not occur" in permea.on_ranks(3).refusal("permeability", *source[:-1], 7)


def test_a_page_that_only_one_rank_reads_is_damaged(permea):
    path = permea.folder / "packed.tif"
    tifffile.imwrite(path, grey().astype("uint16"), photometric="minisblack", compression="zlib")
    with tifffile.TiffFile(path) as stack:
        offset = stack.pages[-2].dataoffsets[0]
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 64)
    line = "permeability", path.name, "--voxel-size", "1um", "--threshold", 100
    assert permea.on_ranks(4).refusal(*line) == permea.refusal(*line)


@pytest.mark.parametrize("victim", [0, 2])
def test_one_rank_fails_while_the_others_work(permea, victim):
    source = permea.save(samples.blobs())
    team = permea.on_ranks(3)
    script = f'[ "$OMPI_COMM_WORLD_RANK" = {victim} ] && cd /; exec "$@"'
    team.launcher += ["sh", "-c", script, "sh"]
    assert "sample.tif" in team.refusal("permeability", *source)


def test_a_signal_to_one_rank_stops_all(permea):
    source = permea.save(samples.blobs())
    team = permea.on_ranks(2)
    team.launcher += ["sh", "-c", 'echo $$ > pid$OMPI_COMM_WORLD_RANK; exec "$@"', "sh"]
    line = team.line(
        "permeability",
        *source,
        "--plain",
        "--tolerance",
        1e-12,
        "--max-steps",
        10**9,
        "--lattice-viscosity",
        0.01,
    )
    with subprocess.Popen(
        [*line, "--out", "out"], cwd=permea.folder, stdout=subprocess.PIPE, text=True
    ) as run:
        while not (permea.folder / "out").exists() and run.poll() is None:
            time.sleep(0.05)
        os.kill(int((permea.folder / "pid1").read_text()), signal.SIGUSR1)
        assert run.communicate()[0].count("interrupted after") == 1
    assert run.returncode == 3
