"""From voxels to SI: sizes, fluids, drives, depths and the area of a core."""

import numpy as np
import pytest
from conftest import Permea
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import duct, duct_permeability, near


def along_z(permea, *options):
    return permea.json("permeability", *permea.save(duct()), *options)["axes"]["z"]


def test_a_slit_counts_its_solid_and_scales_with_the_voxel(permea):
    """A gap of 20 um every 128 um: k = 20^3 / (12 * 128) um2."""
    pore = np.zeros((6, 128, 5), bool)
    pore[:, 50:70] = True
    line = ("permeability", *permea.save(pore), "--sides", "periodic")
    k = [permea.json(*line, "--voxel-size", h)["axes"]["z"]["permeability_m2"] for h in ("1um", "3um")]
    assert k[0] == near(20**3 / (12 * 128) * 1e-12, 5e-3)
    assert k[1] == near(9 * k[0])


@pytest.mark.parametrize(
    "text", ["25.4um", "25.4 µm", "25.4μm", "0.0254mm", "2.54e-5m", "25400nm", "0.001in"]
)
def test_spellings_of_a_length(permea, text):
    assert permea.json("inspect", *permea.save(duct()), "--voxel-size", text)["voxel_size_m"] == near(25.4e-6)


@pytest.mark.parametrize(
    ("options", "viscosity", "density"),
    [
        ("", 1.002e-3, 998.2),
        ("--temperature 60C", 4.66e-4, 983.2),
        ("--fluid air --temperature 300K", 1.846e-5, 1.177),
        ("--viscosity 5cP --density 0.85g/cm3", 5e-3, 850),
        ("--temperature 720C --viscosity 1.2cP --density 2.37g/cm3", 1.2e-3, 2370),
    ],
)
def test_a_fluid_has_its_handbook_values_and_leaves_k_alone(permea, options, viscosity, density):
    result = permea.json("permeability", *permea.save(duct()), *options.split())
    assert result["fluid"]["viscosity_pa_s"] == near(viscosity, 3e-3)
    assert result["fluid"]["density_kg_m3"] == near(density, 1e-3)
    assert result["axes"]["z"]["permeability_m2"] == along_z(permea)["permeability_m2"]


@pytest.mark.parametrize(
    ("celsius", "viscosity", "density"),
    [
        (-100, 11.781e-6, 2.0467),
        (20, 18.206e-6, 1.2046),
        (500, 36.531e-6, 0.45639),
        (1000, 50.635e-6, 0.27718),
        (1500, 62.845e-6, 0.19903),
    ],
)
def test_air_is_right_over_its_whole_range(permea, celsius, viscosity, density):
    """The values are CoolProp's, from the full equations of Lemmon and others (2000 and 2004)."""
    fluid = permea.json("permeability", *permea.save(duct()), "--fluid", "air", f"--temperature={celsius}C")[
        "fluid"
    ]
    assert [fluid["viscosity_pa_s"], fluid["density_kg_m3"]] == near([viscosity, density], 5e-3)


@pytest.mark.parametrize("given", [("--viscosity", "1.2cP"), ("--density", "2.37g/cm3")])
def test_no_property_is_taken_from_beyond_its_range(permea, given):
    line = "permeability", *permea.save(duct()), "--temperature", "720C", *given
    assert "both --viscosity and --density" in permea.refusal(*line)


DRIVES = [
    ("--pressure-drop", "psi", "pressure_drop_pa", 6894.757293168),
    ("--pressure-drop", "mbar", "pressure_drop_pa", 100),
    ("--velocity", "m/day", "velocity_m_s", 1 / 86400),
    ("--flow-rate", "mL/min", "flow_rate_m3_s", 1e-6 / 60),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(st.sampled_from(DRIVES), st.floats(1e-6, 1e3), st.floats(1e-8, 1e-2), st.floats(1e-5, 10))
def test_darcys_law_recomputes_from_the_result(tmp_path_factory, drive, value, voxel, viscosity):
    option, unit, key, factor = drive
    permea = Permea(tmp_path_factory.mktemp("darcy"), "--backend", "cpu")
    z = along_z(
        permea, option, f"{value}{unit}", "--voxel-size", f"{voxel}m", "--viscosity", f"{viscosity}Pa.s"
    )
    assert z[key] == near(value * factor)
    assert (z["area_m2"], z["length_m"]) == near((140 * voxel**2, 12 * voxel))
    assert z["velocity_m_s"] == near(z["flow_rate_m3_s"] / z["area_m2"])
    assert z["pore_velocity_m_s"] == near(z["velocity_m_s"] * 140 / 30)
    assert z["gradient_pa_m"] == near(z["pressure_drop_pa"] / z["length_m"])
    assert z["permeability_m2"] == near(viscosity * z["velocity_m_s"] / z["gradient_pa_m"])


@pytest.mark.parametrize(("velocity", "warned"), [("1mm/s", False), ("1m/s", True)])
def test_inertia_is_warned_of(permea, velocity, warned):
    result = permea.json("permeability", *permea.save(duct()), "--velocity", velocity)
    assert any("inertia" in warning for warning in result["warnings"]) == warned


@pytest.mark.parametrize(("depth", "k"), [("infinite", 24**2 / 12), ("16um", duct_permeability(24, 16))])
def test_a_channel_in_one_page(permea, depth, k):
    """0.5 % covers the grid's error at 16 voxels."""
    page = np.zeros((30, 8), bool)
    page[3:27] = True
    axes = permea.json("permeability", *permea.save(page), "--depth", depth, "--axis", "all")["axes"]
    assert list(axes) == ["x", "y"]
    assert axes["x"]["permeability_m2"] == near(k * 24 / 30 * 1e-12, 5e-3)


def test_a_core_uses_the_disc_and_has_no_bypass(permea):
    y, x = np.mgrid[:64, :64] + 0.5
    disc = np.hypot(x - 32, y - 32) <= 26
    holes = (x % 8 < 4) & (y % 8 < 4) & (np.hypot(x - 32, y - 32) < 22)
    in_air = permea.save(np.tile(holes | ~disc, (8, 1, 1)), "in_air.tif")
    potted = permea.json("permeability", *permea.save(np.tile(holes, (8, 1, 1))))["axes"]["z"]
    masked = permea.json("permeability", *in_air, "--core", "32,32,26")
    z = masked["axes"]["z"]
    assert z["area_m2"] == near(disc.sum() * 1e-12)
    assert masked["porosity"] == near(holes.sum() / disc.sum())
    assert z["flow_rate_m3_s"] == near(potted["flow_rate_m3_s"], 1e-6)
    assert z["permeability_m2"] == near(potted["permeability_m2"] * 64**2 / disc.sum(), 1e-6)
    assert masked["warnings"] == []
    assert "--core" in permea.json("inspect", *in_air, "--core", "none")["warnings"][0]
    fitted = permea.json("inspect", *in_air)["core"]
    assert list(fitted.values()) == pytest.approx([32, 32, 26], abs=1)
