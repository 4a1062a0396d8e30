"""A list of samples: one table, a bad sample spares the rest, and a rerun skips what is done."""

import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest
import tifffile
from conftest import PROGRAM
from samples import blobs, duct, near
from tables import read_rows

LIST = "name,input,voxel-size,threshold\nA,scans/a.tif,2.5um,100.5\nB,scans/b.tif,5.345um,\n"
SEMICOLONS = LIST.replace(",", ";").replace("2.5", "2,5").replace("5.345", "5,345").replace("100.5", "100,5")
VARIANTS = {
    "windows": "\ufeff" + LIST.replace("\n", "\r\n").replace("/", "\\"),
    "decimal commas": SEMICOLONS,
    "decimal commas that could be thousands": SEMICOLONS.replace("2,5", "2,500").replace("100,5", "100"),
    "tabs": LIST.replace(",", "\t"),
    "quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in LIST.splitlines()),
    "title and gaps": "Tray 7,,,\n\n" + LIST.replace("\n", ",,\n,,,\n") + "# C is broken\n",
    "unit in the heading": LIST.replace("um", "").replace("voxel-size", "Voxel size (µm)"),
    "unit after the name": SEMICOLONS.replace("um", "").replace("voxel-size", "voxel_size_um"),
    "capitals": LIST.replace("um", "").replace("input,voxel-size", "INPUT,VOXEL SIZE [UM]"),
    "other words": LIST.replace("name,input", "Sample,File"),
    "two lists joined": LIST.replace("B,", LIST.splitlines()[0] + "\nB,"),
}


@pytest.fixture
def tray(permea):
    (permea.folder / "scans").mkdir()
    permea.save(duct(), "scans/a.tif")
    permea.save(duct()[:, :6], "scans/b.tif")
    return permea


def batch(permea, text, *more, status=0):
    (permea.folder / "list.csv").write_bytes(text.encode())
    return permea.json("batch", "list.csv", "--pore", 0, *more, status=status)["samples"]


def column(samples, key):
    return [sample.get(key) for sample in samples]


def k_of(samples):
    return [sample["axes"]["z"]["permeability_m2"] for sample in samples]


def table(permea):
    return read_rows(permea.folder / "out/batch.csv")


def test_each_row_equals_its_own_run(tray):
    samples = batch(tray, LIST, "--out", "out")
    own = [
        tray.json("permeability", "scans/a.tif", "--voxel-size", "2.5um", "--threshold", 100.5),
        tray.json("permeability", "scans/b.tif", "--voxel-size", "5.345um", "--pore", 0),
    ]
    assert k_of(samples) == k_of(own)
    assert [float(row["permeability_m2"]) for row in table(tray)] == near(k_of(own))
    assert k_of([json.loads((tray.folder / "out/samples/B/result.json").read_text())]) == k_of(own[1:])


@pytest.mark.parametrize("variant", VARIANTS)
def test_lists_as_people_save_them(tray, variant):
    samples = batch(tray, VARIANTS[variant])
    assert column(samples, "name") == ["A", "B"]
    assert column(samples, "voxel_size_m") == near([2.5e-6, 5.345e-6])
    assert samples[0]["threshold"] in (100, 100.5)


def test_a_plain_list_from_a_case_file(tray):
    (tray.folder / "scans/list.txt").write_text("# the tray\na.tif\n\nb.tif\n../scans/a.tif\n")
    (tray.folder / "case.ini").write_text(
        "[batch]\ninput = scans/list.txt\nvoxel-size = 1um\npore = 0\naxis = all\nout = out"
    )
    assert column(tray.json("run", "case.ini")["samples"], "name") == ["a", "b", "a~2"]
    assert [row["name"] + row["axis"] for row in table(tray)][:4] == ["ax", "ay", "az", "bx"]


def test_a_bad_sample_spares_the_rest(tray):
    (tray.folder / "cut.tif").write_bytes((tray.folder / "scans/a.tif").read_bytes()[:500])
    rows = 'cut.tif,1um\nabsent.tif,1um\nscans/a.tif,1\nscans/a.tif,1um,"12,500"\n,1um\nscans/a.tif,1um\n'
    samples = batch(tray, "input,voxel-size,threshold\n" + rows, "--out", "out", status=2)
    assert column(table(tray), "status") == ["failed"] * 5 + ["done"]
    for sample, words in zip(
        samples, ["cut.tif", "absent.tif", "line 4: --voxel-size", "may mean", "no input"], strict=False
    ):
        assert words in sample["error"]


def test_an_unconverged_sample_is_marked_and_tried_again(tray):
    text = "input,voxel-size,max-steps\nscans/a.tif,1um,3\nscans/b.tif,1um,\n"
    for second in ("done", "skipped"):
        assert column(batch(tray, text, "--out", "out", status=3), "status") == ["unconverged", second]


def test_a_rerun_redoes_only_what_changed(tray):
    def statuses(text, *more):
        return column(batch(tray, text, "--out", "out", *more), "status")

    assert statuses(LIST) == ["done", "done"]
    first = table(tray)
    assert statuses(LIST, "--threads", 1) == ["skipped", "skipped"]
    assert table(tray) == [{**row, "status": "skipped"} for row in first]
    assert statuses(LIST, "--voxel-size", "9um") == ["skipped", "skipped"], "both rows have their own"
    changed = LIST.replace("2.5um", "3um")
    assert statuses(changed) == ["done", "skipped"]
    tray.save(duct()[:, 1:7], "scans/b.tif")
    assert statuses(changed) == ["skipped", "done"]
    (tray.folder / "out/samples/A/result.json").write_text("{")
    assert statuses(changed) == ["done", "skipped"]
    assert statuses(changed, "--sides", "mirror") == ["done", "done"]


def test_with_resume_a_finished_sample_is_redone_if_it_changed(tray):
    first = batch(tray, LIST, "--out", "out", "--resume")
    changed = LIST.replace("2.5um", "5um")
    second = batch(tray, changed, "--out", "out", "--resume")
    assert column(second, "status") == ["done", "skipped"]
    assert k_of(second)[0] == near(4 * k_of(first)[0])
    batch(tray, changed, "--out", "out", "--resume", "--fields", "none")
    assert not list(tray.folder.glob("out/samples/*/*.vti"))


def test_a_rerun_sees_one_changed_slice(permea):
    (permea.folder / "slices").mkdir()
    for z in range(3):
        tifffile.imwrite(permea.folder / f"slices/{z}.tif", np.eye(4, dtype=np.uint8))
    line = (permea, "slices/\n", "--voxel-size", "1um", "--out", "out")
    assert column(batch(*line) + batch(*line), "status") == ["done", "skipped"]
    tifffile.imwrite(permea.folder / "slices/1.tif", np.ones((4, 4), np.uint8))
    assert k_of(batch(*line)) == [0]


def test_a_laboratorys_columns(tray):
    text = "input,voxel-size,Porosity,Density (g/cm3),velocity\nscans/a.tif,1um,21.5,2.65,1mm/s\n"
    (sample,) = batch(tray, text, "--pressure-drop", "5Pa", "--out", "out")
    assert (sample["status"], sample["notes"]) == ("done", {"Porosity": "21.5"})
    assert (
        "'Density (g/cm3)' is taken for the option --density" in (tray.folder / "out/result.json").read_text()
    )


def test_a_sample_that_now_fails_is_said_to_keep_its_earlier_answer(tray):
    batch(tray, LIST, "--out", "out")
    (tray.folder / "scans/a.tif").write_text("spoilt")
    done = tray.run("batch", "list.csv", "--pore", 0, "--out", "out", "--json")
    assert json.loads(done.stdout)["warnings"] == ["out/samples/A still holds the answer of an earlier run"]


def test_names_and_notes_stay_text(tray):
    text = 'name,input,treshold\n../up,scans/a.tif,=1+1\n"a,""b""",scans/a.tif,\n'
    (tray.folder / "list.csv").write_text(text)
    result = tray.json("batch", "list.csv", "--pore", 0, "--voxel-size", "1um", "--out", "out")
    assert "'treshold' names no option" in result["warnings"][0]
    assert sorted(os.listdir(tray.folder / "out/samples")) == ["_._up", 'a,"b"']
    assert [(row["name"], row["note: treshold"]) for row in table(tray)] == [
        ("../up", "'=1+1"),
        ('a,"b"', ""),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no row of headings"),
        ("input,pore\n", "lists no sample"),
        ("a.tif,1um\n", "'input'"),
        ("input,pore,Pore\na,0,1\n", "two columns"),
    ],
    ids=range(4),
)
def test_a_bad_list_writes_nothing(permea, text, words):
    (permea.folder / "list.csv").write_text(text)
    assert words in permea.refusal("batch", "list.csv", "--out", "out")
    assert os.listdir(permea.folder) == ["list.csv"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=lambda number: number.name)
def test_an_interrupted_batch_loses_nothing(tray, number):
    """Plain stepping at this viscosity would need millions of steps."""
    tray.save(blobs(porosity=0.95), "slow.tif")
    text = "input,plain,lattice-viscosity,tolerance,max-steps\n"
    text += "scans/a.tif\nslow.tif,yes,0.01,1e-12,1e12\nscans/b.tif\n"
    (tray.folder / "list.csv").write_text(text)
    options = ("--voxel-size", "1um", "--out", "out")
    with subprocess.Popen(
        [PROGRAM, "batch", "list.csv", "--pore", "0", *options], cwd=tray.folder, stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not (tray.folder / "out/samples/slow").exists():
            time.sleep(0.01)
        process.send_signal(number)
    assert process.returncode == (3 if number == signal.SIGINT else -number)
    assert column(table(tray), "status")[::2] == ["done", "pending"]
    rerun = batch(tray, text.replace(",yes,0.01,1e-12,1e12", ",,,0.5"), *options)
    assert column(rerun, "status") == ["skipped", "done", "done"]


def test_ranks_take_the_samples_in_turn(tray):
    text = LIST + "C,absent.tif,1um\nD,scans/a.tif,1um,255\n"
    alone = batch(tray, text, status=2)
    shared = batch(tray.on_ranks(2), text, "--out", "out", status=2)
    assert column(shared, "status") == column(table(tray), "status") == ["done", "done", "failed", "done"]
    assert k_of(shared[:2]) == near(k_of(alone[:2]))
