"""Choosing what is written: arrays, a box, a step and slabs."""

import os
import pty
import re
import subprocess

import drop_runs
import numpy as np
import pytest
from conftest import Permea
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, duct, near
from vtk_files import as_numpy, load, read_image

PORE = blobs(shape=(13, 9, 11), porosity=0.7)
FIELD_ONLY = "--streamlines", 0, "--solid-triangles", 0, "--out", "out"


def field_of(program, *options, pore=PORE):
    result = program.json("permeability", *program.save(pore), *FIELD_ONLY, *options)
    return read_image(program.folder / "out" / result["axes"]["z"]["field"])


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return field_of(Permea(tmp_path_factory.mktemp("whole")))


def ranges(size):
    return st.lists(st.integers(0, size), min_size=2, max_size=2, unique=True).map(sorted)


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(
    st.sets(st.sampled_from(["velocity", "pressure", "pore"]), min_size=1).map(sorted),
    st.tuples(*map(ranges, PORE.shape[::-1])),
    st.integers(1, 4),
    st.sampled_from([1, 2, 5, 40]),
)
def test_a_part_holds_the_values_of_the_whole_in_their_places(
    tmp_path_factory, whole, names, box, step, slabs
):
    options = "--fields", ",".join(names), "--field-box", ",".join(f"{a}:{b}" for a, b in box)
    program = Permea(tmp_path_factory.mktemp("part"))
    part = field_of(program, *options, "--field-step", step, "--field-slabs", slabs)
    assert (program.folder / "out/flow_z.pvti").exists() == (slabs > 1)
    assert sorted(part.arrays) == names
    assert part.origin == near([(begin + 0.5) * 1e-6 for begin, _ in box])
    assert part.spacing == near([step * 1e-6] * 3)
    for name in names:
        assert np.array_equal(
            part.arrays[name], whole.arrays[name][tuple(slice(*r, step) for r in box[::-1])]
        )


def test_an_array_of_many_blocks_reads_back(permea):
    """The velocity takes 5 MB, and a block half of one."""
    pore = np.zeros((70, 80, 75), bool)
    pore[:, 3::9, 2::7] = pore[::11, 3::9] = True
    result = permea.json("permeability", *permea.save(pore), *FIELD_ONLY, "--threads", 3)
    field = read_image(permea.folder / "out/flow_z.vti")
    assert np.array_equal(field.pore, pore)
    assert np.array_equal(field.pressure > 0, pore)
    assert field.velocity[..., 2].sum(axis=(1, 2)) * 1e-12 == near(
        result["axes"]["z"]["flow_rate_m3_s"], 5e-3
    )


@pytest.mark.parametrize(("pages", "name"), [(32, "flow_z.vti"), (33, "flow_z.pvti")])
def test_a_field_of_more_than_512_cubed_goes_into_slabs(permea, pages, name):
    """There is no flow path, so nothing is solved."""
    pore = np.zeros((pages, 32, 32), bool)
    pore[1, 2, 3] = True
    result = permea.json(
        "permeability",
        *permea.save(pore),
        "--refine",
        16,
        "--walls",
        "voxel",
        "--fields",
        "pore",
        *FIELD_ONLY,
    )
    assert result["axes"]["z"]["field"] == name
    assert as_numpy(load(permea.folder / "out" / name).GetPointData().GetArray("pore")).sum() == 16**3


@pytest.mark.parametrize(
    ("ranks", "options"),
    [(2, ("--field-slabs", 5)), (3, ("--field-step", 6)), (3, ("--field-box", "1:,:,7:8"))],
    ids=["slabs", "step", "page"],
)
def test_ranks_write_slabs_of_the_same_field(permea, ranks, options):
    options = *options, "--tolerance", 1e-5
    alone, shared = field_of(permea, *options), field_of(permea.on_ranks(ranks), *options)
    assert [path.name for path in permea.folder.glob("out/flow_z.*")] == ["flow_z.pvti"]
    assert (shared.origin, shared.spacing) == (alone.origin, alone.spacing)
    for name, values in alone.arrays.items():
        assert shared.arrays[name] == pytest.approx(values, abs=1e-3 * abs(values).max())


def test_ranks_write_the_files_of_a_sweep(permea):
    options = {
        "velocity": "1mm/s",
        "run_in": drop_runs.voxels(3),
        "run_out": drop_runs.voxels(3),
        "out": "out",
    }
    points, fields = [], []
    for program in (permea, permea.on_ranks(2)):
        points.append(drop_runs.point(program, drop_runs.foam(cell=8), **options))
        fields.append(read_image(permea.folder / "out" / points[-1].field))
    assert "flow_z_01.pvti" in (permea.folder / "out/flow_z.pvd").read_text()
    assert fields[1].pressure == pytest.approx(fields[0].pressure, abs=0.01 * points[0].pressure_drop_pa)
    assert points[1].streamlines["tortuosity"] == near(points[0].streamlines["tortuosity"], 1e-3)


@pytest.mark.parametrize(("pages", "first", "count"), [(":", -3, 19), ("0:5", -3, 8), ("2:12", 2, 14)])
def test_a_box_that_reaches_an_end_takes_in_the_buffer(permea, pages, first, count):
    buffers = {"run_in": drop_runs.voxels(3), "run_out": drop_runs.voxels(4)}
    drop_runs.sweep(
        permea, duct(), velocity="1mm/s", field_box=f":,:,{pages}", out="out", tolerance=0.1, **buffers
    )
    field = read_image(permea.folder / "out/flow_z_01.vti")
    assert field.origin[2] == near((first + 0.5) * drop_runs.VOXEL)
    assert len(field.pore) == count


def test_every_file_for_paraview_can_be_left_out(permea):
    row = permea.json("permeability", *permea.save(duct()), "--fields", "none", *FIELD_ONLY)["axes"]["z"]
    assert not list(permea.folder.glob("out/*.*vt?"))
    assert not {"field", "streamlines"} & set(row)


@pytest.mark.parametrize(
    ("option", "value", "advice"),
    [
        ("--fields", "speed", "some of velocity, pressure and pore"),
        ("--fields", "none,pore", "give none, or"),
        ("--fields", ",", "give none, or"),
        ("--field-box", "0:15,:,:", "keep it within 0:14,0:10,0:12"),
        ("--field-box", "3:3,:,:", "empty"),
        ("--field-step", 0, "must be from 1"),
        ("--streamlines", 10**6, "must be from 0 to 100000"),
    ],
)
@pytest.mark.parametrize("line", [("permeability",), ("pressure-drop", "--velocity", "1mm/s")])
def test_a_bad_choice_is_refused_before_anything_is_written(permea, line, option, value, advice):
    message = permea.refusal(*line, *permea.save(duct()), option, value, "--out", "out")
    assert option in message and advice in message
    assert not list(permea.folder.glob("out/*"))


def test_a_terminal_shows_the_writing(permea):
    terminal, screen = pty.openpty()
    line = permea.line("permeability", *permea.save(duct()), "--out", "out")
    subprocess.run(line, cwd=permea.folder, stdout=subprocess.DEVNULL, stderr=screen, check=True)
    shown = os.read(terminal, 65536)
    os.close(terminal)
    os.close(screen)
    assert re.search(
        rb"\r\x1b\[Kwriting the field: \d+ %.*\r\x1b\[Kwriting the solid: \d+ %.*\r\x1b\[K", shown
    )
