"""A model of what a scanner delivers: a plug in its sleeve and in air, with the faults of a real scan."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Field = NDArray[np.float32]
AIR, QUARTZ = 40, 120  # grey values


@dataclass(frozen=True)
class Plug:
    """Lengths are in voxels. A density is 0 for air and 1 for the main mineral."""

    radius: float = 120
    length: float = 240
    is_square: bool = False
    turn: float = 0  # of a square one about its axis; this and the next are in degrees
    lean: float = 0
    gap: float = 4
    off_centre: float = 0  # within the sleeve, as a share of the gap
    sleeve: float = 8
    sleeve_density: float = 1
    sleeve_ends: bool = False  # within the scan, where the plug ends
    air: float = 12  # beyond each end
    pyrite: float = 0.05  # of the volume
    pyrite_density: float = 2.6
    calcite: float = 0  # of the solid, at a density of 1.4
    cupping: float = 0.4  # how much brighter the rim is than the middle
    drift: float = 0  # the most by which a slice is brighter or darker, as a share of the contrast
    blur: float = 0.7
    noise: float = 0.08  # as a share of the contrast in the middle
    is_padded: bool = True  # with 0, beyond the round field of view


def blurred(values: Field, width: float) -> Field:
    """By a Gaussian, with periodic faces."""
    for axis, side in enumerate(values.shape):
        damping = np.exp(-2 * (np.pi * width * np.fft.rfftfreq(side, 1.0)) ** 2)
        waves = np.fft.rfft(values, axis=axis) * damping.reshape([-1] + [1] * (values.ndim - 1 - axis))
        values = np.fft.irfft(waves, side, axis).astype(np.float32)
    return values


def patches(random: Generator, shape: tuple[int, ...], width: float, share: float) -> NDArray[np.bool_]:
    field = blurred(random.standard_normal(shape, np.float32), width)
    return np.asarray(field < np.quantile(field[::3, ::3, ::3], share))


def within(depth: Field) -> Field:
    """The share of a voxel that lies inside, if its centre is so deep."""
    return np.clip(depth + 0.5, 0, 1)


def scan(plug: Plug, cell: Field, random: Generator) -> NDArray[np.uint8]:
    """Of a plug of the material whose periodic cell has this share of solid in each voxel."""
    bore = plug.radius * (np.sqrt(2) if plug.is_square else 1) + plug.gap
    slope, depth = np.tan(np.radians(plug.lean)), int(plug.length + 2 * plug.air)
    side = int(2 * (bore + plug.sleeve + 7) + slope * depth)
    z, y, x = (
        axis - np.float32(axis.max() / 2) for axis in np.indices((depth, side, side), np.float32, True)
    )
    along, x, y = z + slope * x, x - slope * z - 1.3, y + 0.8
    from_axis, x = np.hypot(x, y), x - plug.off_centre * plug.gap
    c, s = np.cos(np.radians(plug.turn)), np.sin(np.radians(plug.turn))
    across = np.maximum(abs(c * x + s * y), abs(c * y - s * x)) if plug.is_square else np.hypot(x, y)
    between_ends = within(plug.length / 2 - abs(along))

    solid = cell[
        np.ix_(
            *(
                np.arange(count) % period
                for count, period in zip((depth, side, side), cell.shape, strict=True)
            )
        )
    ]
    density = np.where(patches(random, solid.shape, 5, plug.calcite), np.float32(1.4), np.float32(1))
    density[patches(random, solid.shape, 3, plug.pyrite / solid.mean())] = plug.pyrite_density
    sleeve = within(from_axis - bore) * within(bore + plug.sleeve - from_axis) * (plug.sleeve > 0)
    image = solid * density * within(plug.radius - across) * between_ends
    image += plug.sleeve_density * sleeve * (between_ends if plug.sleeve_ends else 1)

    grey = (AIR + (QUARTZ - AIR) * blurred(image.astype(np.float32), plug.blur)) * (
        1 + plug.cupping * np.minimum(across / plug.radius, 1) ** 2
    )
    wander = np.sin(random.uniform(3, 9) * z / depth + random.uniform(0, 6)) + random.uniform(
        -0.25, 0.25, z.shape
    )
    noise = blurred(random.standard_normal(grey.shape, np.float32), 0.45)
    grey += (QUARTZ - AIR) * (plug.drift * wander / 1.25 + plug.noise * noise / noise.std())
    if plug.is_padded:
        rows = np.arange(side) - (side - 1) / 2
        grey *= np.hypot(rows, rows[:, None]) < side / 2
    return np.asarray(np.clip(grey + 0.5, 0, 255), np.uint8)


def deliver(grey: NDArray[np.uint8], voxel_um: float, folder: Path) -> None:
    """As a SkyScan's reconstruction leaves it: numbered BMP slices, a preview and a log."""
    from PIL import Image

    folder.mkdir()
    first, (count, height, width) = 27, grey.shape
    for number, plane in enumerate(grey, first):
        Image.fromarray(plane).save(folder / f"plug_rec{number:08}.bmp")
    Image.fromarray(grey[:, height // 2]).save(folder / "plug_rec_spr.bmp")
    (folder / "plug_rec.log").write_text(
        "[System]\nScanner=SkyScan1272\nCamera Pixel Size (um)=7.4\n[Reconstruction]\nDataset Prefix=plug_\n"
        f"First Section={first}\nLast Section={first + count - 1}\n"
        f"Section to Section Step=1\nSections Count={count}\n"
        f"Result File Type=BMP\nResult Image Width (pixels)={width}\nResult Image Height (pixels)={height}\n"
        f"Pixel Size (um)={voxel_um}\n",
        newline="\r\n",
    )
