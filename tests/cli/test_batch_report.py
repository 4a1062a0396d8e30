"""A tray as it is handed in: its fits, its doubtful plugs, the user's columns and the laboratory's values."""

import csv
import io
import re

import numpy as np
import pytest
import scipy.stats
from conftest import Permea
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from report_files import Report
from samples import duct, near
from tables import read_rows

BLUE, MILLIDARCY = "#0072B2", 9.869233e-16
FILES = "--out out --fields none --streamlines 0 --solid-triangles 0"
LINE = f"batch list.csv --pore 0 --voxel-size 1um {FILES}".split()
LIST = """name,input,Well,note,Kair (mD),helium porosity
A,6.tif,<i>,=1+1,200,14
B,8.tif,N,,1,25
C,10.tif,N,,n/a,
D,12.tif,S,,9000,55
narrow,1.tif,S,,,
tight,shut.tif,S,,0.01,5
lost,absent.tif,S,,7,9
"""


@pytest.fixture(scope="module")
def tray(tmp_path_factory):
    """Square ducts. The third member holds the plugs that carry flow."""
    permea = Permea(tmp_path_factory.mktemp("tray"))
    for side in 1, 6, 8, 10, 12:
        pore = np.zeros((8, 16, 16), bool)
        pore[:, 1 : 1 + side, 1 : 1 + side] = True
        permea.save(pore, f"{side}.tif")
    pore[3] = False
    permea.save(pore, "shut.tif")
    (permea.folder / "list.csv").write_text(LIST)
    result = permea.json(*LINE, "--diffusion", "--note", "operator=Kari", status=2)
    return result, Report(permea.folder / "out"), result["samples"][:5], permea.folder / "out"


def figures(plugs, key):
    return np.array([plug["axes"]["z"][key] for plug in plugs])


def test_k_is_fitted_against_porosity_and_drawn_with_its_intervals(tray):
    result, page, plugs, _ = tray
    porosity, k, fit = (
        np.array([p["porosity"] for p in plugs]),
        figures(plugs, "permeability_mD"),
        result["fits"]["z"],
    )
    line = scipy.stats.linregress(porosity, np.log10(k))
    assert (fit["count"], fit["intercept"], fit["slope"], fit["r_squared"]) == near(
        (5, line.intercept, line.slope, line.rvalue**2)
    )
    assert f"{line.slope:.4g} φ" in page.text and f"R² is {line.rvalue**2:.3g}" in page.text
    chart = page.chart("k against porosity")
    trend, *bars, unbounded = (chart.reading(points[:, 1], "y", log=True) for _, points in chart.lines)
    assert trend == near(
        10 ** (line.intercept + line.slope * np.array([porosity.min(), porosity.max()])), 0.01
    )
    assert np.array(bars) == near(
        np.array([[i["low_mD"], i["high_mD"]] for i in figures(plugs, "interval")]), 0.01
    )
    assert unbounded[0] < np.min(bars) and unbounded[1] > np.max(bars)
    assert not re.search(r"\b(nan|inf|null)\b", page.source)


def test_straight_ducts_have_a_cementation_exponent_of_one(tray):
    """F = 1 / porosity, exactly."""
    result, page, _, _ = tray
    archie = result["fits"]["z"]["archie"]
    assert (archie["count"], archie["cementation_exponent"]) == near((5, 1), 1e-6)
    assert list(archie["free_fit"].values()) == near([1, 1, 1], 1e-6) and "m = 1, from 5 samples" in page.text


def test_doubtful_plugs_are_flagged_with_their_reasons(tray):
    result, page, _, folder = tray
    doubts = {plug["name"]: plug["doubts"] for plug in result["samples"] if plug["doubts"]}
    assert list(doubts) == ["narrow", "tight"] and page.finding("Doubtful").startswith(
        "narrow, tight: 2 of the 6"
    )
    assert "voxels wide" in page.finding("narrow") and "no upper bound" in page.finding("tight")
    chart = page.chart("k against porosity")
    assert chart.symbols("none") == near(chart.symbols(BLUE)[4:], 1e-3)  # the rings
    assert {
        row["name"]: row["doubts"].split(" | ") for row in read_rows(folder / "batch.csv") if row["doubts"]
    } == doubts


def test_the_users_columns_and_notes_reach_the_reports(tray):
    _, page, _, folder = tray
    assert ["A", "<i>", "=1+1", "200", "14"] in page.rows and "i" not in {tag for tag, _ in page.tags}
    own = Report(folder / "samples/A")
    assert page.notes["operator"] == own.notes["operator"] == "Kari" and own.notes["Well"] == "<i>"
    assert "<h1>Permeability of A</h1>" in own.source
    row = read_rows(folder / "batch.csv")[0]
    assert (row["note: operator"], row["note: note"]) == ("Kari", "'=1+1")


def test_the_laboratorys_values_stand_beside_ours(tray):
    result, page, plugs, folder = tray
    pairs, lab = [plugs[i] for i in (0, 1, 3)], np.array([200, 1, 9000])
    within = sum(
        i["low_mD"] <= k <= i["high_mD"] for i, k in zip(figures(pairs, "interval"), lab, strict=True)
    )
    found = result["laboratory"]
    assert (found["count"], found["within_interval"]) == (3, within) and page.grades[
        "Laboratory"
    ] == "caution"
    assert found["mean_ratio"] == near(scipy.stats.gmean(figures(pairs, "permeability_mD") / lab))
    chart = page.chart("k against the laboratory")
    assert chart.values(chart.symbols(BLUE), log=True)[0] == near([*lab, 0.01], 0.01)
    chart = page.chart("Porosity against the laboratory")
    assert chart.values(chart.symbols(BLUE))[0] == near([14, 25, 55, 5], 0.01)
    assert [row["lab_porosity"] for row in read_rows(folder / "batch.csv")][:3] == ["0.14", "0.25", ""]


def test_a_changed_note_costs_no_solve_and_is_told(permea):
    permea.save(duct())
    for heading, cell, told in ("well", "A", False), ("well,lab k (mD)", "A,5", False), ("well", "B", True):
        (permea.folder / "list.csv").write_text(f"input,{heading}\nsample.tif,{cell}\n")
        result = permea.json(*LINE)
        assert any("earlier note 'well'" in warning for warning in result["warnings"]) == told
    assert result["samples"][0]["status"] == "skipped" and result["fits"]["z"]["slope"] is None


def lab_values(permea, heading, cells):
    """They are read even though no input is there. Returns them, and the codes of what was said."""
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(
        [("input", *heading.split(";")), *(("absent", *c.split(";")) for c in cells)]
    )
    (permea.folder / "list.csv").write_text(text.getvalue())
    result = permea.json("batch", "list.csv", status=2)
    values = [plug.get("lab_permeability_mD", plug.get("lab_porosity")) for plug in result["samples"]]
    return values, {message["code"] for message in result["messages"]}


TAKEN, LEFT_OUT, NOTE = "column_as_lab", "lab_values_left_out", "column_as_note"


@pytest.mark.parametrize(
    ("heading", "cells", "values", "codes"),
    [
        (
            "lab k (mD)",
            ["12,5", "-", "2 D", "<0,01", "-999,25"],
            [12.5, None, 2000, None, None],
            {TAKEN, LEFT_OUT},
        ),
        ("Kair (mD);K_Klinkenberg_mD", ["10;8"], [8], {TAKEN, NOTE}),
        ("lab k", ["12", "13"], [None, None], {LEFT_OUT}),
        ("lab k (m2)", ["120"], [None], {LEFT_OUT}),
        ("lab k (mD)", ["1,250"], [None], {LEFT_OUT}),
        ("Lab porosity (%)", ["21.5", "0.8", "130"], [0.215, 0.008, None], {TAKEN, LEFT_OUT}),
        ("Porosity (He)", ["0.21", "19 %"], [0.21, 0.19], {TAKEN}),
        ("Porosity%", ["21"], [0.21], {TAKEN}),
        ("Lab porosity (%)", ["0.21", "0.19"], [None, None], {LEFT_OUT}),
        ("helium porosity", ["0.21", "19"], [None, None], {LEFT_OUT}),
        ("K (%);lab k error (mD);log k (mD);Kh (mD);lab k (10^-3 um2);k", ["2;2;2;2;2;2"], [None], {NOTE}),
    ],
    ids=range(11),
)
def test_a_laboratorys_units_are_not_guessed_in_silence(permea, heading, cells, values, codes):
    assert lab_values(permea, heading, cells) == (near(values), codes)


@settings(max_examples=12, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["lab k", "Kair", "Permeability", "KLINKENBERG PERM."]),
    st.sampled_from(["{} ({})", "{} [{}]", "{}（{}）", "{}_{}", "{} / {}", "{}, {}", "{} in {}"]),
    st.sampled_from(
        [
            ("mD", 1),
            ("MD", 1),
            ("darcy", 1e3),
            ("µD", 1e-3),
            ("m²", 1 / MILLIDARCY),
            ("um2", 1e-12 / MILLIDARCY),
        ]
    ),
    st.floats(1e-3, 1e4),
    st.sampled_from(".,"),
)
def test_any_heading_and_unit_give_the_same_k(permea, name, form, unit, k, mark):
    cell = f"{k / unit[1]:.9e}".replace(".", mark)
    assert lab_values(permea, form.format(name, unit[0]), [cell]) == (near([k], 1e-8), {TAKEN})
