"""--pore reads label images, and refuses masks that interpolation has turned grey along their walls."""

import re

import numpy as np
import pytest
import scipy.ndimage as ndi
import tifffile
from conftest import Permea
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, near

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=15)
seeds = st.integers(0, 2**32)
SHAPE = (30, 32, 34)


def save(permea, image):
    tifffile.imwrite(permea.folder / "scan.tif", image, photometric="minisblack")
    return "inspect", "scan.tif", "--voxel-size", "1um"


def rock(seed=1, shape=SHAPE):
    """1 in the solid, with a porosity of 30 %."""
    return 1.0 - blobs(seed, shape, 0.3)


def shifted(image, shift):
    return ndi.shift(image, shift, order=1, mode="nearest")


def advice(permea, line, pore):
    """The porosity by the options that the refusal names."""
    options = re.search(r"give (--threshold \S+( --invert)?) instead", permea.refusal(*line, "--pore", pore))
    return permea.json(*line, *options[1].split())["porosity"]


@seeded
@given(
    seeds,
    st.tuples(*[st.sampled_from([0, 0.1, 0.3, -0.4])] * 3).filter(any),
    st.sampled_from([("u1", 0, 255), ("u1", 255, 0), ("u2", 100, 60000), ("f4", 0, 1), ("i2", -1000, 1000)]),
)
def test_a_shifted_mask_is_refused_with_the_threshold_that_suits_it(tmp_path_factory, seed, shift, kind):
    permea = Permea(tmp_path_factory.mktemp("shifted"))
    dtype, pore, solid = kind
    grey = pore + (solid - pore) * shifted(rock(seed), shift)
    image = grey.round(6 if dtype == "f4" else 0).astype(dtype)
    assert advice(permea, save(permea, image), pore) == near(0.3, 0.05)


GREY = {
    "rotated": lambda solid: ndi.rotate(solid, 7, (1, 2), reshape=False, order=1, mode="nearest"),
    "enlarged": lambda solid: ndi.zoom(solid, (1, 2, 2), order=1),
    "averaged": lambda solid: solid.reshape(15, 2, 16, 2, 17, 2).mean((1, 3, 5)),
    "half a voxel": lambda solid: shifted(solid, 0.5),
    "cubic": lambda solid: ndi.shift(solid, 0.3, order=3, mode="nearest"),
    "blurred": lambda solid: ndi.gaussian_filter(solid, 0.7),
    "three phases": lambda solid: shifted(solid * (1 + rock(2)) / 2, 0.3),
    "clipped scan": lambda solid: (
        ndi.gaussian_filter(solid, 0.7) * 0.8 + np.random.default_rng(1).normal(-0.05, 0.04, SHAPE)
    ),
}


@pytest.mark.parametrize("kind", GREY)
def test_other_grey_walls_are_refused(permea, kind):
    image = np.clip(255 * GREY[kind](rock()), 0, 255).round().astype("u1")
    assert "--threshold" in permea.refusal(*save(permea, image), "--pore", 0)


@pytest.mark.parametrize("shift", np.eye(3) / 2)
def test_half_a_voxel_along_one_axis_is_no_third_phase(permea, shift):
    image = (255 * shifted(rock(), shift)).round().astype("u1")
    assert "voxels of 128 are half pore" in permea.refusal(*save(permea, image), "--pore", 0)


def test_a_volume_that_is_only_sampled_is_refused_too(permea):
    image = np.tile((255 * shifted(rock(), 0.3)).round().astype("u1"), (2, 12, 12))
    image[:20] = 0
    assert "--threshold 127.5 " in permea.refusal(*save(permea, image), "--pore", 0)


def test_grey_values_may_be_listed(permea):
    image = (250 * shifted(rock(), (0, 0, 0.3))).round().astype("u1")
    assert permea.json(*save(permea, image), "--pore", "0,75")["porosity"] == near((image < 125).mean())


def grains(random, solid, count):
    points = np.zeros(SHAPE, "u2")
    points.flat[random.choice(points.size, count, replace=False)] = 1 + np.arange(count)
    nearest = ndi.distance_transform_edt(points == 0, return_distances=False, return_indices=True)
    return solid * points[tuple(nearest)]


def fibres(random, solid):
    image = np.zeros(SHAPE)
    for label in range(1, 120):
        image.swapaxes(0, label % 3)[:, random.integers(30), random.integers(30)] = label
    return image


def coated(solid, values):
    depth = ndi.distance_transform_cdt(solid, "taxicab")
    return np.array(values)[np.minimum(depth, len(values) - 1)]


LABELS = {
    "grains": lambda random, solid: grains(random, solid, 40),
    "small grains": lambda random, solid: grains(random, solid, 1000),
    "fibres": fibres,
    "coating": lambda random, solid: coated(solid, [0, 60, 255]),
    "halfway coating": lambda random, solid: coated(solid, [0, 128, 255]),
    "patchy coating": lambda random, solid: np.where(rock(0), coated(solid, [0, 128, 255]), 255 * solid),
    "even coatings": lambda random, solid: coated(solid, [0, 85, 170, 255]),
    "numbered coatings": lambda random, solid: coated(solid, [0, 1, 3, 4, 7]),
    "mixed": lambda random, solid: random.choice([0, 50, 170, 255], SHAPE),
    "painted scan": lambda random, solid: solid * random.integers(64, 256, SHAPE),
}


@pytest.mark.parametrize("kind", LABELS)
@settings(seeded, max_examples=3)
@given(seeds)
def test_labels_are_read(tmp_path_factory, kind, seed):
    permea = Permea(tmp_path_factory.mktemp("labels"))
    image = LABELS[kind](np.random.default_rng(seed), rock(seed)).astype("u2")
    result = permea.json(*save(permea, image), "--pore", 0)
    assert result["porosity"] == near((image == 0).mean())
    many_values_with_no_body = kind in ("painted scan", "fibres")
    assert ("grey_as_labels" in [row["code"] for row in result["messages"]]) == many_values_with_no_body


@pytest.mark.parametrize(
    "name",
    [
        "tiff/taufactor/electrode.tiff",
        "rock/estaillades/Est_3phase250cubed4micron.tif",
        "rock/estaillades/Est_5phase250cubed4micron.tif",
    ],
)
def test_scans_of_several_phases_are_read(permea, shared, name):
    result = permea.json("inspect", shared / "data" / name, "--pore", 0, "--crop", "0:99,0:99,0:99")
    counts = result["histogram"]["counts"]
    assert len(counts) > 2
    assert result["porosity"] == near(counts[0] / 99**3)
