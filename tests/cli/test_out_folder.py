"""An existing --out folder never loses a file that is not ours, nor mixes two runs."""

import shutil
import subprocess
import time

import pytest
from conftest import PROGRAM
from samples import blobs, duct


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def line(permea):
    return "permeability", *permea.save(duct())


def test_a_rerun_leaves_only_its_own_files_even_in_a_copy(permea, line):
    permea.json(*line, "--axis", "all", "--pore-sizes", "--out", "first")
    shutil.copytree(permea.folder / "first", permea.folder / "out", copy_function=shutil.copyfile)
    for folder in ("out", "fresh"):
        permea.json("inspect", "sample.tif", "--out", folder, "--overwrite")
    assert contents(permea.folder / "out").keys() == contents(permea.folder / "fresh").keys()


def test_the_users_files_stay(permea, line):
    out = permea.folder / "out"
    out.mkdir()
    theirs = {"notes.txt": b"a", "flow_x.vti": b"b", "flow_z.vti.7.part": b"c", "result.kept1.json": b"d"}
    for name, text in {**theirs, "result.json": b"from another program"}.items():
        (out / name).write_bytes(text)
    assert "out/result.kept2.json" in permea.run(*line, "--pore-sizes", "--out", "out").stderr
    permea.json("voxelize", *line[1:], "--output", "out/mask.tif")
    edited = (out / "pore_sizes.csv").read_bytes().replace(b"share", b"SHARE")
    (out / "pore_sizes.csv").write_bytes(edited)
    assert "kept" not in permea.run(*line, "--out", "out").stderr
    theirs |= {"result.kept2.json": b"from another program", "pore_sizes.csv": edited}
    assert theirs.items() <= contents(out).items()
    assert (out / "mask.tif").exists()


@pytest.mark.parametrize(
    "mistake", [("--pore", 7), ("--crop", "0:99,:,:"), ("--core", "70,50,4")], ids=range(3)
)
def test_bad_input_leaves_the_earlier_results(permea, line, mistake):
    permea.json(*line, "--out", "out")
    before = contents(permea.folder / "out")
    permea.refusal(*line, *mistake, "--out", "out")
    assert contents(permea.folder / "out") == before


def test_the_list_reaches_nothing_outside_its_folder(permea, line):
    permea.json(*line, "--out", "out")
    shutil.copy(permea.folder / "out/result.json", permea.folder)
    (permea.folder / "x.part").touch()
    listed = permea.folder / "out/.permea-files"
    listed.write_text(
        listed.read_text().replace(" result.json", " ../result.json") + "part ../x.part\nfile\n"
    )
    permea.json(*line, "--out", "out")
    assert {"result.json", "x.part"} <= contents(permea.folder).keys()
    listed.write_text("permea-files 3\n")
    assert "newer permea" in permea.refusal(*line, "--out", "out")


def test_two_runs_do_not_share_a_folder(permea):
    endless = "--plain --lattice-viscosity 0.01 --tolerance 1e-12 --max-steps 1e12".split()
    line = ("permeability", *permea.save(blobs(porosity=0.95)), "--out", "out")
    listed = permea.folder / "out/.permea-files"
    with subprocess.Popen([PROGRAM, *line, *endless], cwd=permea.folder) as process:
        try:
            while process.poll() is None and not (listed.exists() and listed.read_text()):
                time.sleep(0.01)
            assert "another run is writing" in permea.refusal(*line)
        finally:
            process.kill()
    permea.json(*line, "--tolerance", 0.5)


@pytest.mark.parametrize("ranks", [1, 2])
def test_pieces_go_with_their_folder(permea, line, ranks):
    solver = permea.on_ranks(ranks) if ranks > 1 else permea
    for axis in "zzx":
        solver.json(
            *line, "--axis", axis, "--field-slabs", 2, "--backend", "cpu", "--tolerance", 0.1, "--out", "out"
        )
    names = contents(permea.folder / "out")
    assert "flow_x" in names
    assert not [name for name in names if "_z" in name]


def test_a_batch_goes_with_its_samples(permea, line):
    (permea.folder / "list.csv").write_text("name,input\nA,sample.tif\nB,sample.tif\n")
    for _ in range(2):
        permea.json("batch", "list.csv", *line[2:], "--streamlines", 0, "--out", "out")
    (permea.folder / "out/samples/B/notes.txt").write_text("mine")
    for folder in ("out", "fresh"):
        permea.json("inspect", "sample.tif", "--out", folder, "--overwrite")
    left = contents(permea.folder / "out").keys() - contents(permea.folder / "fresh").keys()
    assert left == {"samples", "samples/B", "samples/B/notes.txt"}


def test_no_output_takes_the_place_of_its_input(permea, line):
    (permea.folder / "batch.csv").write_text("input\nsample.tif\n")
    (permea.folder / "slices").mkdir()
    for page in range(3):
        permea.save(duct()[page], f"slices/{page}.tif")
    before = contents(permea.folder)
    assert "rename the list" in permea.refusal("batch", "batch.csv", *line[2:], "--out", ".")
    assert "among the slices" in permea.refusal("voxelize", "slices", *line[2:], "--output", "slices/1.tif")
    assert contents(permea.folder) == before
