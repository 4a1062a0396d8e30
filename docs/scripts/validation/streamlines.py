"""The streamlines of whole scans."""

from .runner import Runner, only_axis
from .tables import Rows, held, table


@table("Scan | Lines that arrive | Tortuosity", "data")
def arrivals(runner: Runner) -> Rows:
    """No line is shorter than the sample, so the tortuosity is at least 1."""
    berea, foam = runner.scan("rock/imperial/berea.zip"), runner.scan("foam/uintah_ct_foam/foam_ct.tif")
    scans = {"Berea along x": (berea, "x"), "Berea along z": (berea, "z"), "CT foam along x": (foam, "x")}
    options = "--pore 0 --walls voxel --sides sealed --voxel-size 1um --fields none --solid-triangles 0"
    runs = runner.run_all(
        f"permeability {file} {options} --axis {axis} --out lines{number}"
        for number, (file, axis) in enumerate(scans.values())
    )
    for name, run in zip(scans, runs, strict=True):
        lines = only_axis(run)["streamlines"]
        share, tortuosity = lines["arrived_share"], lines["tortuosity"]
        yield [
            name,
            held(f"{100 * share:.0f} %", share >= 0.98, "98 %"),
            held(f"{tortuosity:.2f}", tortuosity >= 1, "1"),
        ]


TABLES = [arrivals]
