"""Writes volumes of z, y, x as scanners and image programs do. Voxels are 5 um unless a caller says not."""

import itertools
import struct
import zlib

import numpy as np
from PIL import Image


def slices(folder, volume, name="s{}.png", numbers=None, write=None, **options):
    """`write` turns a slice into a file's bytes or a Pillow image."""
    folder.mkdir(exist_ok=True)
    for number, page in zip(numbers or itertools.count(), volume, strict=False):
        content, path = (write or Image.fromarray)(page), folder / name.format(number)
        path.write_bytes(content) if isinstance(content, bytes) else content.save(path, **options)
    return folder


def bmp(page, bits=8, top_down=False, greys=range(256)):
    """With 32 bits, it has bit fields that put alpha first."""
    height, width = page.shape
    if bits == 32:
        table = struct.pack("<3I", 0xFF000000, 0xFF0000, 0xFF00)
        rows = np.stack([page * 0 + 7, page, page, page], -1).reshape(height, -1)
    else:
        table = b"".join(bytes([grey] * 3 + [0]) for grey in greys)
        rows = np.packbits(np.unpackbits(page[..., None], -1)[..., 8 - bits :].reshape(height, -1), -1)
    rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % 4)], constant_values=99)[:: 1 if top_down else -1]
    coding, colours = (3, 0) if bits == 32 else (0, len(greys))
    height = -height if top_down else height
    info = struct.pack("<IiiHH6I", 40, width, height, 1, bits, coding, 0, 0, 0, colours, 0)
    offset = 54 + len(table)
    return struct.pack("<2s3I", b"BM", offset + rows.size, 0, offset) + info + table + rows.tobytes()


def interlaced_png(page):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    adam7 = [(0, 8, 0, 8), (0, 8, 4, 8), (4, 8, 0, 4), (0, 4, 2, 4), (2, 4, 0, 2), (0, 2, 1, 2), (1, 2, 0, 1)]
    stored = page.astype(page.dtype.newbyteorder(">"))
    rows = [b"\0" + row.tobytes() for y, dy, x, dx in adam7 for row in stored[y::dy, x::dx] if row.size]
    head = struct.pack(">4s2I5B", b"IHDR", *page.shape[::-1], 8 * page.itemsize, 0, 0, 0, 1)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, (head, b"IDAT" + zlib.compress(b"".join(rows)), b"IEND"))
    )


def run_lengths(content):
    code = b""
    for start in range(0, len(content), 100):
        runs = [bytes(run) for _, run in itertools.groupby(content[start : start + 100])]
        for alone, group in itertools.groupby(runs, lambda run: len(run) == 1):
            group = list(group)
            code += (
                bytes([128 + len(group)]) + b"".join(group)
                if alone
                else b"".join(bytes([len(run), run[0]]) for run in group)
            )
    return code + b"\0"


def amira(volume, coding="raw", voxel=5, unit="\u00b5m"):
    kind = {"u1": "byte", "u2": "ushort", "i2": "short", "i4": "int", "f4": "float", "f8": "double"}
    content = {"raw": bytes, "HxZip": zlib.compress, "HxByteRLE": run_lengths}[coding](volume.tobytes())
    sides = volume.shape[::-1]
    header = f"""# Avizo {"BINARY" if volume.dtype.byteorder == ">" else "BINARY-LITTLE-ENDIAN"} 3.0

define Lattice {" ".join(map(str, sides))}

Parameters {{
    Materials {{ Exterior {{ Id 1 }} Units {{ Coordinates "m" }} }}
    Units {{
        Coordinates "{unit}"
    }}
    BoundingBox {" ".join(f"-3 {voxel * (side - 1) - 3}" for side in sides)},
    History {{ BoundingBox 0 1 0 1 0 1, State "a \\"}} @1
 BoundingBox 0 2" }}
    CoordType "uniform"
}}

Lattice {{ {kind[volume.dtype.str[1:]]} Labels }} @1{"" if coding == "raw" else f"({coding},{len(content)})"}

# Data section follows
@1
"""
    return header.encode() + content + b"\n"


def dicom(frames, heights, implicit=False, bits=None, syntax=None, lean=0, **changes):
    """`heights` are in voxels along the normal, which is the patient's -x. `changes` replace attributes."""

    def element(tag, kind, value, explicit=not implicit):
        head = struct.pack("<HH", tag >> 16, tag & 0xFFFF)
        if value is None:
            return b""
        if kind in ("SQ", "UN"):
            items = (b"\xfe\xff\0\xe0\xff\xff\xff\xff" + item + b"\xfe\xff\x0d\xe0\0\0\0\0" for item in value)
            return (
                head
                + (kind.encode() + b"\0\0") * explicit
                + b"\xff" * 4
                + b"".join(items)
                + b"\xfe\xff\xdd\xe0\0\0\0\0"
            )
        if kind == "US":
            value = struct.pack("<H", value)
        elif kind != "OW":
            value = "\\".join(map(str, np.ravel(value))).encode()
        value += (b"\0" if kind in ("UI", "OW") else b" ") * (len(value) % 2)
        if explicit and kind != "OW":
            return head + struct.pack("<2sH", kind.encode(), len(value)) + value
        return head + b"OW\0\0" * explicit + struct.pack("<I", len(value)) + value

    width = 8 * frames.itemsize
    known = {
        "series": "1.2.3",
        "spacing": (0.005, 0.005),
        "intercept": 0,
        "number": 1,
        "between": None,
    } | changes
    places = [
        element(0x00200032, "DS", np.round([4 - 0.005 * z, 1 + 0.005 * lean * z, 2], 7)) for z in heights
    ]
    icon = element(0x00280010, "US", 1) + element(0x7FE00010, "OW", b"ab")
    body = [
        element(0x00091001, "UN", [element(0x00091002, "SQ", [element(0x00280010, "US", 1, False)], False)]),
        element(0x00180088, "DS", known["between"]),
        element(0x0020000E, "UI", known["series"]),
        element(0x00200013, "IS", known["number"]),
        *places[: len(frames) == 1],
        element(0x00200037, "DS", (0, 1, 0, 0, 0, -1)),
        element(0x00280002, "US", 1),
        element(0x00280004, "CS", "MONOCHROME2"),
        element(0x00280008, "IS", len(frames)),
        element(0x00280010, "US", frames.shape[1]),
        element(0x00280011, "US", frames.shape[2]),
        element(0x00280030, "DS", known["spacing"]),
        element(0x00280100, "US", width),
        element(0x00280101, "US", bits or width),
        element(0x00280102, "US", (bits or width) - 1),
        element(0x00280103, "US", frames.dtype.kind == "i"),
        element(0x00281052, "DS", known["intercept"]),
        element(0x00880200, "SQ", [icon]),
        element(
            0x52009230,
            "SQ",
            [element(0x00209113, "SQ", [place]) for place in places] if len(frames) > 1 else None,
        ),
        element(0x7FE00010, "OW", frames.tobytes()),
    ]
    syntax = syntax or ("1.2.840.10008.1.2" if implicit else "1.2.840.10008.1.2.1")
    return bytes(128) + b"DICM" + element(0x00020010, "UI", syntax, True) + b"".join(body)


def dicom_series(folder, volume, heights=None, **options):
    """The names have no extension, and follow no order."""
    folder.mkdir(exist_ok=True)
    for z, page in enumerate(volume):
        place = [z] if heights is None else heights[z : z + 1]
        content = dicom(page[None], place, **{"number": z + 1, **options})
        (folder / f"IM{zlib.crc32(bytes([z]))}").write_bytes(content)
    return folder


def acquisition_log(projections=11):
    return f"""[System]
Camera Pixel Size (um)=9.0
[Acquisition]
Filename Prefix=plug_
Number Of Files=  {projections}
Image Pixel Size (um)=2.5
"""


def skyscan_log(shape, first=7, step=1, pixel=5.0, undersampling=1):
    return f"""{acquisition_log()}[Reconstruction]
Sub-scan scan length [0]=573
First Section={first}
Last Section={first + step * (shape[0] - 1)}
Section to Section Step={step}
Sections Count={shape[0]}
Result File Type=BMP
Result Image Width (pixels)={shape[2]}
Result Image Height (pixels)={shape[1]}
Pixel Size (um)={pixel}
Undersampling factor={undersampling}
[File name convention]
Filename Prefix=plug_rec
"""


def xtekct(shape):
    sides = "".join(
        f"Voxels{axis}={side}\nVoxelSize{axis}=0.005\n" for axis, side in zip("ZYX", shape, strict=True)
    )
    return f"[XTekCT]\n{sides}DetectorPixelSizeX=0.2\nUnits=mm\nProjections=11\n[DICOM]\nTags=<{'a' * 300}>\n"


def pcr(shape, voxel=0.005):
    sides = "".join(f"Volume_Size{axis}={side}\n" for axis, side in zip("ZYX", shape, strict=True))
    return (
        "[ROI]\nROI_SizeX=456\n[Reconstruction Settings]\nLastImage=10\n"
        f"[VolumeData]\n{sides}VoxelSizeRec={voxel}\nFormat=5\nVOL_File=S:\\CT\\plug.vol\n"
    )


def vgi(shape, kind="unsigned integer", bits=16, skip=0):
    size = " ".join(map(str, shape[::-1]))
    return f"""{{volume1}}
[representation]
size = {size}
datatype = unsigned integer
bitsperelement = 8
[file1]
SkipHeader = {skip}
FileFormat = raw
Size = {size}
Name = D:\\scans\\plug.vol
Datatype = {kind}
BitsPerElement = {bits}
{{camera1}}
[geometry]
resolution = 256 256
{{volumeprimitive12}}
[geometry]
resolution = 0.005 0.005 0.005
unit = mm
"""
