"""The top of a sample's report: its date, name and notes, its means, and the doubts beside the answer."""

import datetime
import json
import os
import re
import shlex

import numpy as np
import pytest
import scipy.ndimage
import tifffile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from report_files import Report, number
from samples import blobs, duct, near

OUT = "--out out --overwrite --fields none --streamlines 0 --solid-triangles 0".split()


def report(permea, *arguments):
    return permea.json("permeability", *arguments, *OUT), Report(permea.folder / "out")


def test_the_date_is_todays_unless_it_is_fixed(permea, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    before = datetime.date.today()
    _, page = report(permea, *permea.save(duct()))
    assert before <= datetime.date.fromisoformat(page.notes["Date"]) <= datetime.date.today()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000000")
    _, page = report(permea, *permea.save(duct()), "--note", "Name=Plug 7")
    assert page.notes["Date"] == "2001-09-09" and "<h1>Permeability of Plug 7</h1>" in page.source


TEXTS = st.lists(
    st.sampled_from(["<b>", "</li>", "&amp;", '"', "'", "\\", "岩", "%s", "a --pore 1", "."]),
    min_size=1,
    max_size=3,
).map("".join)


@settings(max_examples=5, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(TEXTS, TEXTS.map("=".__add__), min_size=2, max_size=6))
def test_notes_stay_text(permea, notes):
    flags = [f"--note={key}={value}" for key, value in notes.items()]
    result, page = report(permea, *permea.save(duct()), *flags)
    assert result["notes"] == notes and page.notes == notes | {"Date": page.notes["Date"]}
    assert sum(tag == "li" for tag, _ in page.tags) == len(notes) + 1


def test_the_notes_of_a_case_file_add_up_with_those_of_the_command_line(permea):
    permea.save(duct())
    (permea.folder / "case.ini").write_text(
        "command = permeability\ninput = sample.tif\nvoxel-size = 1um\npore = 0\n"
        "note = well = A\nnote = remark=it's not --pore 1 --median\n"
    )
    result = permea.json("run", "case.ini", "--note", "well=B", "--threshold", 9, *OUT)
    assert result["notes"] == {"well": "B", "remark": "it's not --pore 1 --median"}
    line = shlex.split(re.search(r"permea permeability .*? --json", Report(permea.folder / "out").text)[0])
    assert json.loads(permea.run(*line[1:]).stdout)["notes"] == result["notes"]


def test_bad_notes(permea):
    line = "inspect", *permea.save(duct())
    for note, words in ("well", "KEY=VALUE"), (" =A", "KEY=VALUE"), ("a=" + "b" * 256, "shorten"):
        assert words in permea.refusal(*line, "--note", note)
    assert "32 notes" in permea.refusal(*line, *(f"--note={i}=a" for i in range(33)))
    assert permea.json(*line, "--note", os.fsdecode(b"gr\xe8s=1"))["notes"] == {"gr\ufffds": "1"}


def test_a_resumed_run_keeps_its_notes_unless_it_has_new_ones(permea):
    line = *permea.save(duct()), "--resume"
    report(permea, *line, "--note", "well=A", "--note", "depth=2")
    for more, notes in ((), {"well": "A", "depth": "2"}), (("--note", "well=B"), {"well": "B"}):
        result, page = report(permea, *line, *more)
        assert (
            result["checkpoint"]["resumed"]
            and result["notes"] == notes
            and page.notes["well"] == notes["well"]
        )


def test_the_mean_and_kv_kh(permea):
    line = *permea.save(blobs(shape=(10, 12, 14), porosity=0.7)), "--axis", "all"
    result, page = report(permea, *line)
    k = np.array(
        [
            [a["permeability_mD"], a["interval"]["low_mD"], a["interval"]["high_mD"]]
            for a in result["axes"].values()
        ]
    )
    kh, mean, ratio = np.sqrt(k[0] * k[1]), result["mean"], result["kv_kh"]
    assert [mean["permeability_mD"], mean["interval"]["low_mD"], mean["interval"]["high_mD"]] == near(
        np.cbrt(k.prod(0))
    )
    assert (result["horizontal"]["permeability_mD"], ratio["value"]) == near((kh[0], k[2, 0] / kh[0]))
    assert (
        k[2, 1] / kh[2] < ratio["low"] < k[2, 1] / kh[0] and k[2, 2] / kh[0] < ratio["high"] < k[2, 2] / kh[1]
    )
    shown = [number(figure) for _, figure, _ in page.headlines[3:5]]
    assert shown == near([mean["permeability_mD"], ratio["value"]], 0.05)  # two digits
    printed = permea.run("permeability", *line).stdout
    assert f"= {shown[0]:g} mD, from" in printed.splitlines()[3] and f"x and y: {shown[1]:g}, from" in printed


def test_means_with_no_path_or_no_interval(permea):
    layers = np.ones((8, 6, 6), bool)
    layers[3] = False
    result, page = report(permea, *permea.save(layers), "--axis", "all")
    assert (
        result["kv_kh"] == {"value": 0, "low": 0, "high": None}
        and result["horizontal"]["permeability_mD"] > 0
    )
    assert result["mean"]["permeability_mD"] == 0 and result["mean"]["interval"]["high_mD"] is None
    assert "No path of pores joins the two end faces along z" in page.beside
    result, page = report(permea, *permea.save(duct()), "--axis", "all", "--walls", "voxel")
    assert (
        result["kv_kh"] == {"value": None, "low": None, "high": None} and result["mean"]["interval"] is None
    )
    assert "kh is 0" in page.text and not re.search(r"\bnan\b", page.text)


def test_a_warning_stands_beside_the_answer_and_takes_the_ticks_away(permea):
    """The walls are so sharp that neither threshold moves them, and the study finds no change."""
    grey = np.where(duct(), 50, 200) + np.random.default_rng(1).normal(0, 4, duct().shape)
    grey[0, 0, :4] = [68, 72, 123, 127]  # for the steps to pass
    tifffile.imwrite(permea.folder / "grey.tif", grey.astype(np.float32))
    line = "grey.tif", "--voxel-size", "1um", "--threshold-step", 4, "--threshold"
    result, page = report(permea, *line, 125)
    assert not result["warnings"] and page.grades["Threshold"] == "good" and "Threshold" not in page.beside
    assert result["axes"]["z"]["interval"]["advice"] in page.beside
    result, page = report(permea, *line, 70)
    (warning,) = (m["text"] for m in result["messages"] if m["code"] == "threshold_far")
    assert max(abs(point["change"]) for point in result["axes"]["z"]["threshold_study"]["points"]) < 0.1
    assert page.grades["Threshold"] == page.grades["Interval"] == "caution"
    assert warning[1:] in page.beside and "Threshold" in page.beside and page.text.count(warning[1:]) == 1


def test_the_porosity_along_a_core(permea):
    """Interpolated walls add to the voxels' count, and the curve has to as well."""
    pore = blobs(shape=(16, 20, 20))
    grey = scipy.ndimage.gaussian_filter(np.where(pore, 50.0, 200.0), 0.7)
    tifffile.imwrite(permea.folder / "grey.tif", grey.astype(np.uint8))
    line = "grey.tif", *"--voxel-size 1um --core 10,10,8".split()
    permea.json("voxelize", *line, "--output", "mask.tif")
    counts = (tifffile.imread(permea.folder / "mask.tif") == 0).sum((1, 2))

    def check(result, page):
        chart = next(chart for chart in page.charts if chart.title == "Porosity")
        percent = chart.values(chart.lines[0][1])[1]
        assert percent == pytest.approx(100 * result["porosity"] * counts / counts.mean(), abs=0.02)
        assert result["porosity"] > 1.8 * counts.mean() / 400
        return result

    line = *line, "--backend", "cpu", "--tolerance", 0.1
    check(*report(permea, *line, "--resume"))
    assert check(*report(permea, *line, "--resume"))["checkpoint"]["resumed"]
    assert check(*report(permea.on_ranks(2), *line))["ranks"] == 2
