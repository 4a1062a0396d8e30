"""The classic flows. Their published values and tolerances are the `expect` lines of the files in cases/."""

from .runner import Result, Runner
from .tables import Rows, at_most, held, off_by, percent, table

TAYLOR_GREEN_SIZES = (129, 257, 385)
VORTEX_SIZES = (128, 256, 512)
CAVITIES = {
    "cavity-100": "Ghia, Ghia and Shin (1982)",
    "cavity-1000": "Botella and Peyret (1998)",
    "cavity-3d": "Albensoeder and Kuhlmann (2005)",
}
CYLINDERS = {
    "cylinder-steady": {"drag": "Drag", "pressure_difference": "Pressure difference", "lift": "Lift"},
    "cylinder-shedding": {"strouhal": "Strouhal number", "drag_max": "Peak drag", "lift_max": "Peak lift"},
}
FRACTIONS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75)


def case(name: str, options: str = "") -> str:
    return f"run cases/{name}.ini {options}"


def expected(result: Result, key: str, at: float | None = None) -> Result:
    (row,) = (row for row in result["expected"] if (row["key"], row["at"]) == (key, at))
    return dict(row)


def judged(text: str, row: Result) -> str:
    return held(text, row["met"], f"{row['value']:g} +- {row['tolerance']:.2g}")


def taylor_green_runs(runner: Runner) -> list[Result]:
    return [runner.run(case("taylor-green", f"--resolution {size}")) for size in TAYLOR_GREEN_SIZES]


@table("`taylor-green.ini` | Spectral | 129^3 | 257^3 | 385^3", "gpu")
def taylor_green(runner: Runner) -> Rows:
    """The case's tolerances are for the finest grid. The others get them scaled at second order."""
    runs = taylor_green_runs(runner)
    scaled = [
        (run, (TAYLOR_GREEN_SIZES[-1] / n) ** 2) for run, n in zip(runs, TAYLOR_GREEN_SIZES, strict=True)
    ]

    def departures(label: str, key: str, at: float | None = None) -> list[str]:
        rows = [(expected(run, key, at), scale) for run, scale in scaled]
        cells = [off_by(r["result"], r["value"], scale * r["tolerance"] / r["value"]) for r, scale in rows]
        return [label, f"{rows[0][0]['value']:#.4g}", *cells]

    yield departures("Peak of -dE/dt", "peak_dissipation")
    peak = expected(runs[-1], "peak_dissipation_time")
    times = [(run["peak_dissipation_time"], scale * peak["tolerance"]) for run, scale in scaled]
    cells = [held(f"{t:.2f}", abs(t - peak["value"]) <= limit, f"+- {limit:.2g}") for t, limit in times]
    yield ["Its time", f"{peak['value']:g}", *cells]
    spectral = 10.286  # held to the 5 % that the case allows the enstrophy
    yield [
        "Peak enstrophy",
        str(spectral),
        *(off_by(r["peak_enstrophy"], spectral, s * 0.05) for r, s in scaled),
    ]
    for at in (9, 15):
        yield departures(f"Energy at t = {at}", "series.energy", at)
    for row in runs[-1]["expected"]:  # the case checks its curves at more times than these
        if row["at"] and not row["met"]:
            yield [
                f"`{row['key']}@{row['at']:g}`",
                f"{row['value']:g}",
                "",
                "",
                judged(f"{row['result']:g}", row),
            ]
    yield ["Collision", "", *(f"`{run['collision']}`" for run in runs)]
    yield ["Run time", "", *(f"{run['time_s']['total']:.1f} s" for run in runs)]


@table("Single against double precision | Limit | Relative L2", "gpu")
def precision(runner: Runner) -> Rows:
    result = runner.run(case("taylor-green-precision"))
    for name in ("velocity", "density"):
        row = expected(result, f"{name}_difference")
        yield [name.capitalize(), f"{row['tolerance']:.1e}", judged(f"{row['result']:.1e}", row)]


@table("Case | Centre lines from | Worst of 30 points | Worst of 3 extrema | Million updates a second", "gpu")
def cavities(runner: Runner) -> Rows:
    def worst(rows: list[Result]) -> str:
        error = max(abs(row["result"] - row["value"]) for row in rows)
        return held(f"{error:.4f}", all(row["met"] for row in rows), f"{rows[0]['tolerance']:g}")

    for name, source in CAVITIES.items():
        result = runner.run(case(name))
        points = [row for row in result["expected"] if row["at"] is not None]
        extrema = [row for row in result["expected"] if row["at"] is None]
        dimensions = sum(side > 1 for side in result["shape"])
        label = f"`{name}.ini`, Re {result['reynolds']:g}, {result['resolution']}^{dimensions}"
        rate = f"{result['mflups']:,.0f}" if dimensions == 3 else ""  # a square is too small to fill a GPU
        yield [label, source, worst(points), worst(extrema), rate]


def vortex_runs(runner: Runner) -> list[Result]:
    return runner.run_all(case("vortex", f"--resolution {n} --mach {6.4 / n}") for n in VORTEX_SIZES)


@table("Voxels across | 64 | 128 | 256 | 512", "gpu")
def vortex(runner: Runner) -> Rows:
    """The case's tolerance is for 256 voxels, and is scaled at second order."""
    runs = vortex_runs(runner)
    errors = {64: runs[0]["coarser_velocity_error"]} | {
        n: r["velocity_error"] for n, r in zip(VORTEX_SIZES, runs, strict=True)
    }
    limit = expected(runs[0], "velocity_error")["tolerance"]
    yield ["Error after a period", *(at_most(e, limit * (256 / n) ** 2, ".2e") for n, e in errors.items())]
    yield ["Order", "", *(judged(f"{run['order']:.2f}", expected(run, "order")) for run in runs)]


def cylinder_runs(runner: Runner) -> dict[str, Result]:
    return dict(zip(CYLINDERS, runner.run_all(map(case, CYLINDERS)), strict=True))


@table("Case | Figure | Published | Measured | Off by", "gpu")
def cylinder(runner: Runner) -> Rows:
    for name, result in cylinder_runs(runner).items():
        for key, label in CYLINDERS[name].items():
            row = expected(result, key)
            departure = judged(percent(row["result"] / row["value"] - 1), row)
            yield [f"`{name}.ini`", label, f"{row['value']:#.5g}", f"{row['result']:#.5g}", departure]


@table("`obstacle.ini` | Limit | Measured", "gpu")
def obstacle(runner: Runner) -> Rows:
    result = runner.run(case("obstacle"))
    for key in ("mass_imbalance", "velocity_difference", "density_difference"):
        row = expected(result, key)
        yield [f"`{key}`", f"{row['tolerance']:.0e}", judged(f"{row['result']:.1g}", row)]


def array_runs(runner: Runner) -> dict[float, tuple[float, float]]:
    """For each solid fraction, the measured and the published k over the square of the cell."""
    drags = {
        float(row["phi"]): float(row["f"]) for row in runner.reference("cylinders_square_sangani_acrivos.csv")
    }
    grid = "--size 500,500,1 --voxel-size 2um"
    runs = runner.run_all(case("cylinder-array", f"{grid} --porosity {1 - solid:.2f}") for solid in FRACTIONS)
    return {
        solid: (run["axes"]["x"]["permeability_m2"] / 1e-6, 1 / drags[solid])
        for solid, run in zip(FRACTIONS, runs, strict=True)
    }


@table("Solid fraction | " + " | ".join(map(str, FRACTIONS)), "data")
def cylinder_array(runner: Runner) -> Rows:
    yield ["Off by", *(off_by(k, published, 0.01) for k, published in array_runs(runner).values())]


TABLES = [taylor_green, precision, cavities, vortex, cylinder, obstacle, cylinder_array]
