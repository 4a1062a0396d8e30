"""Plugs of known k, delivered as a scanner would, and solved with no option at all."""

import numpy as np

from . import media
from .accuracy import bounds, holds
from .delivery import Field, Plug, deliver, scan
from .runner import Runner, only_axis
from .tables import Rows, held, off_by, percent, table

SEED = 5
# The medium, how much coarser it is scanned, and how the plug differs from the usual one.
PLUGS = [
    ("smooth rock", 3, "the usual", Plug()),
    ("round grains", 3, "a steel sleeve", Plug(sleeve_density=3, noise=0.06)),
    ("rough rock", 3, "a rubber sleeve, half as dense", Plug(sleeve_density=0.5, blur=0.55)),
    ("coated rock", 3, "leaning by 4 degrees", Plug(lean=4, radius=128, sleeve_ends=True)),
    ("crushed grains", 3, "touching its sleeve", Plug(off_centre=1, gap=6, sleeve_density=1.5, noise=0.12)),
    ("stretched rock", 3, "drift of 20 % either way", Plug(drift=0.2, sleeve_density=0.8, is_padded=False)),
    ("channels", 3, "square, and turned", Plug(is_square=True, turn=20, radius=112, gap=2)),
    ("smooth rock", 4, "a third of it calcite", Plug(calcite=0.33, radius=92, length=180, gap=2, blur=0.55)),
    ("cubes", 3, "a gap of one voxel", Plug(gap=1, cupping=0.25, pyrite_density=3.5)),
    ("bubbles", 3, "no sleeve, and much noise", Plug(sleeve=0, noise=0.14, lean=2, air=25)),
    (
        "flakes",
        3,
        "square, in a light sleeve",
        Plug(is_square=True, radius=100, sleeve_density=0.3, drift=0.1),
    ),
    ("gyroid", 3, "short, and blurred", Plug(length=160, blur=0.9, sleeve_density=2)),
]


def coarse_cell(pore: media.Pores, by: int) -> Field:
    """Mirrored across x and y, so that the material drives no flow sideways, which a sleeve would stop."""
    side = media.SIDE // by
    solid = 1 - pore.reshape(side, by, side, by, side, by).mean(axis=(1, 3, 5))
    return np.asarray(np.pad(solid, ((0, 0), (0, side), (0, side)), "symmetric"), np.float32)


@table("Medium | Plug | Throat, voxels | Off by | Interval | Holds the truth", "PIL")
def plugs(runner: Runner) -> Rows:
    for number, (kind, by, words, plug) in enumerate(PLUGS):
        pore = media.KINDS[kind](np.random.default_rng([SEED, len(kind)]))
        fine = runner.run(
            f"permeability {runner.save(kind.replace(' ', '_'), pore)} --sides mirror --ends periodic"
        )
        truth = only_axis(fine)["grid_permeability_m2"]
        grey = scan(plug, coarse_cell(pore, by), np.random.default_rng([SEED, number]))
        deliver(grey, by, runner.folder / f"plug_{number}")
        axis = only_axis(runner.run(f"permeability plug_{number}"))
        reach = " to ".join(percent(end / truth - 1, 0) for end in bounds(axis))
        verdict = held("yes" if holds(axis, truth) else "no", holds(axis, truth), "the truth")
        yield [
            kind,
            words,
            f"{axis['throat_voxels']:.0f}",
            off_by(axis["permeability_m2"], truth, 0.12, 1),
            reach,
            verdict,
        ]


TABLES = [plugs]
