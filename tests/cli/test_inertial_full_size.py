"""Flow with inertia against published values, at sizes that need a GPU. With -s, the figures are printed."""

import numpy as np
from conftest import ROOT
from samples import near

UNIT_FLUID = "--viscosity", "1e-3Pa.s", "--density", "1kg/m3"


def test_schaefer_turek_3d(gpu, reference):
    """Schaefer and Turek (1996), 3D-1Z. The 3 % allows for a staircase cylinder 20 voxels across."""
    z, y, x = (np.indices((82, 82, 500)) + 0.5) * 0.005
    name = gpu.save((x - 0.5) ** 2 + (y - 0.2) ** 2 > 0.05**2 + 0 * z)[0]
    line = "--voxel-size 5mm --pore 0 --axis x --velocity 0.2m/s --inlet parabolic --run-in 0 --run-out 0"
    probes = "--probe", "0.45,0.2,0.205m", "--probe", "0.55,0.2,0.205m"
    (point,) = gpu.json("pressure-drop", name, *line.split(), *UNIT_FLUID, *probes)["points"]
    best = {
        row["quantity"]: float(row["best"])
        for row in reference("schaefer_turek.csv")
        if row["case"] == "3D-1Z"
    }
    drag, difference = 2 * point["force_n"][0] / (0.2**2 * 0.1 * 0.41), -np.diff(point["probes_pa"])[0]
    print(f"3D-1Z: drag {drag:.4f}, pressure difference {difference:.5f}")
    assert drag == near(best["drag"], 0.03)
    assert difference == near(best["dp"], 0.03)


def test_random_bed(gpu, reference):
    """The laws of Ergun, of Hill, Koch and Ladd, and of Beetstra differ by up to 44 % here; 20 % is added."""
    bed = "generate:random-spheres --size 160 --voxel-size 1mm --diameter 32mm --porosity 0.5"
    laws = [
        row for row in reference("spheres_random_inertial.csv") if row["phi"] == "0.5" and row["Re"] != "0"
    ]
    velocities = ",".join(str(float(row["Re"]) * 1e-3 / 0.032) for row in laws) + "m/s"
    result = gpu.json(
        "pressure-drop",
        *bed.split(),
        "--duct",
        "periodic",
        "--ends",
        "periodic",
        *UNIT_FLUID,
        "--velocity",
        velocities,
    )
    assert result["generated"]["count"] >= 100
    for row, point in zip(laws, result["points"], strict=True):
        drag = (
            point["gradient_pa_m"] * 0.032**2 / (18 * (1 - result["porosity"]) * 1e-3 * point["velocity_m_s"])
        )
        published = [float(row[law]) for law in ("K_ergun", "K_hill_koch_ladd", "K_beetstra")]
        print(f"bed: Re {row['Re']}, K {drag:.1f}, {point['collision']}, steady {point['steady']}")
        assert 0.8 * min(published) <= drag <= 1.2 * max(published)


def test_foam_case(gpu):
    result = gpu.json("run", ROOT / "cases" / "foam.ini")
    points = result["points"]
    assert [point["stop_reason"] for point in points] == ["converged"] * 8
    assert (points[0]["reynolds"], points[-1]["reynolds"]) == (near(1, 1e-9), near(1000, 1e-9))
    assert points[0]["steady"]
    assert not points[-1]["steady"]
    for point in points:
        assert point["outflow_m3_s"] == near(point["inflow_m3_s"], 1e-3)
    # At Re 1 inertia adds well under 1 %, and the interior stands for the whole within 2 %.
    darcy = (
        result["fluid"]["viscosity_pa_s"] * points[0]["velocity_m_s"] / result["creeping"]["permeability_m2"]
    )
    assert points[0]["gradient_pa_m"] == near(darcy, 0.03)


def test_ct_foam_from_tiff_and_stl(gpu, shared):
    """The mesh holds 2.5 % less solid than the scan, and a grid of its own."""
    foam = shared / "data" / "foam" / "uintah_ct_foam"
    flow = "--voxel-size 40um --fluid air --duct round --velocity 0.002,0.02m/s".split()
    scan = gpu.json("pressure-drop", foam / "foam_ct.tif", "--pore", "0", *flow)
    mesh = gpu.json("pressure-drop", foam / "foam_ct.stl", "--stl-unit", "40um", *flow)
    for of_scan, of_mesh in zip(scan["points"], mesh["points"], strict=True):
        print(
            "CT foam:",
            *(
                f"Re {p['reynolds']:.0f}, {p['pressure_drop_pa']:.4g} Pa, {p['steps']} steps;"
                for p in (of_scan, of_mesh)
            ),
        )
        assert of_mesh["pressure_drop_pa"] == near(of_scan["pressure_drop_pa"], 0.05)
