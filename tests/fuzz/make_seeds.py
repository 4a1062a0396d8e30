"""Writes the binary seeds of the fuzzers into the corpus folder that is given."""

import gzip
import struct
import sys
from pathlib import Path

import numpy as np
import tifffile

corpus = Path(sys.argv[1])
for name in ("stl", "volume"):
    (corpus / name).mkdir(parents=True, exist_ok=True)

triangle = struct.pack("<12fH", 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0)
(corpus / "stl/binary.stl").write_bytes(bytes(80) + struct.pack("<I", 2) + 2 * triangle)

values = np.arange(2 * 3 * 5).reshape(2, 3, 5)
colour = np.stack([values] * 3, -1).astype(np.uint8)
ORDER = '<OME><Pixels SizeZ="2"><TiffData IFD="1"/><TiffData FirstZ="1" PlaneCount="1"/></Pixels></OME>'
TIFFS = {
    "bits": (values > 9, {}),
    "imagej": (values.astype(np.uint16), {"imagej": True, "truncate": True, "byteorder": ">"}),
    "tiled": (values.astype(np.float16), {"tile": (16, 16), "compression": "zlib"}),
    "big": (values.astype(np.int32), {"bigtiff": True, "rowsperstrip": 2}),
    "colour": (colour, {"photometric": "rgb"}),
    "planes": (np.moveaxis(colour, -1, 1), {"photometric": "rgb", "planarconfig": "separate"}),
    "slices": (colour[0].T, {"photometric": "rgb", "planarconfig": "separate"}),
    "ome": (values.astype(np.uint8), {"description": ORDER, "metadata": None}),
    "palette": (values.astype(np.uint8), {"colormap": np.zeros((3, 256), np.uint16)}),
}
for name, (array, options) in TIFFS.items():
    tifffile.imwrite(corpus / f"volume/{name}.tif", array, **options)

header = b"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 5 3 2\nencoding: gzip\n\n"
(corpus / "volume/gzip.nrrd").write_bytes(header + gzip.compress(bytes(range(30)), mtime=0))
