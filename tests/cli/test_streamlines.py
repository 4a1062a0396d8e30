"""streamlines_<axis>.vtp, and the figures that come from it."""

import zipfile
from xml.etree import ElementTree

import drop_runs
import hard_samples
import numpy as np
import pytest
import tifffile
from conftest import Permea
from flow_runs import ENDS, SIDES, as_input, solve, solve_input
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARRAY_AXIS, blobs, duct, near
from vtk_files import count_in_solid, read_image, read_lines

ONLY_LINES = {"out": "out", "fields": "none", "solid_triangles": 0}


def check_lines(path, figures, pore, axis, voxel_m=1e-6, corner_m=0):
    """What holds for every file of lines. Returns them."""
    lines, along = read_lines(path), "xyz".index(axis)
    assert len(lines) == figures["count"]
    assert count_in_solid(lines, pore, voxel_m, corner_m) == 0
    ends = np.array([(line.points[[0, -1]] - corner_m)[:, along] / voxel_m for line in lines])
    assert ends[:, 0] == pytest.approx(0, abs=1e-4)
    at_outlet = abs(ends[:, 1] - pore.shape[ARRAY_AXIS[axis]]) < 1e-4
    assert list(at_outlet) == [line.arrived for line in lines]
    assert figures["arrived_share"] == near(at_outlet.mean())
    assert all((np.diff(line.travel_time) >= 0).all() for line in lines)
    return lines


def trace(program, pore, axis="x", **options):
    run = solve(program, pore, axis=axis, **ONLY_LINES | options)
    return run, check_lines(program.folder / f"out/streamlines_{axis}.vtp", run.streamlines, pore, axis)


@pytest.mark.parametrize(("axis", "ends"), [("x", "pressure"), ("y", "periodic"), ("z", "pressure")])
def test_lines_in_a_duct_are_straight_and_keep_their_voxels_speed(solver, axis, ends):
    pore = np.moveaxis(duct(), 0, ARRAY_AXIS[axis])
    run, lines = trace(solver, pore, axis, ends=ends, tolerance=1e-5, fields="velocity", pressure_drop="3kPa")
    along, figures = "xyz".index(axis), run.streamlines
    assert (figures["count"], figures["arrived"]) == (1000, 1000)
    assert figures["tortuosity"] == near(1, 1e-6)
    velocity = read_image(solver.folder / f"out/flow_{axis}.vti").velocity[..., along]
    seeds = np.zeros(pore.shape)
    for line in lines:
        assert np.delete(np.ptp(line.points, axis=0), along).max() < 1e-9
        voxel = tuple((line.points[:2].mean(axis=0)[::-1] / 1e-6).astype(int))
        seeds[voxel] += 1
        assert line.speed == near(velocity[voxel], 1e-3)
        assert line.travel_time[-1] == near(12e-6 / velocity[voxel], 1e-3)
        assert line.pressure == pytest.approx(np.linspace(3000, 0, 13), abs=1)
    inflow = velocity.take(0, ARRAY_AXIS[axis])
    assert seeds.take(0, ARRAY_AXIS[axis]) == pytest.approx(1000 * inflow / inflow.sum(), abs=3)
    times = figures["travel_time_s"]
    assert times["pore_volume"] == near(pore.sum() * 1e-18 / run.flow_rate_m3_s, 1e-4)
    assert times["mean"] == near(times["pore_volume"], 0.01)


@pytest.mark.parametrize("side", [27, 32, 34])
def test_the_first_seeds_of_a_uniform_inflow_spread_both_ways(permea, side):
    """Sides with which one sequence or another would fall into step."""
    pore = np.ones((3, side, side), bool)
    drop_runs.sweep(
        permea, pore, velocity="1mm/s", tolerance=0.1, run_in=0, run_out=0, streamlines=120, out="out"
    )
    seeds = np.array([line.points[0, :2] for line in read_lines(permea.folder / "out/streamlines_z.vtp")])
    counts, *_ = np.histogram2d(*seeds.T / drop_runs.VOXEL / side, bins=3, range=[(0, 1)] * 2)
    assert counts == pytest.approx(np.full((3, 3), 120 / 9), abs=5)


def test_the_figures_are_those_of_the_lines_and_agree_with_the_field(solver):
    """For a flow with no closed eddies, the mean length is <|u|> / <u along> (Duda et al., Phys. Rev. E 84,
    2011). The 2 % allows for speeds that vary within a voxel."""
    run, lines = trace(solver, blobs(porosity=0.7), fields="velocity", streamlines=2000)
    figures, times = run.streamlines, [line.travel_time[-1] for line in lines]
    lengths = np.array([np.linalg.norm(np.diff(line.points, axis=0), axis=1).sum() for line in lines])
    assert figures["arrived"] == len(lines)
    assert figures["tortuosity"] == near(lengths.mean() / 22e-6, 1e-4)
    assert figures["tortuosity_error"] == near(lengths.std() / 22e-6 / np.sqrt(len(lines)), 1e-2)
    expected = np.percentile(times, range(0, 101, 5), method="nearest")
    assert figures["travel_time_s"]["percentiles"] == near(expected, 1e-2)
    named = [figures["travel_time_s"][key] for key in ("min", "p10", "median", "p90", "max")]
    assert named == near(expected[[0, 2, 10, 18, 20]], 1e-2)
    velocity = read_image(solver.folder / "out/flow_x.vti").velocity
    assert figures["tortuosity"] == near(
        np.linalg.norm(velocity, axis=3).sum() / velocity[..., 0].sum(), 0.02
    )


@pytest.mark.parametrize("ends", ["pressure", "periodic"])
def test_lines_cross_rows_that_are_balanced_in_several_spans(permea, ends):
    """A span has 1024 voxels along x. Turned to lie along z, the same sample has rows of four."""
    z, y, x = np.indices((4, 4, 1100))
    pore = (x % 7 > 1) | ((y + z + x // 7) % 3 > 0)
    options = {"ends": ends, "streamlines": 40, "tolerance": 0.01}
    along_x, along_z = (
        trace(permea, turned, axis, **options)[0].streamlines for turned, axis in ((pore, "x"), (pore.T, "z"))
    )
    assert along_x["arrived"] == along_z["arrived"] == 40
    assert along_x["tortuosity"] == near(along_z["tortuosity"], 0.01)


def test_a_slanting_slit_has_the_tortuosity_of_its_slope(permea):
    """It goes round the periodic sides, where the lines are cut."""
    _, y, x = np.indices((2, 16, 16))
    run, lines = trace(permea, (y - x) % 16 < 9, sides="periodic", ends="periodic", streamlines=100)
    assert run.streamlines["tortuosity"] == near(np.sqrt(2), 0.005)
    assert all(np.sum(~line.joined) == 1 for line in lines)


@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(
    st.sampled_from(
        ["barely_spanning", "rock", "speckle", "vug", "fracture", "one_voxel_long", "tight_layer"]
    ),
    st.integers(0, 99),
    st.sampled_from(SIDES),
    st.sampled_from(ENDS),
)
def test_lines_cross_hard_samples(tmp_path_factory, kind, seed, sides, ends):
    program, pore = Permea(tmp_path_factory.mktemp("lines")), hard_samples.make(kind, seed)
    run = solve(program, pore, sides=sides, ends=ends, streamlines=200, **ONLY_LINES)
    if run.stop_reason != "no_flow_path":
        check_lines(program.folder / "out/streamlines_x.vtp", run.streamlines, pore, "x")
        assert run.streamlines["arrived_share"] >= 0.98
        assert run.streamlines["tortuosity"] >= 1


@pytest.mark.parametrize(("depth", "pages"), [("infinite", 1), ("4um", 4)])
def test_lines_cross_an_image_of_one_page(permea, depth, pages):
    pore = drop_runs.disc((20, 30), (14, 9), 8)
    run = solve_input(permea, permea.save(pore)[0], pore=0, depth=depth, streamlines=100, **ONLY_LINES)
    check_lines(permea.folder / "out/streamlines_x.vtp", run.streamlines, pore.repeat(pages, axis=0), "x")
    assert run.streamlines["arrived"] == 100
    assert 1.01 < run.streamlines["tortuosity"] < 1.2


def test_lines_of_a_cropped_core_stay_in_it(permea):
    options = {"core": "11,10,8", "crop": "2:20,1:19,3:15", "axis": "z", "streamlines": 100, "out": "out"}
    run = solve_input(permea, permea.save(blobs())[0], pore=0, **options)
    pore = read_image(permea.folder / "out/flow_z.vti").pore > 0
    check_lines(permea.folder / "out/streamlines_z.vtp", run.streamlines, pore, "z", 1e-6, [2e-6, 1e-6, 3e-6])
    assert run.streamlines["arrived_share"] >= 0.98


@pytest.mark.parametrize("line", [("permeability",), ("pressure-drop", "--velocity", "1mm/s")])
def test_with_no_flow_path_the_file_is_empty(permea, line):
    pore = duct()
    pore[5] = False
    result = permea.json(*line, *permea.save(pore), "--out", "out")
    assert read_lines(permea.folder / "out/streamlines_z.vtp") == []
    assert {"solid.vtp", "view.py"} <= {path.name for path in (permea.folder / "out").iterdir()}
    for row in result.get("axes", {}).values():
        assert (row["streamlines"]["count"], row["streamlines"]["tortuosity"]) == (0, None)


def test_a_sweep_has_lines_for_each_point_and_leaves_the_buffers_out_of_their_figures(permea):
    buffers = {"run_in": drop_runs.voxels(5), "run_out": drop_runs.voxels(7)}
    result = drop_runs.sweep(
        permea, drop_runs.foam(), velocity="2,1mm/s", out="out", streamlines=99, **buffers
    )
    out, h = permea.folder / "out", drop_runs.VOXEL
    for point in result.points:
        pore, figures = read_image(out / point.field).pore > 0, point.streamlines
        lines = check_lines(out / figures["file"], figures, pore, "z", h, [0, 0, -5 * h])
        assert figures["arrived"] == 99
        within = [np.ptp(line.travel_time[abs(line.points[:, 2] / h - 6) < 6.0001]) for line in lines]
        assert figures["travel_time_s"]["median"] == near(np.median(within), 1e-4)
        assert figures["travel_time_s"]["pore_volume"] == near(
            drop_runs.foam().mean() * 12 * h / point.velocity_m_s, 0.01
        )
    assert (out / "streamlines_z.vtp").read_bytes() == (out / "streamlines_z_01.vtp").read_bytes()
    index = ElementTree.parse(out / "streamlines_z.pvd").iter("DataSet")
    listed = {entry.get("file"): float(entry.get("timestep")) for entry in index}
    assert listed == {"streamlines_z_01.vtp": 0.002, "streamlines_z_02.vtp": 0.001}


def test_an_eddy_across_a_periodic_end_is_no_part_of_the_flow(permea):
    """The wake of the disc reaches round to its front."""
    pore = drop_runs.disc((24, 24), (12, 12), 14)
    options = {"depth": "infinite", "axis": "x", "reynolds": 40, "tolerance": 0.01, "out": "out"}
    figures = drop_runs.point(permea, pore, **drop_runs.PERIODIC, **options).streamlines
    check_lines(permea.folder / "out/streamlines_x.vtp", figures, pore, "x", drop_runs.VOXEL)
    assert figures["returned"] > 0
    assert figures["count"] + figures["returned"] == 1000
    assert figures["arrived_share"] >= 0.98


def test_the_files_do_not_depend_on_the_threads(permea):
    sample = *as_input(permea, blobs(shape=(19, 20, 22))), "--voxel-size", "1um", "--sides", "periodic"
    for threads in (1, 3):
        permea.json("permeability", *sample, "--axis", "x", "--threads", threads, "--out", threads)
    for name in ("flow_x.vti", "streamlines_x.vtp", "solid.vtp", "view.py"):
        assert (permea.folder / "1" / name).read_bytes() == (permea.folder / "3" / name).read_bytes()


def test_the_printed_result_has_the_figures(permea):
    printed = permea.run("permeability", *permea.save(duct()), "--out", "out").stdout
    assert "100.0 % of 1000 lines reach the outlet; hydraulic tortuosity 1.000" in printed
    assert "paraview --script=out/view.py" in printed


@pytest.mark.parametrize(
    ("ranks", "axis", "sides", "ends"),
    [(2, "x", "periodic", "pressure"), (3, "z", "sealed", "pressure"), (3, "z", "mirror", "periodic")],
)
def test_lines_cross_between_ranks(permea, ranks, axis, sides, ends):
    """With the same values on the nodes the lines would be the same; they differ by the tolerance."""
    pore = blobs(shape=(13, 10, 12), porosity=0.7)
    options = {"sides": sides, "ends": ends, "tolerance": 1e-6, "precision": "double", "streamlines": 100}
    alone, lines = trace(permea, pore, axis, **options)
    shared, shared_lines = trace(permea.on_ranks(ranks), pore, axis, **options)
    assert shared.streamlines["tortuosity"] == near(alone.streamlines["tortuosity"], 1e-4)
    assert shared.streamlines["travel_time_s"]["pore_volume"] == near(
        alone.streamlines["travel_time_s"]["pore_volume"], 1e-5
    )
    for one, other in zip(lines, shared_lines, strict=True):
        assert other.points[-1] == pytest.approx(one.points[-1], abs=1e-8)
        assert other.travel_time[-1] == near(one.travel_time[-1], 1e-2)


def check_scan(program, path, **options):
    run = solve_input(program, path, pore=0, **ONLY_LINES | options)
    assert run.streamlines["arrived_share"] >= 0.98
    return run.streamlines, tifffile.imread(program.folder / path) == 0


def test_lines_cross_a_part_of_berea(permea, shared):
    zipfile.ZipFile(shared / "data/rock/imperial/berea.zip").extractall(permea.folder)
    figures, pore = check_scan(permea, "berea.tif", crop="100:180,100:180,100:180")
    check_lines(
        permea.folder / "out/streamlines_x.vtp", figures, pore[(slice(100, 180),) * 3], "x", 1e-6, 1e-4
    )


@pytest.mark.parametrize("name", ["berea", "foam"])
def test_lines_cross_a_whole_scan(gpu, shared, name):
    zipfile.ZipFile(shared / "data/rock/imperial/berea.zip").extractall(gpu.folder)
    path = "berea.tif" if name == "berea" else shared / "data/foam/uintah_ct_foam/foam_ct.tif"
    check_lines(gpu.folder / "out/streamlines_x.vtp", *check_scan(gpu, path), "x")
