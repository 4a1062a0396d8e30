"""--core auto: the porous body is solved, and not the space around it."""

import itertools
import sys

import meshes
import numpy as np
import pytest
import scipy.ndimage
import tifffile
from conftest import ROOT, Permea
from flow_runs import codes
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import near

sys.path.append(str(ROOT / "docs" / "scripts"))
from validation import delivery  # noqa: E402

SIDE = 80
Z, Y, X = (axis - (SIDE - 1) / 2 for axis in np.indices((SIDE,) * 3, sparse=True))
RADIUS = np.hypot(X, Y)


def rock(shape=(SIDE,) * 3, porosity=0.35, seed=1, width=1.6):
    field = scipy.ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), width, mode="wrap")
    return field < np.quantile(field, porosity)


ROCK = rock()


def kept(result):
    """Which voxels of the input were taken for the sample."""
    box = result.get("sample_box", {"begin": [0, 0, 0], "end": result["shape"]})
    inside = np.zeros(result["file"]["shape"][::-1], bool)
    inside[tuple(map(slice, box["begin"], box["end"]))[::-1]] = True
    if core := result.get("core"):
        y, x = np.indices(inside.shape[1:]) + 0.5
        inside &= np.hypot(x - core["x_voxels"], y - core["y_voxels"]) <= core["radius_voxels"]
    return inside


def k_of(result):
    return [axis["permeability_m2"] for axis in result["axes"].values()]


def ring(low, high, radius=RADIUS):
    return (radius > low) & (radius < high)


def turned(degrees, a=X, b=Y):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return c * a + s * b, c * b - s * a


LEANING = np.hypot(X - 0.08 * Z, Y + 0.04 * Z)
LYING = np.hypot(Y, Z)
# The body, the solid around it, and the least share of the body that must be kept.
BODIES = {
    "round": (RADIUS < 33, False, 0.9),
    "touching the faces": (RADIUS < 40, False, 0.9),
    "wider than the box": (RADIUS < 44, False, 0.9),
    "with a groove": ((RADIUS < 36) & (np.hypot(X - 36, Y) > 5), False, 0.7),
    "with a flat": ((RADIUS < 36) & (Y < 31), False, 0.7),
    "in solid padding": (RADIUS < 36, RADIUS >= 36, 0.9),
    "in a sleeve": ((RADIUS < 29) & (abs(Z) < 30), ring(33, 38), 0.85),
    "in a sleeve as short": ((RADIUS < 29) & (abs(Z) < 30), ring(33, 38) & (abs(Z) < 30), 0.85),
    "in a tight sleeve": (RADIUS < 32, RADIUS > 33, 0.88),
    "against its sleeve": (np.hypot(X - 4, Y) < 29, ring(33, 38), 0.88),
    "leaning in its sleeve": (LEANING < 28, ring(31, 35, LEANING), 0.68),
    "square in a round sleeve": (np.maximum(abs(X), abs(Y)) < 22, ring(33, 38), 0.85),
    "square and turned": (np.maximum(*map(abs, turned(15))) < 30, False, 0.55),
    "lying in its sleeve": ((LYING < 29) & (abs(X) < 34), ring(33, 38, LYING), 0.5),
    "a mat": (abs(Y) < 16, False, 0.99),
    "a tilted mat": (abs(turned(5, X, Z)[1]) < 20, False, 0.7),
    "a ball": (np.hypot(RADIUS, Z) < 38, False, 0.25),
    "on a stage": ((RADIUS < 30) & (abs(Z) < 28), Z < -28, 0.85),
}


@pytest.mark.parametrize("name", BODIES)
def test_most_of_the_body_is_kept_and_nothing_else(permea, name):
    body, around, least = BODIES[name]
    body = np.broadcast_to(body, ROCK.shape)
    pore = np.where(body, ROCK, ~np.asarray(around))
    found = permea.json("inspect", *permea.save(pore))
    assert "sample_found" in codes(found)
    assert (
        np.sum(kept(found) & ~body) <= (0.01 if name == "a ball" else 1e-3) * body.sum()
    )  # at the rims of its ends
    assert kept(found).sum() >= least * body.sum()
    assert found["porosity"] == near(pore[kept(found)].mean())


@settings(derandomize=True, database=None, deadline=None, max_examples=10)
@given(st.lists(st.integers(0, 9), min_size=6, max_size=6), st.integers(0, 99))
def test_a_frame_of_air_is_taken_off_exactly(tmp_path_factory, margins, seed):
    permea, margins = Permea(tmp_path_factory.mktemp("frame")), np.reshape(margins, (3, 2))
    inside = np.pad(np.ones((44, 40, 48), bool), margins)
    pore = np.pad(rock((44, 40, 48), seed=seed, width=1.3), margins, constant_values=True)
    assert np.array_equal(kept(permea.json("inspect", *permea.save(pore))), inside)


def test_a_frame_does_not_change_k_and_fields_keep_their_place(permea, read):
    pore = rock((36, 36, 36), 0.45, width=1.1)
    bare = permea.json("permeability", *permea.save(pore))
    framed = permea.save(np.pad(pore, ((5, 2), (1, 1), (3, 1)), constant_values=True))
    found = permea.json("permeability", *framed, "--out", "out")
    assert k_of(found) == k_of(bare) and "sample_found" not in codes(bare)
    assert read(permea.folder / "out" / found["axes"]["z"]["field"]).origin == near((3.5e-6, 1.5e-6, 5.5e-6))
    whole = permea.json("permeability", *framed, "--core", "none")
    assert "bypass" in codes(whole) and k_of(whole)[0] > 1.2 * k_of(bare)[0]


def test_the_options_in_the_notice_give_the_same_answer(permea):
    plug = permea.save(np.where((RADIUS < 24) & (abs(Z) < 16), ROCK, True))
    found = permea.json("permeability", *plug)
    (text,) = (message["text"] for message in found["messages"] if message["code"] == "sample_found")
    options = text[text.index("--crop") : text.index(" would")].split()
    assert k_of(permea.json("permeability", *plug, *options)) == k_of(found)
    assert found["axes"]["z"]["area_m2"] == near(1e-12 * kept(found)[SIDE // 2].sum())


@pytest.mark.parametrize("core", ["auto", "40,40,23"])
def test_across_a_round_plug_the_box_within_it_is_solved(permea, core):
    body = np.broadcast_to(RADIUS < 24, ROCK.shape)[:30]
    found = permea.json(
        "permeability", *permea.save(np.where(body, ROCK[:30], True)), "--axis", "all", "--core", core
    )
    assert "core" not in found and not np.any(kept(found) & ~body) and kept(found).sum() > 0.55 * body.sum()
    assert max(k_of(found)) < 2 * min(k_of(found))


def lattice(cells, radius, shift=0):
    """Spheres in a cubic array."""
    offsets = (((axis + SIDE / 2 + shift) * cells / SIDE) % 1 - 0.5 for axis in (X, Y, Z))
    return sum(offset**2 for offset in offsets) > radius**2


WAVY = 4 * np.sin(X / 4) * np.cos(Z / 5)
UNTOUCHED = {
    "a fracture through a rock": ROCK | (abs(X - 0.1 * Z) < 3),
    "a fracture near a face": ROCK | (abs(Y - 31) < 2),
    "a rough fracture in solid": abs(Y - WAVY) < 2 + 3 * np.sin(X / 3 + Z / 4),
    "a tight bed on one side": ROCK & (Y < 25),
    "a vug in a corner": ROCK | (np.sqrt((X - 40) ** 2 + (Y - 40) ** 2 + (Z - 40) ** 2) < 22),
    "a tube": RADIUS < 30,
    "a bundle of tubes": (X % 20 - 10) ** 2 + (Y % 20 - 10) ** 2 < 36,
    "a lone sphere": np.hypot(RADIUS, Z) > 20,
    "a hollow sphere": ~ring(18, 24, np.hypot(RADIUS, Z)),
    "a ring": np.hypot(RADIUS - 22, Z) > 7,
    "an array of spheres": lattice(4, 0.35),
    "one that starts at a sphere": lattice(4, 0.35, 3),
    "one whose gaps are a voxel": lattice(5, 0.46),
    "one with a whole gap at one face": lattice(10, 0.4, 1),
    "a sparse foam": rock(porosity=0.95, width=4),
    "a tight rock": rock(porosity=0.04, width=3),
}


@pytest.mark.parametrize("name", UNTOUCHED)
def test_what_is_no_plug_is_left_as_it_is(permea, name):
    found = permea.json("inspect", *permea.save(np.broadcast_to(UNTOUCHED[name], ROCK.shape)))
    assert found["shape"] == [SIDE] * 3 and not {"sample_found", "bypass"} & set(codes(found))


@pytest.mark.parametrize(
    "kind, size, cells, porosity",
    [
        ("kelvin", 32, 1, 0.85),
        ("kelvin", 32, 2, 0.85),
        ("kelvin", 60, 4, 0.9),
        ("foam", 32, 2, 0.85),
        ("cylinders", 32, 3, 0.4),
    ],
)
def test_periodic_cells_are_left_as_they_are(permea, kind, size, cells, porosity):
    recipe = "--size", size, "--cell-size", f"{size / cells}um", "--porosity", porosity
    permea.json("generate", kind, *recipe, "--voxel-size", "1um", "--output", "cell.tif")
    found = permea.json("inspect", "cell.tif", "--pore", 0)
    assert found["shape"] == [size] * 3 and not {"sample_found", "bypass"} & set(codes(found))


@pytest.mark.parametrize("options", ["--sides periodic", "--ends periodic", "--core none"])
def test_space_that_is_meant_is_left(permea, options):
    plug = permea.save(np.where(RADIUS < 30, ROCK, True))
    assert permea.json("inspect", *plug, *options.split())["shape"] == [SIDE] * 3
    assert permea.json("voxelize", *plug, "--output", "mask.tif")["shape"] == [SIDE] * 3


def test_two_pieces_are_refused_with_a_crop_that_settles_it(permea):
    pieces = (np.maximum(abs(X + 18), abs(Y + 18)) < 19) | (np.maximum(abs(X - 22), abs(Y - 22)) < 15)
    sample = permea.save(np.where(pieces, ROCK, True))
    text = permea.refusal("permeability", *sample)
    assert "no one plug or block" in text and "bypass" in codes(permea.json("inspect", *sample))
    found = permea.json("inspect", *sample, "--crop", text.split("--crop ")[1].split(", ")[0])
    assert found["porosity"] < 0.42


@pytest.mark.parametrize("porosity, width, outcome", [(0.08, 1.6, "sample_found"), (0.3, 6, "bypass")])
def test_a_tight_plug_is_found_and_one_of_few_pores_is_in_doubt(permea, porosity, width, outcome):
    sample = permea.save(np.where(RADIUS < 30, rock(porosity=porosity, width=width), True))
    assert outcome in codes(permea.json("inspect", *sample))
    assert outcome == "sample_found" or "--core none" in permea.refusal("permeability", *sample)


def test_a_honeycomb_is_taken_from_its_can(permea):
    channels = ((X + 40) % 6 > 2) & ((Y + 40) % 6 > 2)
    found = permea.json(
        "inspect", *permea.save(np.broadcast_to(np.where(RADIUS < 30, channels, ~ring(33, 36)), ROCK.shape))
    )
    assert 26 < found["core"]["radius_voxels"] <= 30


def disc_of_cubes(permea):
    """A round filter of 20 um radius, made of a staggered grid of blocks."""
    places = [
        (x + z % 2 * 2.1, y + z % 2 * 2.1, 3.1 * z)
        for x, y, z in itertools.product(*[np.arange(-21, 21, 4.2)] * 2, range(5))
    ]
    blocks = (
        meshes.box(np.subtract(at, 1.4), np.add(at, [1.4, 1.4, 1.9]))
        for at in places
        if np.hypot(*at[:2]) < 19
    )
    return *meshes.save_stl(permea, *blocks), "--voxel-size", "0.7um"


def test_a_round_mesh_is_solved_within_its_rim(permea):
    disc = disc_of_cubes(permea)
    found = permea.json("permeability", *disc)
    middle = permea.json("permeability", *disc, "--crop", "11:47,11:47,:")
    assert 23 < found["core"]["radius_voxels"] < 28.5 and k_of(found) == near(k_of(middle), 0.15)
    assert k_of(permea.json("permeability", *disc, "--core", "none"))[0] > 3 * k_of(found)[0]
    assert "core" not in permea.json("inspect", *disc, "--pad", "2um")
    assert 23 < permea.json("inspect", *disc, "--refine", 2)["core"]["radius_voxels"] < 28.5


@pytest.fixture(scope="module")
def small_plug():
    """Its grey values, and the same rock in a clean scan that it fills."""
    cell = scipy.ndimage.zoom(
        ~rock((96,) * 3, 0.4, width=4.5) * np.float32(1), 0.5, order=1, grid_mode=True, mode="grid-wrap"
    )
    plug = delivery.Plug(
        radius=32, length=48, air=6, sleeve=4, drift=0.12, sleeve_density=1.5, blur=0.6, noise=0.06
    )
    return delivery.scan(plug, cell, np.random.default_rng(1)), cell


def test_a_delivery_needs_no_option(permea, small_plug):
    grey, cell = small_plug
    delivery.deliver(grey, 2.5, permea.folder / "plug")
    found = permea.json("permeability", "plug", "--out", "out")
    assert {"sample_found", "beam_hardening", "slice_drift", "minerals"} <= set(codes(found))
    assert found["voxel_size_m"] == near(2.5e-6) and found["warnings"] == []
    assert found["mineral"]["share"] == pytest.approx(0.05, abs=0.02)

    tifffile.imwrite(permea.folder / "clean.tif", delivery.blurred(np.tile(cell, (2, 2, 2)), 0.6))
    crop = ",".join(
        f"{a}:{b}" for a, b in zip(found["sample_box"]["begin"], found["sample_box"]["end"], strict=True)
    )
    core = ",".join(map(str, found["core"].values()))
    clean = permea.json("permeability", "clean.tif", "--voxel-size", "2.5um", "--crop", crop, "--core", core)
    assert k_of(found) == near(k_of(clean), 0.08)

    page = (permea.folder / "out/report.html").read_text()
    assert all(
        words in page for words in ("Input at z", "Pores at y", "Histogram of the sample", "the outline")
    )


def test_ranks_find_and_flatten_the_same(permea, small_plug):
    tifffile.imwrite(permea.folder / "plug.tif", small_plug[0])
    line = "permeability", "plug.tif", "--voxel-size", "1um", "--out", "out", "--streamlines", 0
    alone, shared = permea.json(*line), permea.on_ranks(3).json(*line)
    assert [shared[key] for key in ("sample_box", "core", "shading")] == [
        alone[key] for key in ("sample_box", "core", "shading")
    ]
    assert k_of(shared) == near(k_of(alone), 2e-3)


@pytest.mark.parametrize(
    "line",
    [
        "rock/bentheimer/bentheimer_240.tif --pore 255",
        "rock/chfem_fibres/fibers_100x100x10.tif --pore 0",
        "rock/estaillades/Est_3phase250cubed4micron.tif --pore 0",
        "rock/poremaps/fcc_100.raw --raw-shape 100,100,100 --raw-type uint8 --pore 0",
        "rock/poremaps/tube_54x54x50.raw --raw-shape 54,54,50 --raw-type uint8 --pore 0",
        "foam/uintah_ct_foam/foam_ct.tif --pore 0",
        "tiff/imagej_stack/3_fractures.tif --pore 255",
        "grey/bone_slices/slices",
        "grey/cement/cement_128x128x128.tif",
        "grey/bentheimer_two_scans/bentheimer_6um.tif",
    ],
    ids=lambda line: line.split("/")[1],
)
def test_public_scans_that_fill_their_box_are_neither_cut_nor_flattened(permea, shared, line):
    file, *options = line.split()
    options += "--voxel-size 1um --core auto --walls voxel --output mask.tif".split()
    found = permea.json("voxelize", shared / "data" / file, *options)
    assert found["shape"] == found["file"]["shape"] and not {"core", "shading", "mineral"} & set(found)
