"""solid.vtp."""

import drop_runs
import numpy as np
import pytest
from conftest import Permea
from flow_runs import as_input
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, duct, near
from vtk_files import read_surface

QUICK = "--fields", "none", "--streamlines", 0, "--out", "out", "--tolerance", 0.5


def surface_of(program, pore, *options):
    """In voxels."""
    result = program.json("permeability", *as_input(program, pore), "--voxel-size", "1um", *QUICK, *options)
    surface = read_surface(program.folder / "out/solid.vtp")
    assert len(surface.triangles) == result["solid"]["triangles"]
    surface.points /= 1e-6
    surface.voxel = result["solid"]["voxel_size_m"] / 1e-6
    return surface


def winding(surface, places):
    """1 inside a closed surface that faces outward and 0 outside, by the solid angles of its triangles."""
    a, b, c = (surface.points[corner] - places[:, None] for corner in surface.triangles.T)
    la, lb, lc = (np.linalg.norm(side, axis=2) for side in (a, b, c))
    below = la * lb * lc + (a * b).sum(2) * lc + (b * c).sum(2) * la + (c * a).sum(2) * lb
    return np.arctan2((a * np.cross(b, c)).sum(2), below).sum(1) / (2 * np.pi)


def volume(surface):
    return np.linalg.det(surface.points[surface.triangles]).sum() / 6


@settings(derandomize=True, database=None, deadline=None, max_examples=15)
@given(st.integers(0, 999), st.tuples(*[st.integers(1, 7)] * 3), st.floats(0, 1))
def test_the_surface_encloses_the_solid_voxels_and_no_others(tmp_path_factory, seed, shape, porosity):
    pore = np.random.default_rng(seed).random(shape) < porosity
    surface = surface_of(Permea(tmp_path_factory.mktemp("solid")), pore)
    centres = np.argwhere(np.ones(shape))[:, ::-1] + 0.5
    assert winding(surface, centres) == pytest.approx(1.0 * ~pore.ravel(), abs=1e-4)
    assert (surface.points >= 0).all() and (surface.points <= np.array(shape[::-1]) + 1e-5).all()


def test_flat_walls_lie_on_the_voxels_faces_with_outward_normals(permea):
    pore = np.zeros((9, 12, 8), bool)
    pore[:, 3:8] = True
    surface = surface_of(permea, pore)
    inner = (surface.points[:, [0, 2]] > 1).all(axis=1) & (surface.points[:, [0, 2]] < 7).all(axis=1)
    heights, normals = surface.points[inner, 1], surface.normals[inner, 1]
    assert set(zip(heights.round(2), normals.round(2), strict=True)) == {(0, -1), (3, 1), (8, -1), (12, 1)}


def test_a_surface_over_the_limit_is_made_of_merged_voxels(permea):
    """Merging rounds the box's edges off, which takes some of the volume."""
    pore = np.kron(blobs(shape=(12, 12, 12), porosity=0.4), np.ones((5, 5, 5), bool))[:59, :58, :55]
    whole, merged = surface_of(permea, pore), surface_of(permea, pore, "--solid-triangles", 20000)
    assert (whole.voxel, merged.voxel) == near((1, 2))
    assert 10000 < len(merged.triangles) < 20500
    assert volume(whole) == near(np.sum(~pore), 0.01)
    assert volume(merged) == near(np.sum(~pore), 0.03)
    assert merged.points.max(axis=0) == near((55, 58, 59), 1e-6)


@pytest.mark.parametrize("limit", [10**6, 5000])
def test_the_surface_of_a_long_sample_does_not_depend_on_its_axis(permea, limit):
    """Rows along x are counted by the word, and smoothed in stretches of 512."""
    pore = np.random.default_rng(1).random((2, 2, 367)).repeat(3, 0).repeat(3, 1).repeat(3, 2) < 0.3
    options = "--solid-triangles", limit, "--axis", "y"
    along_x, along_z = (surface_of(permea, turned, *options) for turned in (pore, pore.T))
    assert along_x.voxel == along_z.voxel and (along_x.voxel > 1.5) == (limit == 5000)
    assert np.sort(along_x.points, axis=0) == pytest.approx(
        np.sort(along_z.points, axis=0)[:, ::-1], abs=1e-3
    )


def test_a_refined_crop_lies_where_it_did_in_the_scan(permea):
    permea.json("permeability", *permea.save(duct()), "--crop", "2:10,1:8,4:9", "--refine", 2, *QUICK)
    points = read_surface(permea.folder / "out/solid.vtp").points
    assert [*points.min(axis=0), *points.max(axis=0)] == near([2e-6, 1e-6, 4e-6, 10e-6, 8e-6, 9e-6], 1e-6)


@pytest.mark.parametrize("refine", [1, 2])
def test_what_lies_outside_a_core_is_left_out(permea, refine):
    permea.json("permeability", *permea.save(blobs()), "--core", "11,10,7", "--refine", refine, *QUICK)
    points = read_surface(permea.folder / "out/solid.vtp").points / 1e-6
    assert np.hypot(points[:, 0] - 11, points[:, 1] - 10).max() == pytest.approx(7, abs=0.7)


@pytest.mark.parametrize("axis", "xz")
def test_a_round_duct_and_its_buffers_are_left_out(permea, axis):
    drop_runs.sweep(
        permea, blobs(shape=(12, 12, 12)), velocity="1mm/s", duct="round", axis=axis, out="out", tolerance=0.1
    )
    points = read_surface(permea.folder / "out/solid.vtp").points / drop_runs.VOXEL
    along = "xyz".index(axis)
    assert (points[:, along].min(), points[:, along].max()) == pytest.approx((0, 12), abs=1e-4)
    assert np.linalg.norm(np.delete(points, along, axis=1) - 6, axis=1).max() == pytest.approx(6, abs=0.7)


@pytest.mark.parametrize("limit", [2000000, 300])
def test_ranks_write_the_same_surface(permea, limit):
    pore = blobs(shape=(11, 10, 12))
    alone = surface_of(permea, pore, "--solid-triangles", limit)
    shared = surface_of(permea.on_ranks(3), pore, "--solid-triangles", limit)
    assert (alone.voxel > 1) == (limit == 300)
    assert np.array_equal(shared.points, alone.points)
    assert np.array_equal(shared.triangles, alone.triangles)
