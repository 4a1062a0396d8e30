"""Input past a stated limit is refused at once: within 600 MB of address space and 5 s of CPU."""

import resource
import struct

import meshes
import numpy as np
import pytest
import tifffile
from conftest import limited
from test_damaged_tiff import one_strip

SIDE = 1 << 20
SCAN = ("--voxel-size", "1um", "--pore", 0)
ROCK = "generate:rock --voxel-size 1um --porosity 0.3 --correlation-length 3um".split()
META = "NDims = 3\nElementType = MET_UCHAR\n"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


def refusal(permea, *arguments, status=2):
    return permea.refusal(*arguments, "--threads", 1, status=status, preexec_fn=cap)


def sparse(path, start, length):
    with open(path, "wb") as file:
        file.write(start)
        file.truncate(length)
    return path.name


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("side.mhd", f"{META}DimSize = {SIDE + 1} 1 1\nElementDataFile = LOCAL\n", str(SIDE)),
        (
            "cube.mhd",
            f"{META}DimSize = {SIDE} {SIDE} {SIDE}\nElementDataFile = LOCAL\n",
            "larger than any file",
        ),
        (
            "bomb.mhd",
            f"{META}DimSize = 9999 9999 9999\nCompressedData = True\nElementDataFile = LOCAL\nxx",
            "truncated",
        ),
        ("long.mhd", "# comment\n" * 500000, "4 MiB"),
        ("fields.mhd", "".join(f"key{i} = 1\n" for i in range(100000)), "1024 fields"),
        (
            "side.nrrd",
            "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1 1 9999999999\nencoding: raw\n\n",
            str(SIDE),
        ),
        ("long.nrrd", "NRRD0004\n" + "x" * (5 << 20), "4 MiB"),
    ],
    ids=lambda value: value[:12],
)
def test_headers(permea, name, text, words):
    (permea.folder / name).write_text(text)
    assert words in refusal(permea, "inspect", name, *SCAN)


@pytest.mark.parametrize(
    ("side", "status", "words"), [(SIDE + 1, 2, str(SIDE)), (2**31 - 1, 2, "scan.tif"), (SIDE, 1, "GB")]
)
@pytest.mark.parametrize("compression", [1, 8], ids=["raw", "deflate"])
def test_tiff_pages(permea, side, status, words, compression):
    (permea.folder / "scan.tif").write_bytes(one_strip(bytes(16), compression, side=side))
    assert words in refusal(permea, "inspect", "scan.tif", *SCAN, status=status)


def test_tiff_descriptions(permea):
    page = np.zeros((4, 4), np.uint8)
    tifffile.imwrite(
        permea.folder / "many.tif", page, description="ImageJ=1\nimages=99999999999", metadata=None
    )
    assert str(SIDE) in refusal(permea, "inspect", "many.tif", *SCAN)
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    xml = f'<!DOCTYPE OME [<!ENTITY e0 "pore">{entities}]><OME>&e12;</OME>'
    tifffile.imwrite(permea.folder / "swelling.tif", page, description=xml, metadata=None)
    assert "OME metadata" in refusal(
        permea, "voxelize", "swelling.tif", "--pore", 0, "--depth", "1um", "--output", "m.tif"
    )


@pytest.mark.parametrize(
    ("stated", "held", "status", "words"),
    [
        (2**32 - 1, 1, 2, "cut short"),
        (500_000_001, 500_000_001, 2, "500000000 triangles"),
        (10**8, 10**8, 1, "memory"),
    ],
)
def test_triangles(permea, stated, held, status, words):
    name = sparse(permea.folder / "mesh.stl", bytes(80) + struct.pack("<I", stated), 84 + 50 * held)
    assert words in refusal(permea, "inspect", name, "--stl-unit", "mm", "--resolution", 8, status=status)


@pytest.mark.parametrize(
    ("more", "status", "words"),
    [
        (("--size", SIDE + 1), 2, str(SIDE)),
        (("--size", 20000), 1, "GB"),
        (("--size", 64, "--refine", 64), 1, "GB"),
        (("--size", 8, "--refine", 65), 2, "64"),
    ],
    ids=range(4),
)
def test_grids(permea, more, status, words):
    assert words in refusal(permea, "permeability", *ROCK, *more, "--backend", "cpu", status=status)


@pytest.mark.parametrize(
    ("command", "words"),
    [("permeability", "--crop of about"), ("pressure-drop", "fewer voxels"), ("inspect", "pore clusters")],
)
def test_a_rock_whose_mask_alone_would_fit(permea, command, words):
    more = {"permeability": ("--backend", "cpu"), "pressure-drop": ("--backend", "cpu", "--reynolds", 1)}
    assert words in refusal(permea, command, *ROCK, "--size", 1200, *more.get(command, ()), status=1)


def test_a_mesh_whose_mask_alone_would_fit(permea):
    line = "permeability", *meshes.save_stl(permea, meshes.ball(0, 10)), "--resolution", 1400
    assert "--crop of about" in refusal(permea, *line, "--backend", "cpu", status=1)


def test_a_large_mesh_with_little_flow_is_not_refused(permea):
    """Most of its pore is a closed cavity, which would not fit."""
    bodies = meshes.box(0, (30, 29, 30)), meshes.cavity(meshes.box(1, (29, 28, 29)))
    bodies += (meshes.box((0, 29.2, 0), 30),)
    line = "permeability", *meshes.save_stl(permea, *bodies), "--resolution", 300, "--backend", "cpu"
    done = permea.run(*line, "--threads", 1, "--max-steps", 3, **limited(resource.RLIMIT_AS, 600 << 20))
    assert "step_limit" in done.stdout, done.stderr


@pytest.mark.parametrize(("command", "words"), [("run", "64 KiB"), ("batch", "4096 KiB")])
def test_text_files(permea, command, words):
    assert words in refusal(permea, command, sparse(permea.folder / "huge.txt", b"input", 1 << 36))


@pytest.mark.parametrize(
    ("text", "words"),
    [("input\n" + "a.tif\n" * 10001, "10000 samples"), ("input" + ",x" * 256, "256 columns")],
    ids=range(2),
)
def test_lists(permea, text, words):
    (permea.folder / "list.csv").write_text(text)
    assert words in refusal(permea, "batch", "list.csv")
