"""Which run may replace the results in an --out folder, and when.

`folders/format_1.tar.xz` was written by permea 0.1.0, and must not be made again.
"""

import json
import resource
import shutil
import tarfile
from pathlib import Path

import pytest
import test_faults
from broken_runs import Running, assert_same_files, interrupt
from conftest import Permea, limited
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, duct, near
from tables import read_rows

LIGHT = "--streamlines 0 --solid-triangles 0 --backend cpu".split()
READ = "--voxel-size 1um --pore 0".split()
LINE = "permeability", "sample.tif", *READ, *LIGHT
BATCH = "batch", "list.csv", *READ, *LIGHT
OUT = "--out", "out"
SLOW = "--plain", "--tolerance", 1e-8
LOCKS = test_faults.LIBRARY.with_name("liblocks.so")


def results(folder):
    """What a user sees in the folder, other than the checkpoint."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        str(path): (folder / path).read_bytes()
        for path in paths
        if ".permea-" not in str(path) and path.name != "checkpoint.h5"
    }


@pytest.fixture
def out(permea):
    permea.save(duct())
    (permea.folder / "list.csv").write_text("name,input\nA,sample.tif\n")
    return permea.folder / "out"


@pytest.mark.parametrize("first", [LINE, BATCH], ids=["run", "batch"])
def test_another_command_or_input_needs_overwrite(permea, out, first):
    permea.json(*first, *OUT)
    before = results(out)
    permea.save(duct(), "other.tif")
    shutil.copy(permea.folder / "list.csv", permea.folder / "other.csv")
    other_input = first[0], first[1].replace("sample", "other").replace("list", "other"), *first[2:]
    for line in (("inspect", "sample.tif"), other_input, (*other_input, "--resume")):
        said = permea.refusal(*line, *OUT)
        assert f"out holds the results of {first[0]} {first[1]};" in said and "--overwrite" in said
    assert results(out) == before
    (permea.folder / "case.ini").write_text("[inspect]\ninput = sample.tif\nout = out\noverwrite = yes\n")
    permea.json("run", "case.ini")
    assert results(out).keys() == {"result.json", "slice_x.png", "slice_y.png", "slice_z.png"}


def test_an_input_is_known_by_its_name_and_an_emptied_folder_is_free(permea, out):
    permea.json(*LINE, *OUT)
    (permea.folder / "moved").mkdir()
    shutil.move(permea.folder / "sample.tif", permea.folder / "moved")
    permea.json(
        "permeability", permea.folder / "moved/sample.tif", *LINE[2:], "--axis", "x", "--out", "./out/"
    )
    assert not (out / "flow_z.vti").exists()
    for name in results(out):
        (out / name).unlink()
    permea.json("inspect", "moved/sample.tif", *OUT)


STEPS = {
    "z": ((), 0, {}),
    "pieces": (("--axis", "x", "--field-slabs", 2), 0, {}),
    "unconverged": (("--axis", "y", "--max-steps", 3), 3, {}),
    "full disk": (("--axis", "all"), 1, limited(resource.RLIMIT_FSIZE, 3000)),
}


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    program = Permea(tmp_path_factory.mktemp("fresh"))
    program.save(blobs(shape=(8, 8, 8), porosity=0.7))
    for step in ("z", "pieces"):
        program.json(*LINE, *STEPS[step][0], "--out", step)
    return program


@settings(max_examples=4, deadline=None, derandomize=True, database=None)
@given(st.permutations(list(STEPS)))
def test_only_an_answer_replaces_an_answer_or_renames_a_file(fresh, steps):
    out = fresh.folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    (out / "view.py").write_text("mine")
    answered = None
    for step in steps:
        more, status, limits = STEPS[step]
        done = fresh.run(*LINE, *more, *OUT, **limits)
        assert done.returncode == status, done.stderr
        if status == 0:
            answered = results(out)
            assert answered.keys() == results(fresh.folder / step).keys() | {"view.kept1.py"}
            assert [path.name for path in out.glob(".*")] == [".permea-files"]
        assert not answered or results(out) == answered
        assert (out / ("view.kept1.py" if answered else "view.py")).read_text() == "mine"


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_stopped_rerun_keeps_the_answer_and_can_be_resumed(permea, out, ranks):
    program = permea.on_ranks(ranks) if ranks > 1 else permea
    permea.save(blobs(shape=(10, 10, 10), porosity=0.7))
    permea.json(*LINE, "--pore-sizes", *OUT, "--resume")
    before, line = results(out), (*LINE, "--axis", "all", "--plain", "--tolerance", 1e-3)
    with Running(program, *line, "--checkpoint-interval", "0s") as run:
        assert run.wait_for(lambda: any(out.glob(".permea-rerun/flow_x.*vti")))
        assert run.wait_for_save() and run.wait_for_save()
    assert results(out) == before
    said = interrupt(program, *line)
    assert "add --resume to carry on from out/checkpoint.h5; out keeps its earlier results" in said
    assert results(out) == before
    assert program.json(*line, *OUT, "--resume")["checkpoint"]["resumed"]
    program.json(*line, "--out", "unbroken")
    assert_same_files(out, permea.folder / "unbroken")
    assert results(out).keys() == results(permea.folder / "unbroken").keys()


def test_an_abandoned_rerun_leaves_nothing_in_the_next(permea, out):
    permea.json(*LINE, *OUT)
    names = results(out).keys()
    permea.json(*LINE, "--pore-sizes", "--max-steps", 3, "--resume", *OUT, status=3)
    assert json.loads((out / ".permea-rerun/result.json").read_text())["axes"]["z"]["steps"] <= 3
    permea.json(*LINE, *OUT)
    assert {path.name for path in out.iterdir()} == {*names, ".permea-files"}


def test_a_foreign_checkpoint_is_not_replaced(permea, out):
    out.mkdir()
    (out / "checkpoint.h5").write_text("weights")
    assert "is in the way" in permea.refusal(*LINE, *OUT)
    permea.json(*LINE, *OUT, "--checkpoint-interval", "off")
    assert (out / "checkpoint.h5").read_text() == "weights"


@pytest.mark.parametrize("fault", ["write", "kill"])
def test_no_failed_write_or_kill_mixes_two_answers(permea, out, fault):
    if not test_faults.LIBRARY.exists():
        pytest.skip("the library of faults is not built")
    start = permea.folder / "start"
    permea.json(*LINE, "--pore-sizes", "--out", "start/out")
    (start / "out/view.py").write_text("mine")
    before = results(start / "out")
    line = " ".join(LINE).replace("sample", "../sample") + " --velocity 1mm/s --out out"
    rows = test_faults.trials(permea.folder, line, fault, FAULT_START=str(start), PERMEA_EVERY_FAULT="1")
    after = results(permea.folder / "0/out")
    torn = 0
    for number, status, _, call in rows:
        folder = permea.folder / number / "out"
        was_moving = not (folder / "result.json").exists()
        if was_moving:
            torn += 1
            assert "--overwrite" in permea.run("inspect", "sample.tif", "--out", folder).stderr
        found = results(folder)
        if found["result.json"] == before["result.json"]:
            assert status != 0 and found == before and not was_moving, call
        else:
            assert found.keys() == after.keys(), call
            assert (found["flow_z.vti"], found["view.kept1.py"]) == (after["flow_z.vti"], b"mine")
    assert torn > 0


def test_a_batch_writes_a_report_that_is_missing(permea, out):
    permea.json(*BATCH, *OUT)
    (out / "samples/A/report.html").unlink()
    assert permea.json(*BATCH, *OUT)["samples"][0]["status"] == "done"
    assert (out / "samples/A/report.html").exists()


def test_a_long_batch_does_not_write_its_table_for_each_row(permea, out):
    """The folder's list has a line for each version of a file."""
    rows = 600
    (permea.folder / "list.csv").write_text(
        "name,input\n" + "".join(f"{i},sample.tif\n" for i in range(rows))
    )
    permea.json("batch", "list.csv", "--voxel-size", "1um", "--pore", 7, *LIGHT, *OUT, status=2)
    assert {row["status"] for row in read_rows(out / "batch.csv")} == {"failed"}
    assert 10 < (out / ".permea-files").read_text().count("batch.csv") < rows / 2


def test_a_batch_keeps_k_when_a_field_cannot_be_written(permea, out):
    (out / "samples/A/flow_z.vti").mkdir(parents=True)
    permea.json(*BATCH, *OUT, status=2)
    (row,) = read_rows(out / "batch.csv")
    assert row["status"] == "failed" and "flow_z.vti" in row["error"]
    assert float(row["permeability_m2"]) == near(permea.json(*LINE)["axes"]["z"]["permeability_m2"])


def test_a_stopped_batch_keeps_its_table_and_resumes_a_changed_sample(permea, out):
    permea.json(*BATCH, *OUT, "--resume")
    before = results(out)
    permea.json(*BATCH, *OUT, "--max-steps", 3, status=3)
    interrupt(permea, *BATCH, *SLOW, checkpoint="samples/A/checkpoint.h5")
    assert results(out) == before
    permea.json(*BATCH, *SLOW, *OUT, "--resume")
    result = json.loads((out / "samples/A/result.json").read_text())
    assert (result["tolerance"], result["checkpoint"]["resumed"]) == (1e-8, True)


@pytest.mark.parametrize(("locks", "ranks"), [("none", 2), ("smb", 1)])
def test_other_file_systems_locks(permea, out, locks, ranks):
    if not LOCKS.exists():
        pytest.skip("the library of locks is not built")
    program = permea.on_ranks(ranks) if ranks > 1 else Permea(permea.folder)
    program.launcher = [*program.launcher, "env", f"LD_PRELOAD={LOCKS}", f"LOCKS={locks}"]
    for more in (("--pore-sizes", "--resume"), ("--velocity", "1mm/s")):
        done = program.run(*LINE, *more, "--field-slabs", 4, *OUT)
        assert done.returncode == 0 and "kept" not in done.stderr, done.stderr
        assert len(list(out.glob("flow_z/*.vti"))) == 4
    assert not (out / "pore_sizes.csv").exists()


@pytest.fixture
def stored(permea):
    with tarfile.open(Path(__file__).parent / "folders/format_1.tar.xz") as archive:
        archive.extractall(permea.folder)
    return "--tolerance", 1e-8


@pytest.mark.parametrize(("name", "line"), [("finished", LINE), ("batch", BATCH), ("killed", LINE)])
def test_a_folder_of_format_1_is_protected_and_then_replaced(permea, stored, name, line):
    folder = permea.folder / name
    before = {path: text for path, text in results(folder).items() if not path.endswith(".part")}
    assert "--overwrite" in permea.refusal("inspect", "sample.tif", "--out", name)
    if name != "killed":
        permea.json(*line, "--max-steps", 3, "--out", name, status=3)
    assert results(folder) == before
    for place in (name, "fresh"):
        permea.json(*line, "--axis", "y", "--out", place)
    assert results(folder).keys() == results(permea.folder / "fresh").keys()


def test_a_folder_of_format_1_resumes(permea, stored):
    line, folder = (*LINE, *stored, "--axis", "all"), permea.folder / "killed"
    first = (folder / "flow_x.vti").read_bytes()
    assert permea.json(*line, "--out", "killed", "--resume")["checkpoint"]["resumed"]
    permea.json(*line, "--out", "fresh")
    assert results(folder).keys() == results(permea.folder / "fresh").keys()
    assert (folder / "flow_x.vti").read_bytes() == first
