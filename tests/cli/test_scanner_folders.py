"""A scanner's folder is read as it comes, and its header gives the voxel size only if it fits the slices."""

import hashlib

import numpy as np
import pytest
import scan_files as files
from conftest import Permea
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, near
from test_scan_metadata import codes, imagej, pores, write

PORE = blobs(shape=(6, 8, 9))
IMAGE = np.uint8(255) * ~PORE
PROJECTIONS = np.ones((11, 8, 9), np.uint8)
HEADERS = {"plug.xtekct": files.xtekct, "plug.pcr": files.pcr, "plug.vgi": files.vgi}


def skyscan(permea, image=IMAGE, numbers=range(7, 99), name="plug_rec{:04}.bmp", **log):
    folder = files.slices(permea.folder / "plug", image, name, numbers)
    (folder / "plug_rec.log").write_text(files.skyscan_log(PORE.shape, **log), newline="\r\n")
    return folder


def add_clutter(folder):
    files.slices(folder, PROJECTIONS, "plug_{:04}.tif")
    files.slices(folder, IMAGE[:3], "plug_rec_pp{}.bmp")
    for name in ("plug_rec_spr.bmp", "plug_arc.tif"):
        files.slices(folder, IMAGE[:1], name)
    (folder / "plug_.log").write_text(files.acquisition_log())
    (folder / "copy.log").write_bytes(b"\xff\xfeo\0k\0")


def scale(permea, name="plug"):
    result = permea.json("voxelize", name, "--pore", 0, "--output", "mask.tif")
    return result["voxel_size_m"], result["voxel_size_origin"]


def refusal(permea, name="plug"):
    return permea.refusal("permeability", name, "--pore", 0)


def test_a_skyscan_folder_needs_no_option(permea):
    grey = np.uint8(np.where(blobs(), 60, 180) + np.random.default_rng(1).normal(0, 5, blobs().shape))
    folder = files.slices(permea.folder / "plug", grey, "plug_rec{:04}.bmp", range(7, 99))
    (folder / "plug_rec.log").write_text(files.skyscan_log(grey.shape))
    add_clutter(folder)
    result = permea.json("permeability", "plug", "--backend", "cpu", "--tolerance", 0.1)
    assert result["voxel_size_m"] == near(5e-6, 1e-12)
    assert result["voxel_size_origin"] == "SkyScan log plug_rec.log"
    assert result["file"] == {"kind": "folder of slices, BMP", "shape": [22, 20, 18], "type": "uint8"}
    levels = {row["code"]: row["level"] for row in result["messages"]}
    assert levels["slices_left_out"] == "notice" and "palette" not in levels


def test_the_log_is_part_of_the_checksum_and_of_a_batch_s_stamp(permea):
    folder = skyscan(permea)
    (permea.folder / "list.csv").write_text("input,pore\nplug,0\n")
    line = "batch list.csv --backend cpu --tolerance 0.1 --fields none --streamlines 0 --out out".split()
    (before,) = permea.json(*line)["samples"]
    skyscan(permea, pixel=10)
    (after,) = permea.json(*line)["samples"]
    assert after["axes"]["z"]["permeability_mD"] == near(4 * before["axes"]["z"]["permeability_mD"], 1e-9)
    content = b"".join(path.read_bytes() for path in sorted(folder.iterdir()))
    assert hashlib.sha256(content).hexdigest() in (permea.folder / "out/samples/plug/result.json").read_text()


@settings(derandomize=True, database=None, deadline=None, max_examples=6)
@given(
    first=st.integers(0, 9999),
    step=st.integers(1, 4),
    dropped=st.integers(0, 3),
    kind=st.sampled_from(["bmp", "tif"]),
)
def test_sections_with_any_step_and_without_their_ends(tmp_path_factory, first, step, dropped, kind):
    permea = Permea(tmp_path_factory.mktemp("sections"))
    numbers = range(first + step * dropped, 99999, step)
    add_clutter(skyscan(permea, IMAGE[dropped:], numbers, "plug_rec{:04}." + kind, first=first, step=step))
    result = permea.json("inspect", "plug", "--pore", 0, "--resample")
    assert result["shape"] == [9, 8, step * (6 - dropped)] and result["voxel_size_m"] == near(5e-6, 1e-12)
    assert ("page_count" in codes(result)) == (dropped > 0)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"image": IMAGE[:, ::2, ::2]}, "gives 5 um for 9 x 8 x 6 voxels, but these are 5 x 4 x 6"),
        ({"image": IMAGE[::2], "numbers": range(3)}, "cropped or resized"),
        ({"image": IMAGE[::2], "name": "thinned{}.png"}, "cropped or resized"),
        ({"image": IMAGE[::2], "numbers": range(7, 99, 2)}, "slice 8 is missing"),
        ({"numbers": [7, 9, 11, 15, 17, 19], "step": 2}, "slice 13 is missing"),
        ({"pixel": "5,3"}, "'Pixel Size (um)' as '5,3'"),
        ({"pixel": 2.5, "undersampling": 2}, "allow for the undersampling"),
    ],
)
def test_a_log_that_does_not_fit_gives_no_size(permea, changes, words):
    skyscan(permea, **changes)
    assert words in refusal(permea)


def test_the_option_makes_up_for_a_bad_log(permea):
    add_clutter(skyscan(permea, pixel="?"))
    assert np.array_equal(pores(permea, "plug", "--voxel-size", "1um", "--pore", 0), PORE)


def test_of_two_logs_the_one_that_names_the_slices_counts(permea):
    other = files.skyscan_log(PORE.shape, pixel=7).replace("=plug_rec", "=old_rec")
    (skyscan(permea, undersampling=2) / "old_rec.log").write_text(other)
    assert scale(permea) == (near(5e-6, 1e-12), "SkyScan log plug_rec.log")


@pytest.mark.parametrize("name", HEADERS)
def test_other_headers_beside_slices(permea, name):
    folder = files.slices(permea.folder / "plug", IMAGE, "slice{}.tif")
    (folder / name).write_text(HEADERS[name](PORE.shape))
    size, origin = scale(permea)
    assert size == near(5e-6, 1e-12) and origin.endswith(name)
    (folder / name).write_text(HEADERS[name]((12, 8, 9)))
    assert "cropped or resized" in refusal(permea)


def test_sizes_that_disagree_are_refused(permea):
    for z, page in enumerate(IMAGE):
        write(permea, page, f"plug/s{z}.tif", **imagej("unit=um spacing=10", resolution=(1, 10)))
    (permea.folder / "plug/plug.pcr").write_text(files.pcr(PORE.shape))
    assert "plug.pcr gives 5 um along x, but the ImageJ metadata gives 10 um" in refusal(permea)
    (permea.folder / "plug/plug.pcr").write_text(files.pcr((12, 16, 18)))
    assert scale(permea) == (near(10e-6, 1e-6), "ImageJ metadata")


@pytest.mark.parametrize(
    ("name", "text"),
    [("plug_.log", files.acquisition_log()), ("plug.xtekct", files.xtekct((11, 8, 9)))],
    ids=["log", "xtekct"],
)
def test_projections_are_not_taken_for_slices(permea, name, text):
    (files.slices(permea.folder / "plug", PROJECTIONS, "plug_{:04}.tif") / name).write_text(text)
    assert f"as many as the projections that {name} lists" in refusal(permea)


def test_a_vol_file_by_any_of_its_names(permea):
    folder = files.slices(permea.folder / "plug", PROJECTIONS, "plug{:04}.tif")
    np.uint16(IMAGE).tofile(folder / "plug.vol")
    assert "without the .vgi or .pcr" in refusal(permea, "plug/plug.vol")
    (folder / "plug.pcr").write_text(files.pcr(PORE.shape))
    (folder / "plug.vgi").write_text(files.vgi(PORE.shape))
    for name in ("plug", "plug/plug.vol", "plug/plug.vgi", "plug/plug.pcr"):
        assert np.array_equal(pores(permea, name, "--pore", 0), PORE)
    (folder / "plug.pcr").write_text(files.pcr(PORE.shape, 0.006))
    assert "plug.pcr gives 6 um along x, but the VGStudio header plug.vgi gives 5 um" in refusal(permea)
    (folder / "other.vgi").write_text(files.vgi(PORE.shape, "signed integer", 8, skip=3))
    assert "should hold 432" in refusal(permea, "plug/other.vgi")
    (folder / "other.vol").write_bytes(b"abc" + IMAGE.tobytes())
    assert np.array_equal(pores(permea, "plug/other.vgi", "--pore", 0), PORE)
    assert "more than one volume" in refusal(permea)
