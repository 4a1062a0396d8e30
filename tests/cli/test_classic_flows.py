"""The classic flows of cases/, on grids that suit a CPU. The scheme is of second order, so most tolerances
are a constant over the square of the resolution, and two grids show the order where that is cheap."""

import re

import numpy as np
import pytest
from conftest import ROOT, in_validation
from samples import near


def case(program, name, options=""):
    return program.json("run", ROOT / "cases" / f"{name}.ini", *options.split())


def misses(result):
    """Each expected figure's result less its published value."""
    return {(row["key"], row["at"]): row["result"] - row["value"] for row in result["expected"]}


def published(result):
    return {row["key"]: row["value"] for row in result["expected"]}


@pytest.mark.parametrize("collision", ["bgk", "trt", "mrt", "regularised"])
def test_plane_cells_decay_at_their_viscosity(solver, collision):
    """On D2Q9. A difference scheme is off by about (k h)^2 / 6 for each wave. Part of the error is sound,
    whose phase at the end differs, so two grids give no clean order."""
    line = "transient taylor-green --dimensions 2 --reynolds 20 --duration 2 --resolution 48 --mach 0.06"
    result = solver.json(*line.split(), "--collision", collision, "--compare", "coarser")
    assert result["lattice"] == "D2Q9"
    assert result["velocity_error"] < (2 * np.pi / 48) ** 2 / 6
    assert result["coarser_velocity_error"] < (2 * np.pi / 24) ** 2 / 6


def test_taylor_green_converges_to_the_spectral_solution(solver, reference):
    """Up to t = 3, while these grids hold the flow. Enstrophy has by then moved to wave numbers near 3."""
    (spectral,) = (row for row in reference("taylor_green_re1600.csv") if float(row["t"]) == 3)
    errors = {}
    for size in (24, 48):
        series = case(solver, "taylor-green", f"--resolution {size} --duration 3 --collision bgk")["series"]
        assert series["enstrophy"][0] == near(0.375, (2 * np.pi / size) ** 4 / 30)
        found = {name: np.interp(3, series["time"], series[name]) for name in ("energy", "enstrophy")}
        errors[size] = np.array([found[name] / float(spectral[name]) - 1 for name in found])
    assert np.all(abs(errors[48]) < np.array([1, 9]) * (2 * np.pi / 48) ** 2 / 3)
    assert np.all(errors[24] / errors[48] > 3)


@pytest.mark.parametrize("size", [16, in_validation(32)])
def test_single_precision_follows_double(solver, size):
    result = case(solver, "taylor-green-precision", f"--resolution {size}")
    assert [row["met"] for row in result["expected"]] == [True, True]
    assert result["velocity_difference"] > 0


def test_the_vortex_returns_at_second_order(solver):
    """Single precision must not leak momentum for this to hold."""
    result = case(solver, "vortex", "--resolution 128 --mach 0.05")
    assert result["velocity_error"] < 0.002 * (256 / 128) ** 2
    assert result["order"] == pytest.approx(2, abs=0.1)


def test_a_fast_vortex_needs_the_compressible_equilibrium(solver):
    """The incompressible one adds an error of the order of the squared Mach number."""
    options = "--resolution 96 --mach 0.15 --compare off --equilibrium"
    gas, liquid = (case(solver, "vortex", f"{options} {kind}") for kind in ("compressible", "incompressible"))
    assert gas["velocity_error"] < 0.002 * (256 / 96) ** 2 < liquid["velocity_error"]


@pytest.mark.parametrize("collision", ["bgk", "trt", "mrt"])
def test_the_cavity_at_re_100(solver, collision):
    """The converged extrema set the grid's share. Ghia's lines have an error of their own, of up to 0.01."""
    off = misses(case(solver, "cavity-100", f"--resolution 48 --duration 20 --collision {collision}"))
    grid = 10 / 48**2
    assert max(abs(miss) for (_, at), miss in off.items() if at is None) < grid
    assert max(map(abs, off.values())) < 0.01 + grid


@pytest.mark.validation
def test_the_cavity_at_re_1000(solver):
    """Its boundary layers are thinner than at Re 100. The worst point is 110 / N^2 off at full size too."""
    off = misses(case(solver, "cavity-1000", "--resolution 64 --duration 50"))
    assert max(map(abs, off.values())) < 120 / 64**2


def test_the_end_walls_of_a_cube_weaken_the_rising_flow(solver):
    """At Re 100 they take about a seventh off it, and leave the other two extrema nearly as in the square."""
    line = "transient cavity --resolution 16 --reynolds 100 --duration 15 --mach 0.15 --dimensions".split()
    square, cube = (solver.json(*line, dimensions) for dimensions in (2, 3))
    assert 0.8 < cube["v_max"] / square["v_max"] < 0.9
    assert (cube["u_min"], cube["v_min"]) == near((square["u_min"], square["v_min"]), 0.04)


@pytest.mark.validation
def test_the_cubic_cavity(solver):
    """The square's flow is up to 0.2 away from this one."""
    off = misses(
        case(solver, "cavity-3d", "--resolution 32 --mach 0.15 --duration 20 --collision regularised")
    )
    assert max(map(abs, off.values())) < 120 / 32**2


@pytest.mark.parametrize("size", [10, in_validation(20)])
def test_the_cylinder_at_re_20(solver, size):
    """The probes extrapolate to the wall over two voxels, so the pressure has the larger error."""
    result = case(solver, "cylinder-steady", f"--resolution {size} --mach 0.1 --duration 25")
    assert result["drag"] == near(published(result)["drag"], 0.01)
    assert result["pressure_difference"] == near(published(result)["pressure_difference"], 0.025)
    assert "strouhal" not in result


@pytest.mark.parametrize(("size", "keys"), [(10, ["drag_max"]), in_validation(20, ["drag_max", "lift_max"])])
def test_the_cylinder_at_re_100(solver, size, keys):
    """Its boundary layer is sqrt(5) times thinner than at Re 20. Ten voxels are too few for the lift."""
    result = case(solver, "cylinder-shedding", f"--resolution {size} --mach 0.1 --duration 60")
    assert result["strouhal"] == near(published(result)["strouhal"], 0.02)
    for key in keys:
        assert result[key] == near(published(result)[key], 0.05)


def test_the_obstacle_keeps_its_mass_on_either_back_end(solver):
    """Neither figure depends on the grid. The square must also hold back the empty channel's flow of 1."""
    result = case(solver, "obstacle", "--resolution 12")
    assert [row["met"] for row in result["expected"]] == [True] * 3
    assert 0.3 < result["inflow"] < 0.7


def test_square_arrays_follow_sangani_and_acrivos(solver, reference):
    """The grid grows as the gap between the cylinders closes, to keep twelve voxels in it. The last row
    would take 520 of them along the cell, and is left to the full validation."""
    for row in reference("cylinders_square_sangani_acrivos.csv")[:-1]:
        solid = float(row["phi"])
        size = max(80, round(12 / (1 - np.sqrt(4 * solid / np.pi))))
        result = case(solver, "cylinder-array", f"--porosity {1 - solid} --size {size},{size},1")
        assert (size * result["voxel_size_m"]) ** 2 / result["axes"]["x"]["permeability_m2"] == near(
            float(row["f"]), 0.01
        )


@pytest.mark.parametrize("walls", ["voxel", "interpolated"])
def test_d2q9_is_the_shadow_of_d3q19(solver, walls):
    """In creeping flow that does not change along z, the two lattices have the same steady equations."""
    line = "permeability generate:cylinders --porosity 0.6 --voxel-size 1um --axis x --sides periodic"
    flat, deep = (
        solver.json(*line.split(), "--tolerance", 1e-7, "--walls", walls, *size.split())["axes"]["x"]
        for size in ("--size 21,21,1 --depth infinite", "--size 21,21,4")
    )
    assert flat["permeability_m2"] == near(deep["permeability_m2"], 1e-6)


def test_the_cases_quote_the_published_tables(reference):
    def quoted(name):
        lines = re.findall(
            r"^expect = (\S+?)(?:@(\S+))? (\S+) ", (ROOT / f"cases/{name}.ini").read_text(), re.M
        )
        return {(key, float(at)) if at else key: float(value) for key, at, value in lines}

    def centre_lines(table, suffix):
        rows = reference(table)[1:-1]
        lines = {"vertical.u": "y", "horizontal.v": "x"}
        return {
            (key, float(row[at])): float(row[key[-1] + suffix]) for key, at in lines.items() for row in rows
        }

    spectral = {float(row["t"]): row for row in reference("taylor_green_re1600.csv")}
    peak = max(spectral.values(), key=lambda row: float(row["dissipation"]))
    best = {
        (row["case"], row["quantity"]): float(row["best"] or "nan") for row in reference("schaefer_turek.csv")
    }
    tables = {
        "cavity-100": centre_lines("cavity_2d.csv", "_ghia_re100"),
        "cavity-1000": centre_lines("cavity_2d.csv", "_spectral_re1000"),
        "cavity-3d": centre_lines("cavity_3d_re1000.csv", ""),
        "taylor-green": {
            "peak_dissipation": float(peak["dissipation"]),
            "peak_dissipation_time": float(peak["t"]),
        }
        | {
            (f"series.{key}", t): float(spectral[t][key])
            for key in ("energy", "enstrophy")
            for t in (5, 9, 15)
        },
        "cylinder-steady": {key: best["2D-1", key] for key in ("drag", "lift")}
        | {"pressure_difference": best["2D-1", "dp"] / 0.2**2},
        "cylinder-shedding": {key: best["2D-2", key] for key in ("strouhal", "drag_max", "lift_max")},
    }
    for name, table in tables.items():
        assert {key: quoted(name)[key] for key in table} == near(table, 1e-5)
