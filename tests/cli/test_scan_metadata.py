"""What tags and headers say of a scan is followed, or the scan is refused with the cause."""

import numpy as np
import pytest
import scipy.spatial
import tifffile
from conftest import Permea
from hypothesis import example, given, settings
from hypothesis import strategies as st
from samples import blobs, near

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=12)
PORE = blobs(shape=(5, 7, 8))
IMAGE = np.uint8(255) * ~PORE
SIZED = ("--voxel-size", "1um", "--pore", 0)


def pores(permea, *arguments):
    permea.json("voxelize", *arguments, "--output", "mask.tif")
    return tifffile.imread(permea.folder / "mask.tif") == 0


def codes(result):
    return [row["code"] for row in result["messages"]]


def write(permea, image=IMAGE, name="scan.tif", **options):
    (permea.folder / name).parent.mkdir(exist_ok=True)
    tifffile.imwrite(
        permea.folder / name, image, **{"photometric": "minisblack", "metadata": None, **options}
    )
    return name


def imagej(lines, resolution=(1, 1), unit="NONE"):
    description = "ImageJ=1.54f\n" + lines.replace(" ", "\n") + "\n"
    return {"description": description, "resolution": (resolution, resolution), "resolutionunit": unit}


def voxel_m(permea, name):
    return permea.json("voxelize", name, "--pore", 0, "--output", "mask.tif")["voxel_size_m"]


def refusal(permea, name, *options):
    return permea.refusal("permeability", name, *(options or ("--pore", 0)))


@pytest.mark.parametrize("layout", [{}, {"bigtiff": True, "byteorder": ">"}])
@pytest.mark.parametrize("predictor", [1, 2])
def test_a_predictor_with_no_compression(permea, layout, predictor):
    """tifffile will not write the tag, so a spare one is renumbered."""
    path = permea.folder / write(permea, extratags=[(318, "H", 1, predictor, False)], **layout)
    spare, tag = (np.array([code, 3], layout.get("byteorder", "<") + "u2").tobytes() for code in (318, 317))
    path.write_bytes(path.read_bytes().replace(spare, tag))
    if predictor == 1:
        assert np.array_equal(pores(permea, path, *SIZED), PORE)
    else:
        assert "Predictor 2" in refusal(permea, path, *SIZED)


def test_a_predictor_with_compression(permea):
    assert np.array_equal(pores(permea, write(permea, compression="zlib", predictor=True), *SIZED), PORE)


def test_the_orientation_is_reported_and_not_applied(permea):
    name = write(permea, extratags=[(274, "H", 1, 6, False)])
    assert np.array_equal(pores(permea, name, *SIZED), PORE)
    assert "orientation" in codes(permea.json("inspect", name))


@pytest.mark.parametrize("slices", [3, 4])
@pytest.mark.parametrize("layout", [{}, {"compression": "zlib", "tile": (16, 16)}])
def test_slices_that_tifffile_stored_as_colour_planes(permea, slices, layout):
    write(permea, IMAGE[:slices], photometric="rgb", planarconfig="separate", metadata={}, **layout)
    assert np.array_equal(pores(permea, "scan.tif", *SIZED), PORE[:slices])
    write(permea, IMAGE[:slices], photometric="rgb", planarconfig="separate", **layout)
    assert "colour" in refusal(permea, "scan.tif", *SIZED)


@pytest.mark.parametrize(
    ("lines", "unit", "expected"),
    [
        ("unit=um spacing=5", "CENTIMETER", 5e-6),
        ("unit=micron spacing=5", "CENTIMETER", 5e-6),
        ("unit=cm zunit=um spacing=5", "CENTIMETER", 5e-6),
        ("unit=mm spacing=0.0005", "CENTIMETER", 5e-7),
        ("unit=mm spacing=1", "CENTIMETER", "per cm"),
        ("unit=um spacing=10", "CENTIMETER", "5 um x 5 um x 10 um"),
        ("unit=cm zunit=um", "CENTIMETER", "no distance between slices"),
    ],
)
def test_imagej_with_2000_pixels_to_the_centimetre(permea, lines, unit, expected):
    name = write(permea, **imagej("images=5 " + lines, (2000, 1), unit))
    if isinstance(expected, str):
        assert expected in refusal(permea, name)
    else:
        assert voxel_m(permea, name) == near(expected)


@seeded
@given(st.integers(100, 60000))
@example(5300)
@example(4990)
@example(58824)
def test_imagej_cubes_whose_resolution_is_cut_to_six_decimals(tmp_path_factory, edge):
    permea = Permea(tmp_path_factory.mktemp("cubes"))
    name = write(permea, **imagej(f"images=5 unit=nm spacing={edge}", (10**6 // edge, 10**6)))
    assert voxel_m(permea, name) == near(edge * 1e-9)


def test_a_round_pixel_needs_no_spacing_to_settle_it(permea):
    name = write(permea, **imagej("images=5 unit=nm spacing=10000", (200, 10**6)))
    assert "5 um x 5 um x 10 um" in refusal(permea, name)


def test_a_rounded_pixel_that_the_spacing_does_not_settle(permea):
    name = write(permea, **imagej("images=5 unit=nm spacing=10600", (188, 10**6)))
    assert "between 5.291 um and 5.319 um" in refusal(permea, name, "--pore", 0, "--resample")


def test_a_value_that_may_be_calibrated_is_refused(permea):
    """This is how ImageJ saves signed samples."""
    name = write(permea, np.where(PORE, 31768, 33768).astype("u2"), **imagej("cf=0 c0=-32768.0 c1=1.0"))
    line = (name, "--voxel-size", "1um")
    assert "--threshold 32268 " in refusal(permea, *line, "--threshold", -500)
    assert "--pore 31768 " in refusal(permea, *line, "--pore", -1000)
    for rule in (("--threshold", 32268), ("--threshold", "otsu"), ("--pore", 31768)):
        assert np.array_equal(pores(permea, *line, *rule), PORE)
    for calibration in ("cf=0 c0=-10 c1=2", "cf=1 c0=0 c1=1 c2=0.5"):
        write(permea, **imagej(calibration))
        assert "calibration" in refusal(permea, *line, "--threshold", 100)
        assert np.array_equal(pores(permea, *line, "--threshold", 100, "--stored-values"), PORE)


def ome(planes, depth=5, width=8):
    sizes = " ".join(f'PhysicalSize{axis}="2"' for axis in "XYZ")
    pixels = f'<Pixels SizeX="{width}" SizeY="7" SizeZ="{depth}" SizeC="1" SizeT="1" {sizes}>'
    return f"<OME><Image>{pixels}{''.join(planes)}</Pixels></Image></OME>"


@seeded
@given(st.permutations(range(5)))
def test_ome_gives_the_order_of_pages_and_of_files(tmp_path_factory, order):
    permea = Permea(tmp_path_factory.mktemp("ome"))
    planes = [f'<TiffData IFD="{i}" FirstZ="{z}"/>' for i, z in enumerate(order)]
    assert np.array_equal(
        pores(permea, write(permea, IMAGE[order], description=ome(planes)), "--pore", 0), PORE
    )
    planes = [f'<TiffData FirstZ="{z}"><UUID FileName="{i}.tif"/></TiffData>' for i, z in enumerate(order)]
    for i, z in enumerate(order):
        write(permea, IMAGE[z], f"slices/{i}.tif", description=ome(planes))
    assert np.array_equal(pores(permea, "slices", "--pore", 0), PORE)


def test_ome_runs_of_pages(permea):
    planes = ['<TiffData FirstZ="3" PlaneCount="2"/>', '<TiffData IFD="2" PlaneCount="3"/>']
    name = write(permea, IMAGE[[3, 4, 0, 1, 2]], description=ome(planes))
    assert np.array_equal(pores(permea, name, "--pore", 0), PORE)
    for options in ({"description": ome(["<TiffData/>"])}, {"ome": True, "metadata": {"axes": "ZYX"}}):
        assert np.array_equal(pores(permea, write(permea, **options), *SIZED), PORE)


@pytest.mark.parametrize(
    ("description", "words"),
    [
        (ome(["<TiffData/>"], depth=3), "SizeZ"),
        (ome(["<TiffData/>"], depth=1), "SizeZ"),
        (ome(['<TiffData PlaneCount="4"/>']), "TiffData"),
        (ome(['<TiffData IFD="1" PlaneCount="5"/>']), "TiffData"),
        (ome(f'<TiffData IFD="{i}"/>' for i in range(5)), "TiffData"),
        (ome([], width=16), "another size"),
    ],
    ids=range(6),
)
def test_ome_that_disagrees_with_the_pages(permea, description, words):
    assert words in refusal(permea, write(permea, description=description))


RAMP = np.tile(np.arange(256, dtype="u2") * 257, (3, 1))
GREYS = {"photometric": "palette", "colormap": RAMP}


@pytest.mark.parametrize(
    ("usual", "odd", "words"),
    [
        ({}, {"photometric": "miniswhite"}, "min-is-white"),
        ({"photometric": "miniswhite"}, {}, "min-is-white"),
        (GREYS, {**GREYS, "colormap": RAMP[:, ::-1]}, "palette"),
        ({}, {"extratags": [(274, "H", 1, 4, False)]}, "Orientation"),
        (imagej("unit=um", (1, 1)), imagej("unit=um", (1, 2)), "pixel size of 2 um"),
        (imagej("cf=0 c0=1 c1=2"), imagej("cf=0 c0=1 c1=3"), "calibration"),
        ({}, GREYS, None),
        (imagej("unit=um", (1, 1)), imagej("unit=mm", (1000, 1)), None),
        (imagej("unit=um", (1, 1)), {}, None),
    ],
)
def test_a_page_that_is_unlike_the_first(permea, usual, odd, words):
    for z, page in enumerate(IMAGE):
        write(permea, page, f"slices/{z}.tif", **(odd if z == 3 else usual))
        write(permea, page, append="force", **(odd if z == 3 else usual))
    for name in ("slices", "scan.tif"):
        if words:
            message = refusal(permea, name, *SIZED)
            assert words in message
            assert "page 3" in message
        else:
            assert np.array_equal(pores(permea, name, *SIZED), PORE)


def test_imagej_slices_state_no_spacing(permea):
    for z, page in enumerate(IMAGE):
        write(permea, page, f"slices/{z}.tif", **imagej("unit=um"))
    assert "no distance between slices" in refusal(permea, "slices")


MHD = "NDims = 3\nDimSize = 8 7 5\nElementType = MET_UCHAR\nElementSpacing = 5 5 5\n"
NRRD = "NRRD0005\ntype: uint8\ndimension: 3\nsizes: 8 7 5\nencoding: raw\n"


def header(permea, name, text):
    IMAGE.tofile(permea.folder / "scan.raw")
    (permea.folder / name).write_text(text)
    return name


def nhdr(permea, directions, units):
    vectors = " ".join("({:.9g},{:.9g},{:.9g})".format(*row) for row in directions)
    lines = f"space directions: {vectors}\nspace units: {units}\ndata file: scan.raw\n"
    return header(permea, "scan.nhdr", NRRD + lines)


@seeded
@given(st.integers(0, 2**31), st.tuples(*[st.sampled_from(["nm", "um", "mm"])] * 3))
def test_nrrd_units_belong_to_the_components(tmp_path_factory, seed, units):
    permea = Permea(tmp_path_factory.mktemp("nrrd"))
    turned = scipy.spatial.transform.Rotation.random(random_state=seed).as_matrix()
    directions = 5e-6 * turned / [{"nm": 1e-9, "um": 1e-6, "mm": 1e-3}[unit] for unit in units]
    assert voxel_m(permea, nhdr(permea, directions, '"{}" "{}" "{}"'.format(*units))) == near(5e-6, 1e-8)


def test_a_sheared_grid_is_refused(permea):
    name = nhdr(permea, [(5, 0, 0), (0, 5, 0), (0, 3, 4)], '"um" "um" "um"')
    assert "y and z meet at 53.1 degrees" in refusal(permea, name, *SIZED)
    name = header(
        permea, "scan.mhd", MHD + "TransformMatrix = 1 0 0 .6 .8 0 0 0 1\nElementDataFile = scan.raw"
    )
    assert "x and y meet at 53.1 degrees" in refusal(permea, name, *SIZED)


def test_metaimage_distance_units(permea):
    for unit, edge_m in {"um": 5e-6, "mm": 5e-3, "cm": 5e-2}.items():
        name = header(permea, "scan.mhd", MHD + f"DistanceUnits = {unit}\nElementDataFile = scan.raw\n")
        assert voxel_m(permea, name) == near(edge_m)
    assert "no unit" in refusal(
        permea, header(permea, name, MHD + "DistanceUnits = ?\nElementDataFile = scan.raw")
    )


def test_a_metaimage_calibration(permea):
    lines = "ElementToIntensityFunctionOffset = -1000\nElementDataFile = scan.raw\n"
    assert "--pore 0 " in refusal(permea, header(permea, "scan.mhd", MHD + lines), *SIZED[:3], -1000)


def test_commands_after_the_data_file_are_reported_and_not_applied(permea):
    commands = "\ncropD 0 0 0 4 4 4\nthreshold = 0 1\nthreshold = 0 0\nDistanceUnits = um\ndirection z\n"
    name = header(permea, "scan.mhd", MHD + "ElementDataFile = scan.raw\n" + commands)
    assert np.array_equal(pores(permea, name, "--pore", 0), PORE)
    assert "header_commands" in codes(permea.json("inspect", name))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("first", [b"\n\r", b"\r\n"])
def test_line_ends_before_samples_that_look_like_them(permea, end, first):
    samples = first + IMAGE.tobytes()[2:]
    expected = np.frombuffer(samples, "u1").reshape(IMAGE.shape) <= 10
    for name, text in {"scan.mha": MHD + "ElementDataFile = LOCAL\n", "scan.nrrd": NRRD + "\n"}.items():
        (permea.folder / name).write_bytes(text.replace("\n", end).encode() + samples)
        assert np.array_equal(pores(permea, name, "--voxel-size", "1um", "--threshold", 10), expected)
