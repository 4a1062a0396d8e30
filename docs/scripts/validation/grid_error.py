"""The grid error of real scans. The largest solve needs a GPU with 24 GB, so whole scans run one by one."""

from .runner import Result, Runner, only_axis
from .tables import Rows, held, off_by, table

PACK = "--raw-shape 100,100,100 --raw-type uint8 --pore 0 --sides periodic --ends periodic"
# The file, how to read it, and the axis.
SAMPLES = {
    "Berea sandstone": ("rock/imperial/berea.zip", "--pore 0", "x"),
    "Ketton limestone": ("rock/imperial/ketton.zip", "--pore 0", "x"),
    "Bentheimer sandstone": ("rock/bentheimer/bentheimer_240.tif", "--pore 255", "x"),
    "Trabecular bone": ("grey/bone_slices/slices", "--threshold 63", "z"),
    "Battery electrode": ("tiff/taufactor/electrode.tiff", "--pore 0", "z"),
    "CT foam": ("foam/uintah_ct_foam/foam_ct.tif", "--pore 0", "x"),
    "BCC pack": ("rock/poremaps/bcc_100.raw", PACK, "z"),
    "FCC pack": ("rock/poremaps/fcc_100.raw", PACK, "z"),
}
# docs/method/accuracy.md makes no claim for a lattice whose throats all err alike. It is shown, but not held.
BEYOND_THE_ESTIMATE = "FCC pack"
AGREEMENT = "a factor of 1.5, and 0.03"
# Imperial College London's figures for its Berea scan: k in mD, and the formation factor.
PUBLISHED = {"x": (1360, 23.12), "y": (1304, 23.99), "z": (1193, 25.22)}


def extrapolating(runner: Runner, name: str, options: str, voxel: str = "1um") -> str:
    file, rule, _ = SAMPLES[name]
    return f"permeability {runner.scan(file)} {rule} --voxel-size {voxel} --extrapolate {options}"


def errors(axis: Result) -> tuple[float, float]:
    """The estimate, and the error that refinement finds."""
    return axis["grid_error"], axis["extrapolation"]["grid_error"]


def agrees(estimate: float, found: float) -> bool:
    return abs(estimate - found) <= 0.03 or 1 / 1.5 <= estimate / found <= 1.5


def span(values: list[float], form: str) -> str:
    return " to ".join(dict.fromkeys(format(end(values), form) for end in (min, max)))


def figures(axis: Result) -> list[str]:
    """k on both grids and their limit, in voxels squared, and then the two errors."""
    halved = axis["extrapolation"]["refined_permeability_m2"]
    ks = axis["permeability_m2"], halved, axis["extrapolated_permeability_m2"]
    return [*(f"{1e12 * k:#.4g}" for k in ks), *(f"{100 * error:.1f} %" for error in errors(axis))]


@table(
    "Axis | As scanned, mD | Extrapolated | Published | Off by | Formation factor | Published | Off by",
    "gpu",
    "data",
)
def berea(runner: Runner) -> Rows:
    """Published solvers differ by 9 % or more on one scan of a rock, so k is allowed about half that."""
    result = runner.run(extrapolating(runner, "Berea sandstone", "--axis all --diffusion", "5.345um"))
    for name, (k, formation) in PUBLISHED.items():
        axis = result["axes"][name]
        limit, factor = axis["extrapolated_permeability_mD"], axis["formation_factor"]
        flow = f"{axis['permeability_mD']:.0f}", f"{limit:.0f}", str(k), off_by(limit, k, 0.05, 1)
        yield [name, *flow, f"{factor:.2f}", str(formation), off_by(factor, formation, 0.01, 1)]


@table("Sample | Axis | Throat | k | Voxels halved | Limit | Estimated | Found | Agrees", "gpu", "data")
def estimate(runner: Runner) -> Rows:
    for name, (_, _, along) in SAMPLES.items():
        axis = only_axis(runner.run(extrapolating(runner, name, f"--axis {along}")))
        met = agrees(*errors(axis))
        verdict = held("yes" if met else "no", met or name == BEYOND_THE_ESTIMATE, AGREEMENT)
        yield [name, along, f"{axis['throat_voxels']:.1f}", *figures(axis), verdict]


@table("Sample | Runs | Found | Estimated over found | Misses", "gpu", "data")
def estimate_unfitted(runner: Runner) -> Rows:
    """Crops and coarser copies that the estimate was not fitted to."""
    cases = [
        (name, cut)
        for name, (_, rule, _) in SAMPLES.items()
        for cut in (["--bin 4"] if rule == PACK else ["--bin 3", "--crop 40:150,40:150,40:150"])
    ]
    runs = runner.run_all(extrapolating(runner, name, f"{cut} --axis all") for name, cut in cases)
    for name in SAMPLES:
        pairs = [
            errors(axis)
            for (sample, _), run in zip(cases, runs, strict=True)
            for axis in run["axes"].values()
            if sample == name and axis["extrapolated_permeability_m2"]
        ]
        found, ratios = [100 * pair[1] for pair in pairs], [pair[0] / pair[1] for pair in pairs]
        ranges = span(found, ".0f") + " %", span(ratios, ".2f")
        misses = sum(not agrees(*pair) for pair in pairs)
        yield [
            name,
            str(len(pairs)),
            *ranges,
            held(str(misses), not misses or name == BEYOND_THE_ESTIMATE, AGREEMENT),
        ]


@table("`--refine` | k | Voxels halved | Limit | Estimated | Found | Limit moves by", "gpu", "data")
def refinement(runner: Runner) -> Rows:
    """The limit leaves out errors of second order, by which the scheme may differ from another by 3 %."""
    crop = "--crop 100:260,100:260,100:260 --axis x"
    lines = (extrapolating(runner, "Berea sandstone", f"{crop} --refine {refine}") for refine in (1, 2))
    first, second = map(only_axis, runner.run_all(lines))
    key = "extrapolated_permeability_m2"
    yield ["1", *figures(first), ""]
    yield ["2", *figures(second), off_by(second[key], first[key], 0.03, 1)]


TABLES = [berea, estimate, estimate_unfitted, refinement]
