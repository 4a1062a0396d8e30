"""flow_<axis>.vti, read back with VTK."""

from xml.etree import ElementTree

import numpy as np
import pytest
from samples import ARRAY_AXIS, blobs, duct, near, spanning


def test_the_encoding_is_the_one_that_paraview_opens(permea):
    permea.json("permeability", *permea.save(duct()), "--out", "out")
    root = ElementTree.parse(permea.folder / "out/flow_z.vti").getroot()
    assert (root.get("header_type"), root.get("compressor")) == ("UInt64", "vtkLZ4DataCompressor")
    assert root.find("AppendedData") is None
    points = root.find("ImageData/Piece/PointData")
    assert points.get("Vectors") == "velocity"
    formats = {array.get("Name"): array.get("format") for array in points}
    assert formats == {"velocity": "binary", "pressure": "binary", "pore": "binary"}


@pytest.mark.parametrize("axis", "xyz")
def test_the_field_carries_the_reported_flow_through_the_input(solver, read, axis):
    """The stopping rule holds the planes' fluxes within five times the tolerance."""
    pore = blobs(porosity=0.45)
    pore[:3, :3, :3] = False
    drive = ("--fluid", "air", "--velocity", "2mm/s", "--tolerance", 1e-4)
    result = solver.json("permeability", *solver.save(pore), "--axis", axis, *drive, "--out", "out")
    field = read(solver.folder / f"out/flow_{axis}.vti")
    assert field.spacing == near((1e-6,) * 3)
    assert field.origin == near((0.5e-6,) * 3)
    assert np.array_equal(field.pore, pore)
    still = ~spanning(pore, axis)
    assert not field.velocity[still].any()
    assert not field.pressure[still].any()
    along = np.moveaxis(field.velocity[..., "xyz".index(axis)], ARRAY_AXIS[axis], 0)
    assert along.mean() == near(2e-3, 1e-4)
    assert along.sum(axis=(1, 2)) * 1e-12 == near(result["axes"][axis]["flow_rate_m3_s"], 5e-4)


@pytest.mark.parametrize("axis", "xyz")
def test_pressure_in_a_duct_falls_evenly_by_the_drop(solver, read, axis):
    pore = np.moveaxis(duct(), 0, ARRAY_AXIS[axis])
    solver.json("permeability", *solver.save(pore), "--axis", axis, "--pressure-drop", "3kPa", "--out", "out")
    pressure = np.moveaxis(read(solver.folder / f"out/flow_{axis}.vti").pressure, ARRAY_AXIS[axis], 0)
    assert pressure[duct()].reshape(12, -1).mean(axis=1) == near(3000 * (11.5 - np.arange(12)) / 12, 1e-3)


def test_pressure_falls_across_a_throat_and_not_along_a_dead_end(solver, read):
    """Per length, the chambers resist a thousand times less than the throat."""
    pore = np.ones((30, 12, 12), bool)
    pore[8:22] = False
    pore[:, 1:3, 1:3] = True
    pore[:20, 8:10, 8:10] = True
    solver.json("permeability", *solver.save(pore), "--pressure-drop", "100Pa", "--out", "out")
    pressure = read(solver.folder / "out/flow_z.vti").pressure
    assert [pressure[0].mean(), pressure[19, 8, 8], pressure[-1].mean()] == pytest.approx(
        [100, 100, 0], abs=1
    )


def test_a_refined_crop_lies_where_it_did_in_the_scan(permea, read):
    permea.json("permeability", *permea.save(duct()), "--crop", "2:10,1:8,4:9", "--refine", 2, "--out", "out")
    field = read(permea.folder / "out/flow_z.vti")
    assert field.origin == near((2.25e-6, 1.25e-6, 4.25e-6))
    assert np.array_equal(field.pore, np.kron(duct()[4:9, 1:8, 2:10], np.ones((2, 2, 2))))


def test_one_tube_flows_along_its_own_axis_only(permea, read):
    pore = np.zeros((31, 23, 17), bool)
    pore[20:25, 4:9, :] = True
    axes = permea.json("permeability", *permea.save(pore), "--axis", "all", "--out", "out")["axes"]
    assert [axes[axis]["permeability_m2"] > 0 for axis in "xyz"] == [True, False, False]
    velocity = read(permea.folder / "out/flow_x.vti").velocity
    assert np.array_equal(velocity[..., 0] > 0, pore)
    assert np.abs(velocity[..., 1:]).max() < 1e-3 * velocity.max()
    assert not read(permea.folder / "out/flow_y.vti").velocity.any()
