"""The faces of the box: which sides are chosen, and what the interval allows for them."""

import meshes
import numpy as np
import pytest
from flow_runs import codes, solve_by_default, solve_input
from samples import blobs

Z, Y, X = np.indices((10, 20, 20))
PIN = np.hypot(X - 9.5, Z - 4.5) > 2


@pytest.mark.parametrize(
    ("pore", "sides"),
    [
        (blobs(), "mirror"),
        (PIN, "sealed"),
        (np.ones((4, 6, 6), bool), "sealed"),
        (np.hypot(X - 9.5, Y - 9.5) < 10, "sealed"),
        (abs(Y - 9.5) < 2, "mirror"),
    ],
    ids=["rock", "duct with a pin", "empty duct", "tube that fills the box", "fracture"],
)
def test_sides_follow_what_the_sample_is(permea, pore, sides):
    line = "permeability", *permea.save(pore)
    chosen = permea.json(*line)
    assert chosen["sides"] == sides and f"{sides} sides (" in permea.run(*line).stdout
    assert (
        chosen["axes"]["z"]["permeability_m2"]
        == permea.json(*line, "--sides", sides)["axes"]["z"]["permeability_m2"]
    )


def test_a_mesh_of_the_fluid_is_a_channel_and_a_generated_sample_is_material(permea):
    channel = *meshes.save_stl(permea, meshes.ball(0, 6, 200)), "--inside", "fluid", "--crop", ":,:,3:9"
    assert permea.json("permeability", *channel, "--voxel-size", "1um")["sides"] == "sealed"
    cell = "generate:cubic-spheres --size 10 --voxel-size 1um --diameter 5um".split()
    assert permea.json("permeability", *cell)["sides"] == "mirror"


@pytest.mark.parametrize("faces", ["ends", "sides"])
def test_faces_that_do_not_match_are_named(permea, faces):
    assert "not_periodic" in solve_by_default(permea, blobs(), **{faces: "periodic"}).codes
    rock = "--size 24 --voxel-size 1um --porosity 0.5 --correlation-length 3um".split()
    permea.json("generate", "rock", *rock, "--output", "r.tif")
    assert "not_periodic" not in codes(
        permea.json("permeability", "r.tif", "--pore", 0, f"--{faces}", "periodic")
    )


def test_thin_slabs_reach_down_to_the_whole(solver):
    """Their pressure ends free the throats that they cut."""
    rock = "generate:rock", *"--size 40 --porosity 0.35 --correlation-length 4um".split()
    whole = solve_input(solver, *rock, axis="z").permeability_m2
    slabs = [
        solve_input(solver, *rock, axis="z", crop=f":,:,{start}:{start + 10}") for start in range(0, 40, 10)
    ]
    assert 1 / np.mean([1 / slab.permeability_m2 for slab in slabs]) > 1.15 * whole
    assert 1 / np.mean([1 / slab.interval["low_m2"] for slab in slabs]) < whole
    assert {slab.interval["limited_by"] for slab in slabs} == {"box"}
