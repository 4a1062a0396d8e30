"""Each mistake gives status 2 and one line that names it, and leaves nothing behind."""

import os

import numpy as np
import pytest
import tifffile
from samples import duct

READ = ("--voxel-size", "1um", "--pore", "0")
STACK = np.where(duct(), 0, 255).astype(np.uint8)


def refusal(permea, *arguments):
    before = sorted(os.listdir(permea.folder))
    message = permea.refusal("permeability", *arguments, "--out", "out")
    assert message.startswith("permea: ")
    assert sorted(os.listdir(permea.folder)) == before
    return message


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "permea --help"),
        ("permability a.tif", "no command 'permability'"),
        ("permeability", "needs its INPUT"),
        ("permeability a.tif b.tif", "Give a folder"),
        ("permeability a.tif --voxel_size 1um", "--voxel_size: unknown option"),
        ("permeability a.tif --axis", "--axis: missing argument"),
        ("permeability a.tif", "cannot read a.tif"),
        ("voxelize a.tif", "--output mask.tif"),
        ("generate granite --output a.tif", "cubic-spheres"),
        ("generate rock --output a.tif", "--size"),
        ("run", "needs a case file"),
    ],
)
def test_usage(permea, line, words):
    done = permea.run(*line.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--pore 0", "--voxel-size"),
        ("--pore 0 --voxel-size 5", "with its unit"),
        ("--pore 0 --voxel-size 5,3um", "decimals with a point"),
        ("--pore 0 --voxel-size 0um", "above zero"),
        ("--pore 0 --voxel-size 1,1,2um", "--resample"),
        ("--voxel-size 1um", "0 (21.4 %) and 255 (78.6 %); give --pore"),
        ("--voxel-size 1um --pore 1", "--pore 1 does not occur"),
    ],
)
def test_pore_value_and_voxel_size_are_never_guessed(permea, options, words):
    assert words in refusal(permea, permea.save(duct())[0], *options.split())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--crop 0:15,:,:", "outside the image; keep it within 0:14,0:10,0:12"),
        ("--crop :,:,20:", "--crop"),
        ("--crop 5:5,:,:", "empty"),
        ("--crop 1-5,1-5,1-5", "X0:X1,Y0:Y1,Z0:Z1"),
        ("--axis w", "x|y|z|all"),
        ("--threshold 5", "not both"),
        ("--refine 1.5", "whole number"),
        ("--tolerance 0", "--tolerance"),
        ("--velocity 1Pa", "a velocity with its unit"),
        ("--velocity 1mm/s --pressure-drop 1Pa", "only one of"),
        ("--temperature 150C", "--viscosity"),
        ("--depth 5um", "image of one page"),
        ("--core 70,50,4", "holds no voxel"),
        ("--core 70,50,4 --axis all", "holds no box"),
    ],
)
def test_options_that_do_not_fit(permea, options, words):
    assert words in refusal(permea, *permea.save(duct()), *options.split())


@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.97])
@pytest.mark.parametrize("form", [{}, {"compression": "zlib"}, {"imagej": True, "truncate": True}], ids=str)
def test_a_truncated_file(permea, form, share):
    path = permea.folder / "cut.tif"
    tifffile.imwrite(path, STACK, **form)
    os.truncate(path, int(share * path.stat().st_size))
    message = refusal(permea, "cut.tif", *READ)
    assert "cut.tif" in message
    assert "truncated" in message


def test_a_missing_slice(permea):
    (permea.folder / "slices").mkdir()
    for z in set(range(12)) - {5}:
        tifffile.imwrite(permea.folder / f"slices/rec{z:04}.tif", STACK[z])
    assert "slice 5 is missing" in refusal(permea, "slices", *READ)


def test_pages_of_different_sizes(permea):
    with tifffile.TiffWriter(permea.folder / "mixed.tif") as stack:
        for page in (STACK[0], STACK[1, :9], STACK[2]):
            stack.write(page)
    message = refusal(permea, "mixed.tif", *READ)
    assert "14 x 9" in message
    assert "14 x 10" in message


def test_one_page_is_no_volume(permea):
    page = permea.save(duct()[0])
    assert "--depth" in refusal(permea, *page)
    assert "--axis x or y" in refusal(permea, *page, "--depth", "5um", "--axis", "z")
    assert "--voxel-size" in permea.refusal("inspect", page[0], "--pore", 0, "--depth", "5um")


def test_an_all_solid_sample_is_an_answer_with_one_warning(permea):
    done = permea.run("permeability", *permea.save(np.zeros((5, 6, 7), bool)), "--backend", "cpu")
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert "all solid" in done.stderr
    assert "no_flow_path" in done.stdout


def test_open_space_has_no_permeability(permea):
    line = ("permeability", *permea.save(np.ones((5, 6, 7), bool)), "--sides", "periodic")
    assert "infinite" in permea.refusal(*line)


def test_the_input_is_never_replaced(permea):
    sample = permea.save(duct())
    before = (permea.folder / "sample.tif").read_bytes()
    assert "replace the input" in permea.refusal("voxelize", *sample, "--output", "./sample.tif")
    assert "Not a directory" in permea.refusal("permeability", *sample, "--out", "sample.tif")
    assert (permea.folder / "sample.tif").read_bytes() == before


@pytest.mark.parametrize("axis", "xz")
def test_a_core_in_one_page_is_not_sent_from_axis_to_axis(permea, axis):
    page = permea.save(np.ones((1, 12, 12), bool))
    line = "permeability", *page, "--depth", "3um", "--core", "6,6,5", "--axis", axis
    assert "leave out --core" in permea.refusal(*line)
