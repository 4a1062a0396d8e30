"""k against size and threshold, and pore sizes. A study's solves must equal plain runs of the same voxels."""

import numpy as np
import pytest
import scipy.ndimage
import tifffile
from samples import blobs, duct, duct_permeability, near
from tables import read_rows


def k_of(result, axis="z"):
    return result["axes"][axis]["permeability_m2"]


def size_study(permea, sample, mode, *more, status=0):
    result = permea.json("permeability", *sample, "--size-study", mode, *more, status=status)
    (axis,) = result["axes"].values()
    return axis["size_study"]


def tubes(side=32, width=2):
    """Square tubes along z, one in each 4 x 4 voxels."""
    cell = np.zeros((1, 4, 4), bool)
    cell[:, 1 : 1 + width, 1 : 1 + width] = True
    return np.tile(cell, (16, side // 4, side // 4))


@pytest.mark.parametrize("mode", ["nested", "tiled"])
def test_sub_volumes_are_crops(solver, mode):
    pore = blobs(shape=(17, 18, 21))
    sample = *solver.save(pore), "--walls", "voxel"
    study = size_study(solver, sample, mode, "--out", "out")
    assert study["points"][-1]["shape"] == [21, 18, 17]
    for point in study["points"][::3] + study["points"][-1:]:
        crop = ",".join(
            f"{begin}:{begin + side}" for begin, side in zip(point["begin"], point["shape"], strict=True)
        )
        plain = solver.json("permeability", *sample, "--crop", crop)
        assert (point["permeability_m2"], point["porosity"]) == near((k_of(plain), plain["porosity"]))
        assert point["size_m"] ** 3 == near(np.prod(point["shape"]) * 1e-18)
    rows = read_rows(solver.folder / "out/size_study_z.csv")
    assert [float(row["permeability_mD"]) for row in rows] == near(
        [p["permeability_mD"] for p in study["points"]]
    )


def test_sub_volumes_keep_the_walls_of_the_whole(permea):
    rock = "generate:rock --size 24 --voxel-size 1um --porosity 0.6 --correlation-length 5um".split()
    for point in size_study(permea, rock, "nested")["points"][-3:]:
        crop = ",".join(f"{at}:{at + side}" for at, side in zip(point["begin"], point["shape"], strict=True))
        assert point["permeability_m2"] == near(k_of(permea.json("permeability", *rock, "--crop", crop)))


def test_a_sub_volume_with_no_solid_leaves_the_answer(permea):
    pore = np.ones((16, 16, 16), bool)
    pore[:2, :2] = pore[:2, :, :2] = False
    study = size_study(permea, permea.save(pore), "tiled", "--sides", "mirror")
    assert study["verdict"] == "inconclusive" and "no solid" in study["reason"]
    assert study["points"][-2]["permeability_m2"] is None and study["points"][-1]["permeability_m2"] > 0


def test_a_uniform_sample_is_representative(permea):
    study = size_study(permea, permea.save(tubes()), "tiled")
    assert study["verdict"] == "representative"
    assert [size["count"] for size in study["sizes"]] == [8, 1]
    assert max(abs(study["drift"]), study["scatter"]) < 2e-3


def test_unlike_halves_scatter_without_drift(permea):
    """Tubes side by side add up exactly, so only the scatter can show that the halves differ."""
    pore = tubes()
    pore[:, 16:] = tubes(width=1)[:, 16:]
    study = size_study(permea, permea.save(pore), "tiled")
    k = np.array([point["permeability_m2"] for point in study["points"][:8]])
    assert study["scatter"] == near(2 * k.std(ddof=1) / k.mean() / 8**0.5)
    assert abs(study["drift"]) < 2e-3
    assert study["verdict"] == "not_representative"
    assert (
        size_study(permea, permea.save(pore), "tiled", "--size-tolerance", 0.9)["verdict"] == "representative"
    )


def test_an_empty_box_drifts_as_the_square_of_its_side(permea):
    sample = permea.save(np.ones((4, 24, 24), bool))
    study = size_study(permea, sample, "nested")
    for point in study["points"]:
        assert point["permeability_m2"] == near(duct_permeability(*point["shape"][:2]) * 1e-12, 0.02)
    assert (study["verdict"], study["drift"]) == ("not_representative", near(-0.75, 0.01))
    assert "not representative: " in permea.run("permeability", *sample, "--size-study", "nested").stdout


def test_no_verdict_without_evidence(permea):
    blocked = tubes()
    blocked[3] = False
    for pore, words in ((duct(), "too small"), (blocked, "no flow")):
        study = size_study(permea, permea.save(pore), "tiled")
        assert study["verdict"] == "inconclusive"
        assert words in study["reason"]


def test_parts_of_a_periodic_cell_are_not_periodic(permea):
    sample = *permea.save(blobs(shape=(16, 12, 12))), "--walls", "voxel"
    study = size_study(permea, sample, "tiled", "--sides", "periodic", "--ends", "periodic")
    assert (study["sides"], study["ends"]) == ("mirror", "pressure")
    mirrored = permea.json("permeability", *sample, "--sides", "mirror")
    assert study["points"][-1]["permeability_m2"] == near(k_of(mirrored))


def test_boxes_stay_within_a_core_and_keep_an_image_flat(permea):
    cored = size_study(permea, permea.save(tubes()), "nested", "--core", "16,16,15")
    for point in cored["points"][:-1]:
        corner = np.abs(
            np.array([point["begin"], np.add(point["begin"], point["shape"]) - 1]) + 0.5 - 16
        ).max(0)
        assert np.hypot(*corner[:2]) <= 15
    flat = size_study(
        permea, permea.save(blobs(shape=(1, 32, 32), porosity=0.9)), "tiled", "--depth", "infinite"
    )
    assert [size["count"] for size in flat["sizes"]] == [16, 9, 4, 1]


def grey(permea, dtype=np.uint8):
    field = scipy.ndimage.gaussian_filter(np.random.default_rng(2).normal(size=(12, 16, 16)), 1.5)
    tifffile.imwrite(
        permea.folder / "grey.tif",
        (128 + 127 * np.tanh((field - np.median(field)) / field.std())).astype(dtype),
    )
    return "grey.tif", "--voxel-size", "1um"


@pytest.mark.parametrize(
    "more",
    [[], ["--invert", "--median"], ["--bin", 2, "--refine", 2], ["--core", "8,8,7", "--fill-cavities"]],
    ids=lambda more: " ".join(map(str, more)),
)
def test_each_threshold_equals_a_plain_run(solver, more):
    line = ("permeability", *grey(solver), *more, "--threshold")
    study = solver.json(*line, 130, "--threshold-step", 12, "--out", "out")["axes"]["z"]["threshold_study"]
    assert [point["threshold"] for point in study["points"]] == [118, 130, 142]
    for point in study["points"]:
        plain = solver.json(*line, point["threshold"])
        assert (point["permeability_m2"], point["porosity"]) == near((k_of(plain), plain["porosity"]))
    assert len({point["porosity"] for point in study["points"]}) == 3
    rows = read_rows(solver.folder / "out/threshold_study_z.csv")
    assert [float(row["change"]) for row in rows] == near([point["change"] for point in study["points"]])


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_the_automatic_step_follows_the_contrast(permea, dtype):
    result = permea.json(
        "permeability", *grey(permea, dtype), "--threshold", "otsu", "--threshold-step", "auto"
    )
    values = tifffile.imread(permea.folder / "grey.tif")
    dark = values <= result["threshold"]
    step = (values[~dark].mean() - values[dark].mean()) / 20
    assert result["axes"]["z"]["threshold_study"]["step"] == near(
        round(step) if dtype == np.uint8 else step, 1e-3
    )


def test_a_segmented_scan_has_no_threshold_to_vary(permea):
    sample = permea.save(duct())
    assert "--threshold VALUE" in permea.refusal("permeability", *sample, "--threshold-step", 2)
    result = permea.json("permeability", *sample[:3], "--threshold", 100, "--threshold-step", 2)
    assert any("the same pores" in warning for warning in result["warnings"])


@pytest.mark.parametrize("command", ["inspect", "permeability"])
def test_pore_sizes_of_two_slits_from_a_case(permea, command):
    pore = np.zeros((3, 3, 20), bool)
    pore[..., 1:4] = pore[..., 6:15] = True
    permea.save(pore)
    case = f"[{command}]\ninput = sample.tif\nvoxel-size = 2um\npore = 0\npore-sizes = yes\nout = out\n"
    (permea.folder / "case.ini").write_text(case)
    sizes = permea.json("run", "case.ini")["pore_sizes"]
    assert {c["from_voxels"]: c["share"] for c in sizes["classes"] if c["share"]} == {3: 0.25, 9: 0.75}
    assert sizes["mean_m"] == near(2e-6 * (0.25 * 3.5 + 0.75 * 9.5))
    assert [float(row["share"]) for row in read_rows(permea.folder / "out/pore_sizes.csv")] == [
        c["share"] for c in sizes["classes"]
    ]


@pytest.mark.parametrize(
    "faces", [(), ("--sides", "periodic", "--ends", "periodic")], ids=["open", "periodic"]
)
@pytest.mark.parametrize("grains", [2, 60])
def test_ranks_give_the_same_pore_sizes(permea, faces, grains):
    """Balls span several slabs. With few grains some are wider than the first search reaches."""
    pore = np.ones((101, 5, 6), bool)
    pore.flat[np.random.default_rng(grains).integers(0, pore.size * grains // 60, grains)] = False
    line = "permeability", *permea.save(pore), *faces, "--pore-sizes", "--max-steps", 3, "--backend", "cpu"
    sizes = permea.json(*line, status=3)["pore_sizes"]
    assert (sizes["max_m"] > 90e-6) == (grains == 2)
    assert permea.on_ranks(4).json(*line, status=3)["pore_sizes"] == sizes


def test_ranks_give_the_same_studies(permea):
    tifffile.imwrite(
        permea.folder / "grey.tif", np.where(tubes(8), 0, 255).astype(np.uint8) // np.uint8([1, 2] * 4)
    )
    line = ("permeability", "grey.tif", "--voxel-size", "1um", "--threshold", 100, "--threshold-step", 30)
    line += ("--size-study", "tiled", "--pore-sizes", "--backend", "cpu", "--out", "out")
    shared, alone = permea.on_ranks(2).json(*line), permea.json(*line)
    assert shared["pore_sizes"] == alone["pore_sizes"]
    for study in ("size_study", "threshold_study"):
        for key, tolerance in (("porosity", 1e-12), ("permeability_m2", 2e-3)):
            found, wanted = (
                [point[key] for point in result["axes"]["z"][study]["points"]] for result in (shared, alone)
            )
            assert found == near(wanted, tolerance)
