"""A full disk, too little memory, and more voxels than 32 bits count."""

import os
import re
import resource
import subprocess
import zlib

import numpy as np
import pytest
import tifffile
from conftest import PROGRAM, limited
from samples import blobs, duct, duct_permeability, near

ROCK = "rock --size 32 --voxel-size 1um --porosity 0.3 --correlation-length 3um".split()


@pytest.mark.parametrize("size", [100, 600, 20000])
def test_a_full_disk_leaves_no_part_of_a_field_and_keeps_k(permea, size):
    line = ("permeability", *permea.save(blobs()))
    message = permea.refusal(*line, "--out", "out", status=1, **limited(resource.RLIMIT_FSIZE, size))
    assert "flow_z.vti" in message
    assert "free some disk space" in message
    assert os.listdir(permea.folder / "out") == []
    k = float(re.search(r"was (\S+) m2", message)[1])
    assert k == near(permea.json(*line)["axes"]["z"]["permeability_m2"], 1e-5)


def test_a_disk_that_fills_at_the_last_byte_of_a_field(permea):
    line = ("permeability", *permea.save(blobs()), "--out", "out")
    permea.json(*line)
    before = {path: path.read_bytes() for path in (permea.folder / "out").iterdir()}
    size = len(before[permea.folder / "out/flow_z.vti"]) - 1
    assert "flow_z.vti" in permea.refusal(*line, status=1, **limited(resource.RLIMIT_FSIZE, size))
    assert {path: path.read_bytes() for path in (permea.folder / "out").iterdir()} == before


@pytest.mark.parametrize(
    "line",
    [
        ("generate", *ROCK, "--output", "out/rock.tif"),
        ("generate", *ROCK, "--output", "out/rock.stl"),
        ("voxelize", f"generate:{ROCK[0]}", *ROCK[1:], "--output", "out/mask.tif"),
        ("inspect", f"generate:{ROCK[0]}", *ROCK[1:], "--out", "out"),
    ],
    ids=lambda line: f"{line[0]}-{line[-1]}",
)
def test_a_full_disk_leaves_no_part_of_any_other_file(permea, line):
    (permea.folder / "out").mkdir()
    assert "free some disk space" in permea.refusal(*line, status=1, **limited(resource.RLIMIT_FSIZE, 70))
    assert os.listdir(permea.folder / "out") == []


@pytest.mark.parametrize(
    ("name", "other"), [("solid.vtp", "--streamlines"), ("streamlines_z.vtp", "--solid-triangles")]
)
def test_a_disk_that_fills_anywhere_in_a_surface_or_lines(permea, name, other):
    line = "permeability", *permea.save(blobs(shape=(9, 8, 7))), "--fields", "none", other, 0, "--out"
    permea.json(*line, "whole")
    whole = (permea.folder / "whole" / name).stat().st_size
    for size in np.linspace(400, whole - 1, 9, dtype=int):
        assert name in permea.refusal(*line, size, status=1, **limited(resource.RLIMIT_FSIZE, size))
        assert not list((permea.folder / str(size)).glob("*.vtp*"))


def test_more_threads_than_can_start(permea):
    line = "permeability", *permea.save(duct()), "--backend", "cpu", "--threads", 1024
    assert "give fewer with --threads" in permea.refusal(
        *line, status=1, **limited(resource.RLIMIT_AS, 1 << 30)
    )


def test_a_full_standard_output(permea):
    line = [PROGRAM, "permeability", *permea.save(duct()), "--json"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(line, cwd=permea.folder, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot write the standard output" in done.stderr


@pytest.mark.parametrize("refine", [1, 4])
def test_too_little_memory_is_refused_with_a_crop_that_fits(permea, refine):
    sample = *permea.save(np.ones((200 // refine,) * 3, bool)), "--refine", refine
    line = ("permeability", *sample, "--backend", "cpu", "--threads", 2, "--max-steps", 3)
    limit = limited(resource.RLIMIT_AS, 600 << 20)
    side = re.search(r"--crop of about (\d+) voxels", permea.refusal(*line, status=1, **limit))[1]
    cropped = permea.run(*line, "--crop", ",".join([f"0:{side}"] * 3), **limit)
    assert "step_limit" in cropped.stdout, cropped.stderr


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("flat", [False, True], ids=["volume", "plane"])
def test_the_memory_that_is_foretold_is_what_a_solve_takes(permea, flat, precision):
    """The check allows 5 % more than is foretold."""
    pore = blobs(shape=(1, 160, 160), porosity=0.8) if flat else blobs(shape=(32, 32, 32), porosity=0.4)
    sample = *permea.save(pore), *(("--depth", "infinite") if flat else ())
    foretold = permea.json("inspect", *sample)["needs_bytes"][f"solver_{precision}"]
    line = "permeability", *sample, "--backend", "cpu", "--precision", precision
    assert 0.9 < permea.json(*line)["peak_memory_bytes"]["solver"] / foretold < 1.05


def test_the_crop_that_is_advised_for_a_gpu_fits(gpu):
    sample = *gpu.save(np.ones((100,) * 3, bool)), "--refine", 14, "--max-steps", 3, "--walls", "voxel"
    side = re.search(r"--crop of about (\d+) voxels", gpu.refusal("permeability", *sample, status=1))[1]
    cropped = gpu.run("permeability", *sample, "--crop", ",".join([f"0:{side}"] * 3))
    assert "step_limit" in cropped.stdout, cropped.stderr


@pytest.fixture(scope="module")
def huge(tmp_path_factory):
    """1300^3 voxels of solid, with a duct of 16 x 16 along z in the far corner."""
    page = np.full((1300, 1300), 255, np.uint8)
    page[-16:, -16:] = 0
    path = tmp_path_factory.mktemp("huge") / "huge.tif"
    strips = iter([zlib.compress(page.tobytes())] * 1300)
    tifffile.imwrite(path, strips, shape=(1300,) * 3, dtype=np.uint8, compression="zlib", rowsperstrip=1300)
    return path, "--voxel-size", "1um", "--pore", "0"


def test_a_duct_in_the_far_corner_of_two_billion_voxels(solver, huge):
    """A duct 16 voxels wide is 0.37 % above the series, which is the grid's error."""
    result = solver.json("permeability", *huge, "--sides", "sealed", "--walls", "voxel")
    z = result["axes"]["z"]
    assert z["fluid_nodes"] == 16 * 16 * 1300
    assert result["porosity"] == near((16 / 1300) ** 2)
    assert z["permeability_m2"] == near(duct_permeability(16, 16) * (16 / 1300) ** 2 * 1e-12, 5e-3)


def test_a_crop_loads_only_the_crop(permea, huge):
    """The whole mask alone takes 275 MB."""
    result = permea.json("permeability", *huge, "--crop", "1280:,1280:,1290:", "--backend", "cpu")
    assert result["axes"]["z"]["fluid_nodes"] == 16 * 16 * 10
    assert result["peak_memory_bytes"]["host"] < 100e6
