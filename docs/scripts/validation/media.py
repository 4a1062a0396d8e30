"""Periodic media on a grid so fine that it gives their true k. Each is a boolean [z, y, x] array of pores."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

SIDE = 240
Pores = NDArray[np.bool_]
Field = NDArray[np.float32]


def noise(random: Generator, width: float, shape: tuple[int, ...] = (SIDE,) * 3) -> Field:
    """White noise, blurred by a Gaussian so many voxels wide, with a variance of 1."""
    waves = np.fft.rfftn(random.standard_normal(shape))
    for axis, side in enumerate(shape):
        frequencies = np.fft.fftfreq(side, 1.0)[: waves.shape[axis]]
        damping = np.exp(-2 * (np.pi * width * frequencies) ** 2)
        waves *= damping.reshape([-1 if other == axis else 1 for other in range(len(shape))])
    field = np.fft.irfftn(waves, shape, range(len(shape)))
    return np.asarray(field / field.std(), np.float32)


def lowest(field: Field, porosity: float) -> Pores:
    return np.asarray(field < np.quantile(field[::3, ::3, ::3], porosity))


def offsets(reach: int) -> list[Field]:
    line = np.arange(-reach, reach + 1, dtype=np.float32)
    return list(np.meshgrid(line, line, line, indexing="ij", sparse=True))


def scatter(random: Generator, grains: Iterator[Pores], porosity: float) -> Pores:
    """Drops overlapping grains at random until the porosity is reached."""
    pore = np.ones((SIDE,) * 3, bool)
    while pore[::4, ::4, ::4].mean() > porosity:
        place = random.integers(SIDE, size=3)
        pore[tuple((at + by) % SIDE for at, by in zip(np.nonzero(next(grains)), place, strict=True))] = False
    return pore


def directions(random: Generator, count: int) -> Field:
    ways = random.standard_normal((count, 3))
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True), np.float32)


def smooth_rock(random: Generator) -> Pores:
    return lowest(noise(random, 13), random.uniform(0.2, 0.35))


def rough_rock(random: Generator) -> Pores:
    return lowest(noise(random, 15) + 0.15 * noise(random, 4), random.uniform(0.2, 0.3))


def coated_rock(random: Generator) -> Pores:
    """A cement of even thickness narrows the throats far more than the bodies."""
    field = noise(random, 16)
    slope = np.sqrt(sum((np.roll(field, 1, axis) - np.roll(field, -1, axis)) ** 2 for axis in range(3))) / 2
    return lowest(field + 5 * slope, random.uniform(0.22, 0.3))


def balls(random: Generator, least: int, most: int) -> Iterator[Pores]:
    z, y, x = offsets(most)
    while True:
        yield x**2 + y**2 + z**2 < random.uniform(least, most) ** 2


def round_grains(random: Generator) -> Pores:
    return scatter(random, balls(random, 22, 40), random.uniform(0.2, 0.35))


def crushed_grains(random: Generator) -> Pores:
    def grains() -> Iterator[Pores]:
        z, y, x = offsets(55)
        while True:
            grain = x**2 + y**2 + z**2 < 55**2
            for a, b, c in directions(random, 6):
                grain &= abs(a * x + b * y + c * z) < random.uniform(20, 36)
            yield grain

    return scatter(random, grains(), random.uniform(0.2, 0.35))


def fibres(random: Generator) -> Pores:
    def rods() -> Iterator[Pores]:
        z, y, x = offsets(100)
        square, radius = x**2 + y**2 + z**2, random.uniform(7, 12)
        while True:
            ((a, b, c),) = directions(random, 1)
            yield (square - (a * x + b * y + c * z) ** 2 < radius**2) & (square < 100**2)

    return scatter(random, rods(), random.uniform(0.5, 0.75))


def fracture(random: Generator) -> Pores:
    """Two rough faces across y, which touch in places."""
    flat = SIDE, SIDE
    middle = SIDE / 4 + 7 * noise(random, 25, flat) + 1.2 * noise(random, 6, flat)
    gap = random.uniform(18, 26) + 8 * noise(random, 15, flat)
    y = np.arange(SIDE // 2)[:, None]
    return np.asarray(abs(y - middle[:, None, :]) < gap[:, None, :] / 2)


def sheets(random: Generator) -> Pores:
    """Thin, winding gaps, as between the grains of a compacted rock."""
    return lowest(abs(noise(random, 24)), random.uniform(0.3, 0.4))


def flakes(random: Generator) -> Pores:
    """Flat ellipsoids, as of clay or graphite."""

    def grains() -> Iterator[Pores]:
        z, y, x = offsets(50)
        while True:
            ((a, b, c),) = directions(random, 1)
            yield x**2 + y**2 + z**2 + 9 * (a * x + b * y + c * z) ** 2 < random.uniform(38, 50) ** 2

    return scatter(random, grains(), random.uniform(0.35, 0.45))


def bubbles(random: Generator) -> Pores:
    """Overlapping round pores with sharp windows, as in a ceramic made with a pore former."""
    return ~scatter(random, balls(random, 22, 34), random.uniform(0.4, 0.5))


def froth(random: Generator) -> Pores:
    """Bubbles that overlap so far that only struts and plates with sharp edges are left."""
    return ~scatter(random, balls(random, 30, 42), random.uniform(0.2, 0.28))


def cubes(random: Generator) -> Pores:
    """Crystals that lie at all angles, as in a dolomite."""

    def grains() -> Iterator[Pores]:
        z, y, x = offsets(52)
        while True:
            edges, half = np.linalg.qr(random.standard_normal((3, 3)))[0], random.uniform(20, 30)
            yield np.logical_and.reduce([abs(a * x + b * y + c * z) < half for a, b, c in edges])

    return scatter(random, grains(), random.uniform(0.25, 0.35))


def channels(random: Generator) -> Pores:
    """Winding tubes, as a rock gets by dissolution."""
    return lowest(np.hypot(noise(random, 22), noise(random, 22)), random.uniform(0.25, 0.3))


def stretched_rock(random: Generator) -> Pores:
    """Pores that are flattened across the flow, as in a bedded rock."""
    return lowest(noise(random, 22, (2 * SIDE, SIDE, SIDE))[::2], random.uniform(0.3, 0.35))


def gyroid(random: Generator) -> Pores:
    z, y, x = (
        2 * np.pi * 3 * np.arange(SIDE, dtype=np.float32).reshape(shape) / SIDE + random.uniform(0, 6)
        for shape in ((-1, 1, 1), (-1, 1), (-1,))
    )
    return lowest(
        np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x), random.uniform(0.25, 0.5)
    )


KINDS: dict[str, Callable[[Generator], Pores]] = {
    kind.__name__.replace("_", " "): kind
    for kind in (
        smooth_rock,
        rough_rock,
        coated_rock,
        round_grains,
        crushed_grains,
        fibres,
        fracture,
        sheets,
        flakes,
        bubbles,
        gyroid,
        froth,
        cubes,
        channels,
        stretched_rock,
    )
}
