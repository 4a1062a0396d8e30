"""inspect and voxelize on scans, against numpy and scipy."""

import struct

import numpy as np
import pytest
import tifffile
from conftest import Permea
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, duct, near, spanning

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)
shapes = st.tuples(st.integers(5, 12), st.integers(5, 12), st.integers(5, 140))
seeds = st.integers(0, 2**32)


def mask(permea, *arguments):
    permea.json("voxelize", *arguments, "--output", "mask.tif")
    stack = tifffile.imread(permea.folder / "mask.tif")
    assert stack.dtype == np.uint8
    assert np.isin(stack, (0, 255)).all()
    return stack == 0


def test_a_file_is_described_with_no_options(permea):
    result = permea.json("inspect", permea.save(duct())[0])
    assert (result["voxel_size_m"], result["porosity"]) == (None, None)
    assert (result["histogram"]["values"], result["histogram"]["counts"]) == ([0, 255], [360, 1320])
    assert (result["file"]["type"], result["shape"]) == ("uint8", [14, 10, 12])


@seeded
@given(seeds, shapes, st.floats(0.2, 0.7))
def test_connected_pores_are_those_that_scipy_finds(tmp_path_factory, seed, shape, porosity):
    permea = Permea(tmp_path_factory.mktemp("noise"))
    pore = np.random.default_rng(seed).random(shape) < porosity
    result = permea.json("inspect", *permea.save(pore))
    assert result["porosity"] == near(pore.mean())
    for axis in "xyz":
        assert result["axes"][axis]["fluid_nodes"] == spanning(pore, axis).sum()


@seeded
@given(seeds, shapes, st.sampled_from(["u1", "i2", ">u2", "f4"]), st.integers(1, 3), st.data())
def test_the_mask_is_the_thresholded_refined_crop(tmp_path_factory, seed, shape, dtype, refine, data):
    permea = Permea(tmp_path_factory.mktemp("grey"))
    grey = np.random.default_rng(seed).integers(0, 100, shape).astype(dtype)
    tifffile.imwrite(permea.folder / "grey.tif", grey, photometric="minisblack")
    ranges = [sorted(data.draw(st.sets(st.integers(0, side), min_size=2, max_size=2))) for side in shape]
    crop = ",".join(f"{begin}:{end}" for begin, end in ranges[::-1])
    cubes = "--walls", "voxel" if refine > 1 else "interpolated"
    got = mask(
        permea,
        "grey.tif",
        "--voxel-size",
        "1um",
        "--threshold",
        40,
        "--crop",
        crop,
        "--refine",
        refine,
        *cubes,
    )
    expected = np.kron(grey[tuple(slice(*ends) for ends in ranges)] <= 40, np.ones((refine,) * 3, bool))
    assert np.array_equal(got.reshape(expected.shape), expected)


def test_a_mask_opens_at_its_scale(permea):
    mask(permea, *permea.save(duct()), "--voxel-size", "5.345um")
    with tifffile.TiffFile(permea.folder / "mask.tif") as file:
        pixels, length = file.pages[0].tags["XResolution"].value
        assert (length / pixels, file.imagej_metadata["spacing"]) == near((5.345, 5.345), 1e-6)
    assert permea.json("inspect", "mask.tif")["voxel_size_m"] == near(5.345e-6, 1e-6)


def test_min_is_white_is_not_inverted(permea):
    tifffile.imwrite(permea.folder / "white.tif", np.uint8(255) * ~duct(), photometric="miniswhite")
    line = ("white.tif", "--voxel-size", "1um", "--pore", 0)
    assert np.array_equal(mask(permea, *line), duct())
    assert any("white" in notice for notice in permea.json("inspect", *line)["notices"])


def test_an_imagej_stack_with_one_directory_and_tall_voxels(permea):
    metadata = {"unit": "um", "spacing": 2, "axes": "ZYX"}
    stack = np.uint8(255) * ~blobs(shape=(5, 8, 9))
    tifffile.imwrite(
        permea.folder / "ij.tif", stack, imagej=True, truncate=True, resolution=(1, 1), metadata=metadata
    )
    assert "--resample" in permea.refusal("permeability", "ij.tif", "--pore", 0)
    assert np.array_equal(
        mask(permea, "ij.tif", "--pore", 0, "--resample", "--walls", "voxel"),
        np.repeat(stack == 0, 2, axis=0),
    )


def test_pores_that_share_only_an_edge_do_not_connect(permea):
    pore = np.zeros((6, 5, 5), bool)
    pore[:3, 1, 1] = pore[3:, 1, 2] = True
    assert permea.json("inspect", *permea.save(pore))["axes"]["z"]["fluid_nodes"] == 0


def test_a_hollow_is_filled_on_request(permea):
    pore = duct()
    pore[4:7, 4:6, 11] = True
    assert np.array_equal(mask(permea, *permea.save(pore), "--fill-cavities"), duct())


def test_a_sphere_has_its_area_and_not_the_staircases(permea):
    """Counting faces would give 50 % more."""
    z, y, x = np.mgrid[:48, :48, :48] - 23.5
    result = permea.json("inspect", *permea.save(x**2 + y**2 + z**2 > 18**2))
    assert result["surface_area_m2"] == near(4 * np.pi * 18e-6**2, 0.02)


def test_the_memory_foretold_is_what_a_run_takes(permea):
    sample = permea.save(blobs(shape=(48, 48, 48)))
    needs = permea.json("inspect", *sample)["needs_bytes"]
    for precision in ("single", "double"):
        run = permea.json("permeability", *sample, "--precision", precision, "--max-steps", 3, status=3)
        assert run["peak_memory_bytes"]["solver"] == near(needs[f"solver_{precision}"], 0.1)


def test_three_slices_have_the_shape_of_their_plane(permea):
    permea.json("inspect", *permea.save(duct()), "--out", "look")
    for axis, sides in {"x": (10, 12), "y": (12, 14), "z": (10, 14)}.items():
        png = (permea.folder / f"look/slice_{axis}.png").read_bytes()
        assert png.startswith(b"\x89PNG")
        short, long = sorted(struct.unpack(">II", png[16:24]))
        assert short / long == near(sides[0] / sides[1], 0.01)


@pytest.mark.parametrize("rule", ["75", "otsu"])
def test_the_cement_has_no_flow_path(permea, shared, rule):
    scan = shared / "data/grey/cement/cement_128x128x128.tif"
    result = permea.json("permeability", scan, "--voxel-size", "1um", "--threshold", rule, "--axis", "all")
    assert result["threshold"] == 75
    assert [row["stop_reason"] for row in result["axes"].values()] == ["no_flow_path"] * 3


def test_the_fractures_need_a_size_and_are_closed_along_y(permea, shared):
    line = (shared / "data/tiff/imagej_stack/3_fractures.tif", "--pore", 255)
    assert "--voxel-size" in permea.refusal("permeability", *line)
    axes = permea.json("inspect", *line)["axes"]
    assert [axes[axis]["fluid_nodes"] > 0 for axis in "xyz"] == [True, False, True]
