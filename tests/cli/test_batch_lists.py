"""A laboratory's table as a batch list: no sample, name or note is lost, and no number is guessed."""

import csv
import io
import os

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from report_files import Report
from samples import near
from tables import read_rows

QUICK = ("--pore", 0, "--voxel-size", "1um", "--grid-error", "off")
OUT = ("--out", "out", "--fields", "none", "--streamlines", 0, "--solid-triangles", 0)


@pytest.fixture
def tray(permea):
    permea.save(np.ones((2, 2, 2), bool), "a.tif")
    return permea


def batch(permea, text, *more, status=0):
    (permea.folder / "list.csv").write_text(text)
    return permea.json("batch", "list.csv", *QUICK, *more, status=status)


def column(result, key):
    return [sample.get(key) for sample in result["samples"]]


def test_a_hash_starts_a_name_or_a_comment(tray):
    names = ["#A1", '"# 7"', "# 8", "#Top", '"# B"', "# C", "## 9"]
    text = "name,input\n" + "".join(f"{name},a.tif\n" for name in names)
    result = batch(tray, text + '# one, two, three\n#broken\n# 2 broke, sorry\n"# so, there"\n')
    assert column(result, "name") == ["#A1", "# 7", "# 8", "#Top", "# B"]
    assert any("left out 2 row(s) of list.csv as comments, from line 7" in n for n in result["notices"])


@pytest.mark.parametrize("headings", ["", "input\n"])
def test_a_hash_starts_a_files_name(tray, headings):
    tray.save(np.ones((2, 2, 2), bool), "#top.tif")
    assert column(batch(tray, headings + "#top.tif\n#a.tif\n#plugs\na.tif\n"), "name") == ["#top", "a"]


def test_the_table_and_the_report_show_the_users_names(tray):
    names = ["15/9-F-11", "15_9-F-11", "15/9-f-11", "x" + "ø" * 80]
    batch(tray, "name,input\n" + "".join(f"{name},a.tif\n" for name in names), *OUT)
    rows = read_rows(tray.folder / "out/batch.csv")
    assert [row["name"] for row in rows] == names
    folders = [row["folder"] for row in rows]
    assert folders == ["15_9-F-11", "15_9-F-11~2", "15_9-f-11~3", "x" + "ø" * 55]
    assert sorted(os.listdir(tray.folder / "out/samples")) == sorted(folders)
    text = Report(tray.folder / "out").text
    assert all(name in text for name in names)


@settings(max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text("#aA/_.~2,ø", min_size=1, max_size=3), min_size=1, max_size=30))
def test_any_names_come_back_with_folders_of_their_own(tray, names):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([("name", "input"), *((n, "absent") for n in names)])
    result = batch(tray, text.getvalue(), status=2)
    assert column(result, "name") == names
    assert len({f.lower() for f in column(result, "folder") if "/" not in f and f[0] != "."}) == len(names)


def test_every_note_is_kept_and_numbers_stay_numbers(tray):
    long = "w" * 9000
    text = f"input,remark,remark,,remark (2),TVD,shift\na.tif,one,two,three,{long},-2510.5,-1+2\n"
    batch(tray, text, *OUT)
    (row,) = read_rows(tray.folder / "out/batch.csv")
    assert {key[6:]: cell for key, cell in row.items() if key.startswith("note: ")} == {
        "remark": "one",
        "remark (2)": "two",
        "column 4": "three",
        "remark (2) (2)": long,
        "TVD": "-2510.5",
        "shift": "'-1+2",
    }


@pytest.mark.parametrize(
    "notes",
    [
        {"Depth (m)": "2510.5", "Depth (ft)": "8236.5", "Core": "3"},
        {"depth": "2510,5 m", "Porosity (He)": "21", "Porosity (Hg)": "19", "Threshold (psi)": "12"},
        {"DEPTH": "2510-2511", "core": "C-12"},
    ],
)
def test_a_core_tables_columns_are_notes(tray, notes):
    text = f"input;{';'.join(notes)}\na.tif;{';'.join(notes.values())}\n"
    assert column(batch(tray, text), "notes") == [notes]


def test_a_channels_depth_is_still_the_option(tray):
    tray.save(np.ones((1, 3, 3), bool), "flat.tif")
    result = batch(tray, "input,Depth (um)\nflat.tif,4\nflat.tif,infinite\n")
    assert column(result, "shape") == [[3, 3, 4], [3, 3, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "input;voxel size (um)\na.tif;5.345\na.tif;900,5\n",
        'input,voxel size (um)\na.tif,5.345\na.tif,"900,5"\n',
        "input;voxel size\na.tif;5.345um\na.tif;900,5um\n",
        "input;voxel size (um)\na.tif;5,345\na.tif;900.5\n",
        "input;voxel size (um);mass\na.tif;5.345;1,5\na.tif;900.5um;2\n",
    ],
)
def test_decimals_or_thousands_are_not_guessed(tray, text):
    doubtful, clear = batch(tray, text, status=2)["samples"]
    assert "line 2" in doubtful["error"] and "may mean" in doubtful["error"]
    assert clear["voxel_size_m"] == near(900.5e-6)


def test_a_list_in_a_code_page_is_refused(tray):
    (tray.folder / "list.csv").write_bytes("name,input\nA,a.tif\nBrønn,a.tif\n".encode("cp1252"))
    refusal = tray.refusal("batch", "list.csv", *QUICK, *OUT)
    assert "line 3" in refusal and "'CSV UTF-8'" in refusal
    assert not (tray.folder / "out").exists()
