"""Writes the binary seeds of the fuzzers into the corpus folder that is given."""

import gzip
import struct
import sys
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parents[1] / "cli"))
import scan_files  # noqa: E402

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

grey = values.astype(np.uint8)
for mode, extension in [
    ("L", "bmp"),
    ("1", "bmp"),
    ("RGB", "bmp"),
    ("P", "png"),
    ("LA", "png"),
    ("L", "jpg"),
]:
    Image.fromarray(grey[0]).convert(mode).save(corpus / f"volume/{mode}.{extension}")
np.save(corpus / "volume/plain.npy", values.astype(">u2"))
np.save(corpus / "volume/fortran.npy", np.asfortranarray(values, np.float16))
FILES = {
    "fields.bmp": scan_files.bmp(grey[0], bits=32, top_down=True),
    "interlaced.png": scan_files.interlaced_png(grey[0]),
    "implicit.dcm": scan_files.dicom(grey[:1].astype(np.int16), [0], implicit=True, bits=12),
    "frames.dcm": scan_files.dicom(grey, [1, 0]),
    **{f"{coding}.am": scan_files.amira(grey // 9, coding) for coding in ("raw", "HxZip", "HxByteRLE")},
    "plug_rec.log": scan_files.skyscan_log((2, 3, 4)).encode(),
    "plug.xtekct": scan_files.xtekct((2, 3, 4)).encode(),
    "plug.pcr": scan_files.pcr((2, 3, 4)).encode(),
    "plug.vgi": scan_files.vgi((2, 3, 4)).encode(),
    "name": b"berea_400x400x400_uint16_be.raw.gz",
}
for name, content in FILES.items():
    (corpus / "volume" / name).write_bytes(content)
