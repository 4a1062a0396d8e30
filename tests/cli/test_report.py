"""report.html says what result.json says, and draws what the fields hold."""

import hashlib
import json
import os
import re
import shlex

import meshes
import numpy as np
import pytest
import tifffile
from conftest import ROOT
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from report_files import Report, number, numbers
from samples import blobs, duct, near, spanning

SOLID, FLOWING, IDLE, BLUE = 0xCFCFCF, 0x1F5F99, 0xE69F00, "#0072B2"


def report(permea, *arguments, status=0):
    result = permea.json("permeability", *arguments, "--out", "out", "--overwrite", status=status)
    page = Report(permea.folder / "out")
    assert not re.search(r"\b(nan|inf|null)\b", re.sub(r'href="[^"]*"', "", page.source))
    return result, page


def shown(figure):
    """Rounded to four digits."""
    return near(figure, 5e-4)


def earned(figure):
    """Rounded to two digits or more."""
    return pytest.approx(figure, abs=10 ** np.floor(np.log10(figure) - 1) / 2)


def headline_figures(page, unit):
    return [number(figure) for _, figure, own in page.headlines if own == unit]


def test_the_report_reads_only_keys_that_a_command_writes():
    """The compiler rejects a key that is not listed, but not one that is listed and never written."""
    sources = {path: path.read_text() for path in ROOT.glob("src/**/*.[ch]")}
    writers = "".join(text for text in sources.values() if "summary_put(" in text)
    (header,) = (path for folder in ("io", "src") for path in (ROOT / folder).rglob("result_keys.h"))
    listed = re.search(r"#define RESULT_KEYS(.*?)/\*", header.read_text(), re.S)[1]
    assert set(re.findall(r"\w+", listed)) == set(re.findall(r"\bKEY\(\s*(\w+)\)", writers))
    # A path with a space in it would compile, and lead nowhere.
    assert not re.findall(r"\bKEY\(\s*[\w.]+\s+[\w.]", "".join(sources.values()))
    readers = "".join(text for text in sources.values() if "html_print(" in text)
    assert "KEY(" in readers and not re.findall(r'(?:_at|text_is)\([\w.>-]+,\s+"\w.*', readers)


def test_the_answer_comes_first_on_a_page_that_needs_no_other_file(permea):
    result, page = report(permea, *permea.save(blobs()))
    flow = result["axes"]["z"]
    assert headline_figures(page, "mD") == [earned(flow["permeability_mD"])]
    low, high = map(number, re.search(r"([\d.]+) to ([\d.]+) mD", page.text).groups())
    assert 0.9 * flow["interval"]["low_mD"] < low <= flow["interval"]["low_mD"]
    assert 1.1 * flow["interval"]["high_mD"] > high >= flow["interval"]["high_mD"]
    assert flow["interval"]["advice"] in page.finding("Interval")
    assert headline_figures(page, "%") == [shown(100 * result["porosity"])]
    assert page.source.index('class="answer"') < page.source.index("<dl>") < page.source.index("<h2>")
    assert page.grades["Solver"] == "good" and flow["steps"] in numbers(page.finding("Solver"))
    assert page.grades["Laboratory"] == "open" and not page.alarms and result["version"] in page.text
    addresses = [a[key] for _, a in page.tags for key in ("href", "src") if key in a]
    assert addresses and all(address.startswith("data:image/png") for address in addresses)
    assert not {"script", "link"} & {tag for tag, _ in page.tags} and "url(" not in page.source


@pytest.mark.parametrize("axis", "xyz")
def test_slices_show_the_field(permea, read, axis):
    pore = blobs(porosity=0.45)
    _, page = report(permea, *permea.save(pore), "--axis", axis, "--pressure-drop", "10Pa")
    field, flowing = read(permea.folder / f"out/flow_{axis}.vti"), spanning(pore, axis)
    cut = {"x": lambda a: a[9], "y": lambda a: a[9].T, "z": lambda a: a[:, 10].T}[axis]
    kinds = np.where(flowing, FLOWING, np.where(pore, IDLE, SOLID))
    assert (page.chart("Segmentation").picture() == cut(kinds)).all()

    chart = page.chart("Pressure")
    bar, frame = chart.picture(1)[:, 0], chart.images[1]
    rows = (chart.picture()[cut(flowing)][:, None] == bar).argmax(1)
    drawn = chart.reading(float(frame["y"]) + float(frame["height"]) * rows / (len(bar) - 1), "bar")
    assert drawn == pytest.approx(cut(field.pressure)[cut(flowing)], abs=0.1)  # a shade is 0.08 Pa


def test_profiles_and_convergence_show_the_solve(permea, read):
    pore = blobs()
    result, page = report(permea, *permea.save(pore), "--pressure-drop", "10Pa")
    porosity, pressure = (
        next(c for c in page.charts if c.title == t and not c.images) for t in ("Porosity", "Pressure")
    )
    z, percent = porosity.values(porosity.line(BLUE))
    assert z == pytest.approx(np.arange(18) + 0.5, abs=0.02)
    assert percent == pytest.approx(100 * pore.mean((1, 2)), abs=0.1)
    means = read(permea.folder / "out/flow_z.vti").pressure.sum((1, 2)) / spanning(pore, "z").sum((1, 2))
    assert pressure.values(pressure.line(BLUE))[1] == pytest.approx(means, abs=0.02)
    errors = page.chart("Estimated error")
    assert errors.values(errors.symbols(BLUE))[0][-1] == pytest.approx(result["axes"]["z"]["steps"], abs=0.2)


def test_a_long_history_is_thinned_evenly_and_keeps_its_end(permea):
    slow = (*permea.save(np.ones((2, 20, 20), bool)), "--plain", "--lattice-viscosity", 0.01)
    _, page = report(permea, *slow, "--tolerance", 1e-12, "--max-steps", 7000, status=3)
    chart = page.chart("Estimated error")
    steps = chart.values(chart.symbols(BLUE))[0]
    assert 60 < len(steps) <= 128 and steps[-1] == pytest.approx(7000, abs=3)
    assert np.ptp(np.diff(steps[:-1])) < 3


def test_a_lone_channel_is_not_missed(permea):
    pore = np.zeros((6, 20, 8), bool)
    pore[:, 1:4, 2:6] = True
    _, page = report(permea, *permea.save(pore))
    assert (page.chart("Segmentation at y = 3.5").picture() == FLOWING).sum() == 6 * 4


def test_runs_without_an_ordinary_answer(permea):
    _, page = report(permea, *permea.save(blobs()), "--max-steps", 5, status=3)
    assert len(page.alarms) == 1 and page.grades["Solver"] == "bad"
    assert page.source.index('class="alarm"') < page.source.index('class="answer"')

    blocked = duct()
    blocked[6] = False
    _, page = report(permea, *permea.save(blocked))
    assert headline_figures(page, "mD") == [0] and not page.alarms and page.grades["Interval"] == "caution"
    assert page.grades["Solver"] == "good" and numbers(page.finding("Solver")) == [0]  # k, and no steps
    assert [chart.title[:6] for chart in page.charts] == ["Segmen", "Across", "Porosi"]

    result, page = report(
        permea, *permea.save(blobs(porosity=0.8)[:1]), "--depth", "infinite", "--axis", "all"
    )
    assert page.grades["Two dimensions"] == "caution"
    assert headline_figures(page, "mD") == [earned(result["axes"][axis]["permeability_mD"]) for axis in "xy"]


def test_studies_have_their_sections(permea):
    grey = np.where(blobs(porosity=0.7), 40, 160) + np.random.default_rng(1).integers(0, 80, (18, 20, 22))
    tifffile.imwrite(permea.folder / "grey.tif", grey.astype(np.uint8))
    options = "--threshold 110 --threshold-step 3 --size-study nested --pore-sizes --diffusion --extrapolate"
    result, page = report(permea, "grey.tif", "--voxel-size", "1um", *options.split())
    flow = result["axes"]["z"]
    assert page.row("Extrapolated to a fine grid (mD)") == [shown(flow["extrapolated_permeability_mD"])]
    assert page.row("Formation factor") == [shown(flow["formation_factor"])]
    assert page.row("Hydraulic tortuosity") == [shown(flow["streamlines"]["tortuosity"])]
    assert not any("–" in row for row in page.rows if len(row) == 2)
    assert page.grades["Sample size"] == (
        "good" if flow["size_study"]["verdict"] == "representative" else "caution"
    )
    worst = max(abs(point["change"]) for point in flow["threshold_study"]["points"])
    assert page.grades["Threshold"] == ("caution" if worst > 0.1 else "good")
    assert (
        flow["interval"]["high_m2"] > 1.3 * flow["permeability_m2"] and page.grades["Interval"] == "caution"
    )
    assert flow["size_study"]["reason"] in page.text
    chart = page.chart("k against the threshold")
    thresholds, k = chart.values(chart.line(BLUE))
    assert thresholds == pytest.approx([107, 110, 113], abs=0.05)
    assert list(k) == near([point["permeability_mD"] for point in flow["threshold_study"]["points"]], 0.005)
    assert {"k against size", "Pore sizes", "Breakthrough"} <= {chart.title for chart in page.charts}


@pytest.mark.parametrize(("gap", "expected"), [(3, 3 / 16), (3.3, 1 / 4)])
def test_the_methods_give_the_lambda_that_was_used(permea, gap, expected):
    """Interpolated walls that all lie on voxel faces keep that of voxel walls."""
    source = meshes.save_stl(permea, meshes.box([0, 0, 0], [4, 1, 4]), meshes.box([0, 1 + gap, 0], [4, 6, 4]))
    options = "--reynolds 1 --ends periodic --voxel-size 1um --walls interpolated --out out".split()
    assert permea.json("pressure-drop", *source, *options)["lambda"] == expected
    assert re.findall(r"Λ = (\d\.\d+)", Report(permea.folder / "out").text) == [str(expected)]


def test_a_batch_has_its_table_and_its_plot(permea):
    for name, porosity in (("a.tif", 0.6), ("b.tif", 0.7)):
        _, *options = permea.save(blobs(porosity=porosity), name)
    (permea.folder / "list.csv").write_text("name,input\n<i>,a.tif\nlost,none.tif\nB,b.tif\n")
    first, lost, last = permea.json("batch", "list.csv", *options, "--out", "out", status=2)["samples"]
    page, k = Report(permea.folder / "out"), [s["axes"]["z"]["permeability_mD"] for s in (first, last)]
    assert page.grades["Samples"] == "bad" and numbers(page.finding("Samples")) == [2, 3]
    assert page.grades["Failed"] == "bad" and lost["error"] in page.finding("Failed")
    assert page.row("<i>")[:3] == [1, 60, earned(k[0])]
    chart = page.chart("k against porosity")
    x, y = chart.symbols(BLUE).T
    assert [*chart.reading(x, "x"), *chart.reading(y, "y", log=True)] == near([60, 70, *k], 0.005)
    assert headline_figures(Report(permea.folder / "out/samples/B"), "mD") == [earned(k[1])]


def test_checksums_are_those_of_the_files(permea):
    def digest(*names):
        return hashlib.sha256(b"".join((permea.folder / name).read_bytes() for name in names)).hexdigest()

    stack, rest = np.where(duct(), 0, 255).astype(np.uint8), ("--voxel-size", "1um", "--pore", 0)
    result, page = report(permea, *permea.save(duct()))
    assert result["input_sha256"] == digest("sample.tif") and digest("sample.tif") in page.text
    assert "input_sha256" not in permea.json("permeability", "sample.tif", *rest)

    (permea.folder / "slices").mkdir()
    for z, image in enumerate(stack):
        tifffile.imwrite(permea.folder / f"slices/s{z}.tif", image)
    (permea.folder / "slices/log.txt").write_text("not a slice")
    for threads in (1, 2):  # with more than one, it is taken beside the solve
        result, _ = report(permea, "slices", *rest, "--threads", threads)
        assert result["input_sha256"] == digest(*(f"slices/s{z}.tif" for z in range(12)))
        assert result["input_files"] == 12

    stack.tofile(permea.folder / "a.raw")
    (permea.folder / "a.mhd").write_text(
        "NDims = 3\nDimSize = 14 10 12\nElementType = MET_UCHAR\nElementDataFile = a.raw\n"
    )
    assert report(permea, "a.mhd", *rest)[0]["input_sha256"] == digest("a.mhd", "a.raw")


def test_the_command_on_the_page_repeats_a_case(permea):
    permea.save(blobs(), "it's a scan.tif")
    (permea.folder / "case.ini").write_text(
        "command = permeability\ninput = it's a scan.tif\nvoxel-size = 2 um\npore = 0\nmedian = no\n"
        "fill-cavities = yes\ncrop = 2:20,0:20,0:12\naxis = y\n"
    )
    first = permea.json("run", "case.ini", "--axis", "x", "--out", "out")
    line = shlex.split(re.search(r"permea permeability .*? --json", Report(permea.folder / "out").text)[0])
    again = json.loads(permea.run(*line[1:]).stdout)
    assert again["axes"]["x"]["permeability_m2"] == first["axes"]["x"]["permeability_m2"]


@settings(max_examples=8, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.sampled_from(["<b>", "<script>", "<!--", "&amp;", '"', "'", "é", "岩", "#u", "%s"]),
        min_size=2,
        max_size=5,
    )
)
def test_a_name_stays_text(permea, parts):
    _, plain = report(permea, *permea.save(duct()))
    name = "a" + "".join(parts) + ".tif"
    _, page = report(permea, *permea.save(duct(), name))
    assert page.text.count(name) == plain.text.count("sample.tif") - ("'" in name) >= 3  # a shell quotes it
    assert [tag for tag, _ in page.tags] == [tag for tag, _ in plain.tags]


def test_a_name_that_is_not_utf8_leaves_a_valid_page(permea):
    _, page = report(permea, *permea.save(duct(), os.fsdecode(b"gr\xe8s.tif")))
    assert "gr\ufffds.tif" in page.text


@pytest.mark.parametrize(
    "line",
    ["permeability --axis all --tolerance 0.01", "pressure-drop --velocity 1mm/s --run-in 2um --run-out 3um"],
)
def test_ranks_draw_the_same_page(permea, line):
    command, *options = line.split()
    arguments = (command, *permea.save(blobs(shape=(16, 8, 10), porosity=0.7)), *options, "--backend", "cpu")
    permea.on_ranks(2).json(*arguments, "--out", "shared")
    permea.json(*arguments, "--out", "alone")
    shared, alone = Report(permea.folder / "shared"), Report(permea.folder / "alone")
    assert "2 ranks" in shared.text and re.search("[0-9a-f]{64}", alone.text)[0] in shared.text
    assert [chart.title for chart in shared.charts] == [chart.title for chart in alone.charts]
    for ours, theirs in zip(shared.charts, alone.charts, strict=True):
        if ours.images:
            channels = [chart.picture()[..., None] >> [0, 8, 16] & 255 for chart in (ours, theirs)]
            assert np.abs(channels[0] - channels[1]).max() <= 6  # one shade
        elif ours.title in ("Porosity", "Pressure"):
            lines = [[points for _, points in chart.lines] for chart in (ours, theirs)]
            assert np.concatenate(lines[0]) == pytest.approx(np.concatenate(lines[1]), abs=0.5)
