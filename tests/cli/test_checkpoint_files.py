"""The checkpoint's file: its layout, and what is refused."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import zlib

import numpy as np
import pytest
import samples
import tifffile
from broken_runs import Running, answer, interrupt
from conftest import Permea, limited

OPTIONS = "--voxel-size 1um --pore 0 --tolerance 1e-9 --streamlines 0".split()
LINE = "permeability", "sample.tif", *OPTIONS
RESUME = *LINE, "--out", "out", "--resume"
PORE = samples.blobs(shape=(12, 11, 10), porosity=0.6)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    program = Permea(tmp_path_factory.mktemp("stopped"))
    program.save(PORE)
    interrupt(program, *LINE)
    return program.folder


@pytest.fixture
def file(original, permea):
    """The checkpoint of a run that was interrupted in this test's folder."""
    shutil.copytree(original, permea.folder, dirs_exist_ok=True)
    return permea.folder / "out/checkpoint.h5"


@pytest.fixture
def h5py():
    return pytest.importorskip("h5py", reason="no h5py")


def read_values(h5py, file):
    with h5py.File(file) as h5:
        return json.loads(h5["values"][:].tobytes())


def write_values(h5py, file, values):
    text = json.dumps(values).encode()
    with h5py.File(file, "r+") as h5:
        del h5["values"]
        h5.create_dataset("values", data=np.frombuffer(text, np.uint8)).attrs["crc32"] = np.uint32(
            zlib.crc32(text)
        )


def refusal(program, file, *more):
    """One line that names the file, with nothing in the folder touched."""

    def listing():
        return {
            path.name: path.read_bytes() for path in file.parent.iterdir() if path.name != ".permea-files"
        }

    before = listing()
    message = program.refusal(*RESUME, *more)
    assert "cannot resume from out/checkpoint.h5" in message
    assert listing() == before
    return message


def test_the_layout_is_as_documented(file, h5py):
    values = read_values(h5py, file)
    assert (values["complete"], values["fingerprint"]["--tolerance"]) == (False, "1e-09")
    nodes = json.loads((file.parent / "result.json").read_text())["axes"]["z"]["fluid_nodes"]
    with h5py.File(file) as h5:
        assert h5.attrs["permea_checkpoint"] == 2
        moments = h5["under_way/run_1/axis_1/creeping_1/solver/now"]
        assert set(moments) == {"density", "x", "y", "z"}
        for array in moments.values():
            assert (array.shape, array.dtype) == ((nodes,), "<f8")
            assert array.attrs["crc32"] == zlib.crc32(array[:].tobytes())
        assert moments["density"][:].any()


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("--tolerance 1e-8", "--tolerance was 1e-09, and is now 1e-08"),
        ("--sides sealed", "--sides was mirror, and is now sealed"),
        ("--walls voxel", "--walls was interpolated, and is now voxel"),
        ("--velocity 2mm/s", "--velocity was not given, and is now 0.002"),
        ("--extrapolate", "--extrapolate was off, and is now on"),
        ("--voxel-size 2um", "the voxel size in metres was 1e-06, and is now 2e-06"),
        ("--crop 0:9,0:11,0:12", "shape was 10 x 11 x 12, and is now 9 x 11 x 12"),
    ],
)
def test_another_setting_is_named(permea, file, more, reason):
    assert reason in refusal(permea, file, *more.split())


def test_another_sample_or_command(permea, file):
    assert "the command was permeability" in permea.refusal("pressure-drop", *RESUME[1:], "--reynolds", 1)
    permea.save(PORE[::-1])
    assert "the pore space was" in refusal(permea, file)


def test_other_walls_in_the_same_voxels(permea):
    sphere = "generate", "cubic-spheres", *"--size 8 --voxel-size 1mm --output cell.stl --diameter".split()
    line = "permeability cell.stl --stl-unit mm --resolution 4 --grid-error off --out out --resume".split()
    permea.json(*sphere, "9mm")
    permea.json(*line)
    permea.json(*sphere, "9.05mm")
    assert re.search("the mesh's checksum was .*; leave out --resume", permea.refusal(*line))


def test_other_grey_values_in_the_same_pores(permea):
    options = "--voxel-size 1um --threshold 100 --threshold-step 20 --out out --resume".split()
    line = "permeability", "grey.tif", *options
    tifffile.imwrite(permea.folder / "grey.tif", np.where(PORE, 90, 200).astype(np.uint8))
    permea.json(*line)
    tifffile.imwrite(permea.folder / "grey.tif", np.where(PORE, 70, 200).astype(np.uint8))
    assert "the pore space at the lower threshold was 0 voxels" in permea.refusal(*line)


def test_spelling_machine_and_output_may_change(permea, file):
    shutil.move(permea.folder / "out", permea.folder / "moved \udcff")
    shutil.move(permea.folder / "sample.tif", permea.folder / "renamed.tif")
    more = "--voxel-size 0.001mm --sides mirror --threads 2 --backend cpu --fields velocity --resume".split()
    line = "permeability", "renamed.tif", *OPTIONS, *more, "--out", "moved \udcff", "--json"
    for _ in "carries on", "had finished":
        assert json.loads(permea.run(*line, errors="replace").stdout)["checkpoint"]["resumed"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: b"", "no HDF5 file"),
        (lambda data: b"permeability 12 mD\n", "no HDF5 file"),
        (lambda data: data[: len(data) // 2].ljust(len(data), b"\0"), "damaged"),
    ],
)
def test_a_broken_file(permea, file, change, reason):
    file.write_bytes(change(file.read_bytes()))
    assert reason in refusal(permea, file)


def test_no_flipped_bit_changes_the_answer(permea, file):
    """Half of them fall near the headers of HDF5's objects. Only padding may pass."""
    good, random = file.read_bytes(), np.random.default_rng(0)
    headers = [at for at in range(len(good)) if good.startswith(b"OHDR", at)]
    places = [
        *random.integers(len(good), size=15),
        *(random.choice(headers, 15) + random.integers(120, size=15)),
    ]
    wanted, refused = answer(permea.json(*RESUME)), 0
    for place in places:
        damaged = bytearray(good)
        damaged[place] ^= 1 << random.integers(8)
        file.write_bytes(damaged)
        done = permea.run(*RESUME, "--json")
        if done.returncode == 0:
            assert answer(json.loads(done.stdout))["axes"] == wanted["axes"]
        else:
            assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
            refused += "damaged" in done.stderr
    assert refused >= 25


def test_ranks_refuse_with_one_message(permea, file):
    file.write_bytes(file.read_bytes()[:-100])
    assert "cut short" in refusal(permea.on_ranks(2), file)


def test_a_newer_or_foreign_file(permea, file, h5py):
    with h5py.File(file, "r+") as h5:
        h5.attrs["permea_checkpoint"] = 3
    assert "format 3, from a newer permea" in refusal(permea, file)
    with h5py.File(file, "w") as h5:
        h5["pressure"] = np.ones(4)
    assert "no checkpoint of permea" in refusal(permea, file)


@pytest.mark.parametrize(("key", "value"), [("idle_cycles", None), ("precision", 7)])
def test_a_missing_or_wild_value(permea, file, h5py, key, value):
    values = read_values(h5py, file)
    solver = values["under_way"]["run_1"]["axis_1"]["creeping_1"]["solver"]
    del solver[key]
    solver |= {} if value is None else {key: value}
    write_values(h5py, file, values)
    done = permea.run(*RESUME)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"solver/{key}" in done.stderr


def test_forgetting_resume_cannot_lose_much(permea, file, h5py):
    values = read_values(h5py, file)
    write_values(h5py, file, values | {"time_s": 7200.0})
    (permea.folder / "list.csv").write_text("input\nsample.tif\n")
    for line in (LINE, ("inspect", "sample.tif"), ("batch", "list.csv", *OPTIONS, "--resume")):
        assert "holds 2 h of an unfinished run; add --resume" in permea.refusal(*line, "--out", "out")
    shutil.copytree(file.parent, permea.folder / "copy")
    assert "checkpoint" not in permea.json(*LINE, "--out", "copy", "--overwrite")
    write_values(h5py, file, values)
    assert "checkpoint" not in permea.json(*LINE, "--out", "out")


@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_a_full_disk_costs_neither_the_run_nor_the_last_checkpoint(permea, file, share):
    good, limit = file.read_bytes(), int(share * file.stat().st_size)
    done = permea.run(
        *RESUME,
        *"--checkpoint-interval 0s --fields none --solid-triangles 0 --json".split(),
        **limited(resource.RLIMIT_FSIZE, limit),
    )
    result = json.loads(done.stdout)
    assert result["axes"]["z"]["stop_reason"] == "converged"
    assert "a checkpoint could not be saved to out/checkpoint.h5: File too large" in result["warnings"]
    assert "HDF5" not in done.stderr
    assert file.read_bytes() == good or result["checkpoint"]["writes"] > 0
    assert not list(file.parent.rglob("*.part"))


def test_a_failed_save_is_told_at_once(permea):
    endless = "--plain --lattice-viscosity 0.01 --tolerance 1e-12 --max-steps 1e12 --backend cpu".split()
    sample = permea.save(samples.blobs(shape=(40, 40, 40), porosity=0.95))
    line = permea.line("permeability", *sample, *endless, "--out", "out", "--checkpoint-interval", "0s")
    limit = limited(resource.RLIMIT_FSIZE, 9999)
    with subprocess.Popen(line, cwd=permea.folder, stderr=subprocess.PIPE, text=True, **limit) as process:
        said = next(text for text in process.stderr if text.startswith("warning"))
        process.kill()
    assert "a checkpoint could not be saved" in said
    assert process.returncode == -signal.SIGKILL


def test_nothing_is_saved_when_it_is_off(permea):
    endless = "--plain --lattice-viscosity 0.01 --tolerance 1e-12 --max-steps 1e12".split()
    line = "permeability", *permea.save(samples.blobs(shape=(40, 40, 40), porosity=0.95)), *endless
    with Running(permea, *line, "--checkpoint-interval", "off") as run:
        assert run.wait_for((run.folder / ".permea-files").exists)
        assert "no checkpoint was saved" in run.interrupt(signal.SIGINT)
    assert not (run.folder / "checkpoint.h5").exists()


def test_bad_options(permea):
    permea.save(PORE)
    assert "--resume needs the --out folder" in permea.refusal(*LINE, "--resume")
    assert "such as 30min" in permea.refusal(*LINE, "--checkpoint-interval", "10")
    assert os.listdir(permea.folder) == ["sample.tif"]
