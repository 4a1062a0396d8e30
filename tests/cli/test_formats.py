"""One volume gives the same answer in every format, and a file that cannot be read rightly is refused."""

import gzip
import resource

import h5py
import numpy as np
import pytest
import scan_files as files
import scipy.ndimage
import tifffile
from conftest import Permea, limited
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from samples import near

FIELD = scipy.ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(9, 10, 13)), 1.5)
GREY = np.uint8(np.interp(FIELD, (FIELD.min(), FIELD.max()), (3, 250)))
DEEP = np.uint16(GREY) * 250
SIZE = ("--voxel-size", "5um")


def put(path, content):
    path.write_bytes(content)
    return path


def hdf5(folder, volume, **options):
    with h5py.File(folder / "a.h5", "w") as file:
        file["angles"] = np.arange(5)
        file.create_dataset("scan/grey", data=volume, **options).attrs["element_size_um"] = [5.0] * 3
    return folder / "a.h5"


def npy(folder, volume):
    np.save(folder / "a.npy", volume)
    return folder / "a.npy"


def raw(folder, volume, ending, pack=bytes):
    return put(folder / "rock_{2}x{1}x{0}_{3}".format(*volume.shape, ending), pack(volume.tobytes()))


def vol(folder, volume, extension, text):
    (folder / f"plug{extension}").write_text(text)
    return put(folder / "plug.vol", volume.tobytes())


def pictures(name, write=None):
    return lambda folder, volume: files.slices(folder / "s", volume, name, write=write)


def in_mode(mode):
    return lambda page: Image.fromarray(page).convert(mode)


def shrunk(page):
    """As an optimiser saves it: with a palette of just its own greys, in another order."""
    greys, indices = np.unique(page, return_inverse=True)
    image = Image.fromarray(np.uint8(len(greys) - 1 - indices.reshape(page.shape)), "P")
    image.putpalette(np.repeat(greys[::-1], 3).tolist())
    return image


# Each writes 8-bit values. Those of the second table state the voxel size.
UNSIZED = {
    "bmp": pictures("s{}.bmp"),
    "bmp top-down": pictures("s{}.BMP", lambda page: files.bmp(page, top_down=True)),
    "bmp rgb": pictures("s{}.bmp", in_mode("RGB")),
    "bmp fields": pictures("s{}.bmp", lambda page: files.bmp(page, bits=32)),
    "png": pictures("s{}.png"),
    "png alpha": pictures("s{}.png", in_mode("LA")),
    "png rgba": pictures("s{}.png", in_mode("RGBA")),
    "png palette": pictures("s{}.png", shrunk),
    "png 16": pictures("s{}.png", lambda page: files.interlaced_png(np.uint16(page))),
    "npy": lambda folder, volume: npy(folder, volume.astype(">i4")),
    "npy fortran": lambda folder, volume: npy(folder, np.asfortranarray(volume, ">u2")),
    "npy half": lambda folder, volume: npy(folder, np.float16(volume)),
    "raw": lambda folder, volume: raw(folder, volume, "uint8.raw"),
    "raw gzip": lambda folder, volume: raw(folder, volume.astype(">f4"), "float32_be.raw.gz", gzip.compress),
}
SIZED = {
    "dicom": lambda folder, volume: files.dicom_series(folder / "s", volume),
    "dicom 12": lambda folder, volume: files.dicom_series(
        folder / "s", volume | np.uint16(0x9000), implicit=True, bits=12
    ),
    "dicom frames": lambda folder, volume: put(
        folder / "a", files.dicom(volume[::-1], range(len(volume))[::-1])
    ),
    "amira": lambda folder, volume: put(folder / "a.am", files.amira(volume.astype(">f4"))),
    "amira zip": lambda folder, volume: put(folder / "a.am", files.amira(np.int16(volume), "HxZip")),
    "amira runs": lambda folder, volume: put(folder / "a.am", files.amira(np.uint16(volume), "HxByteRLE")),
    "hdf5": lambda folder, volume: hdf5(folder, volume.astype(">u2"), chunks=(2, 2, 2), compression="gzip"),
    "hdf5 channel": lambda folder, volume: hdf5(folder, np.float16(volume)[None, ..., None]),
    "vgi": lambda folder, volume: vol(
        folder, np.float32(volume), ".vgi", files.vgi(volume.shape, "float", 32)
    ),
    "pcr": lambda folder, volume: vol(folder, np.uint16(volume), ".pcr", files.pcr(volume.shape)),
}
FORMATS = UNSIZED | SIZED


def pores(permea, *arguments):
    permea.json("voxelize", *arguments, *SIZE, "--output", "mask.tif")
    return tifffile.imread(permea.folder / "mask.tif") == 0


def codes(permea, *arguments):
    """Of the messages about the file."""
    result = permea.json("inspect", *arguments, *SIZE, "--threshold", "otsu")
    return [row["code"] for row in result["messages"] if row["code"] != "threshold_far"]


def refusal(permea, *arguments, **options):
    return permea.refusal("voxelize", *arguments, "--threshold", 120, "--output", "mask.tif", **options)


def answer(permea, *arguments):
    result = permea.json(
        "permeability", *arguments, "--threshold", 140, "--backend", "cpu", "--tolerance", 0.1
    )
    return result["porosity"], result["axes"]["z"]["permeability_m2"]


@pytest.fixture(scope="module")
def tiff_answer(tmp_path_factory):
    permea = Permea(tmp_path_factory.mktemp("tiff"))
    tifffile.imwrite(permea.folder / "a.tif", GREY)
    porosity, k = answer(permea, "a.tif", *SIZE)
    assert k > 0
    return porosity, k


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_answer_of_the_tiff(permea, tiff_answer, name):
    path = FORMATS[name](permea.folder, GREY)
    assert answer(permea, path, *SIZE * (name in UNSIZED)) == near(tiff_answer, 1e-9)


@pytest.mark.parametrize("name", FORMATS)
def test_a_random_crop_of_a_random_volume(permea, name):
    random = np.random.default_rng(list(name.encode()))
    volume = random.integers(0, 256, random.integers([3, 5, 5], [7, 12, 12]), np.uint8)
    ranges = [
        (begin := random.integers(side - 1), random.integers(begin + 2, side + 1)) for side in volume.shape
    ]
    crop = ",".join(f"{begin}:{end}" for begin, end in ranges[::-1])
    found = pores(
        permea, FORMATS[name](permea.folder, volume), "--crop", crop, "--threshold", 127, "--threads", 3
    )
    assert np.array_equal(found, volume[tuple(slice(*ends) for ends in ranges)] <= 127)


def test_each_rank_reads_its_own_slab(permea):
    path = FORMATS["hdf5"](permea.folder, GREY)
    assert np.array_equal(pores(permea.on_ranks(2), path, "--threshold", 140), GREY <= 140)


@pytest.mark.parametrize(
    "write",
    [
        pictures("s{}.bmp"),
        pictures("s{}.png"),
        pictures("s{}.bmp", lambda page: files.bmp(np.uint8(~page), bits=1, greys=[255, 0])),
        pictures("s{}.bmp", lambda page: files.bmp(np.uint8(page) + 1, bits=4, greys=[9, 0, 200])),
        lambda folder, solid: npy(folder, np.asfortranarray(solid)),
        npy,
        hdf5,
    ],
)
def test_masks(permea, write):
    assert np.array_equal(pores(permea, write(permea.folder, GREY > 140), "--pore", 0), GREY <= 140)


def test_both_bytes_of_a_png_count(permea):
    assert np.array_equal(
        pores(permea, pictures("s{}.png")(permea.folder, DEEP), "--threshold", 35000), GREY <= 140
    )


def test_only_unusual_pictures_draw_messages(permea):
    assert codes(permea, files.slices(permea.folder / "ramp", GREY, "s{}.bmp")) == []
    assert codes(permea, files.slices(permea.folder / "rgb", GREY, write=in_mode("RGB"))) == ["read_as_grey"]
    folder = files.slices(
        permea.folder / "inverted",
        GREY,
        "s{}.bmp",
        write=lambda page: files.bmp(page, greys=range(255, -1, -1)),
    )
    assert codes(permea, folder) == ["palette"]
    assert np.array_equal(pores(permea, folder, "--threshold", 140), GREY <= 140)


@pytest.mark.parametrize(("mode", "progressive"), [("L", False), ("RGB", True)])
def test_jpeg_is_read_with_a_warning(permea, mode, progressive):
    folder = files.slices(permea.folder / "s", GREY, "s{}.jpg", write=in_mode(mode), progressive=progressive)
    decoded = np.array([np.array(Image.open(folder / f"s{z}.jpg").convert("L")) for z in range(len(GREY))])
    assert np.array_equal(pores(permea, folder, "--threshold", 140), decoded <= 140)
    assert "lossy_compression" in codes(permea, folder)
    assert permea.json("inspect", folder / "s3.jpg")["shape"] == [13, 10, 1]


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (lambda path: Image.fromarray(GREY[0].T).save(path), "is 10 x 13 of uint8"),
        (lambda path: Image.fromarray(DEEP[0]).save(path), "of uint16"),
        (lambda path: Image.fromarray(GREY[0]).save(path, "JPEG"), "another format"),
        (lambda path: Image.fromarray(np.dstack(GREY[:3])).save(path), "colour image"),
        (lambda path: Image.fromarray(np.dstack(GREY[:3])).quantize().save(path), "another palette"),
        (lambda path: path.unlink(), "slice 4 is missing"),
        (lambda path: files.slices(path.parent, GREY, "s{}.bmp"), "more than one series"),
    ],
)
def test_slices_must_agree(permea, odd, words):
    odd(files.slices(permea.folder / "s", GREY) / "s4.png")
    assert words in refusal(permea, "s", *SIZE)


def test_a_few_pictures_beside_the_slices_are_left_out(permea):
    files.slices(files.dicom_series(permea.folder / "s", GREY), GREY[:2], "photo{}.jpg")
    assert codes(permea, "s") == ["slices_left_out"]
    assert np.array_equal(pores(permea, "s", "--threshold", 140), GREY <= 140)


@settings(derandomize=True, database=None, deadline=None, max_examples=2)
@pytest.mark.parametrize(
    "name", ["bmp", "png", "jpeg", "npy fortran", "raw gzip", "dicom", "amira zip", "amira runs", "hdf5"]
)
@given(share=st.integers(0, 8).map(lambda tenths: 0.9 - tenths / 10))
def test_a_file_that_is_cut_short_is_refused(tmp_path_factory, name, share):
    permea = Permea(tmp_path_factory.mktemp("cut"))
    path = FORMATS.get(name, pictures("s{}.jpg"))(permea.folder, GREY)
    file = max(path.iterdir()) if path.is_dir() else path
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert file.name in refusal(permea, path, *SIZE)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"heights": [0, 1, 2, 3, 5, 6, 7, 8, 9]}, "gap of 10 um"),
        ({"heights": [0, 1, 2, 3, 4, 5.1, 6.2, 7.3, 8.6]}, "unevenly spaced"),
        ({"heights": [0, 1, 2, 3, 3, 4, 5, 6, 7]}, "two slices at one position"),
        ({"heights": [0, 1]}, "only some slices"),
        ({"heights": [], "number": 1}, "InstanceNumber goes from 1"),
        ({"heights": []}, "no distance between slices"),
        ({"lean": 0.1}, "5.7 degrees off their normal, as with gantry tilt"),
        ({"spacing": (0.004, 0.006)}, "6 um x 4 um x 5 um"),
        ({"spacing": (1, 1)}, "a spacing of 1"),
        ({"syntax": "1.2.840.10008.1.2.4.70"}, "lossless JPEG"),
        ({"intercept": 100}, "give --threshold 20 --stored-values"),
    ],
)
def test_dicom_series_that_are_refused(permea, options, words):
    assert words in refusal(permea, files.dicom_series(permea.folder / "s", GREY, **options))


@pytest.mark.parametrize(
    ("change", "words"), [({"series": "1.9"}, "SeriesInstanceUID"), ({"intercept": 5}, "RescaleIntercept")]
)
def test_dicom_slices_must_agree(permea, change, words):
    put(files.dicom_series(permea.folder / "s", GREY) / "odd.dcm", files.dicom(GREY[:1], [9], **change))
    assert words in refusal(permea, "s")


def test_dicom_without_positions_and_with_signs(permea):
    values = (np.int16(GREY) - 200) & 0xFFF
    folder = files.dicom_series(permea.folder / "s", values, [], between=0.005, bits=12)
    put(folder / "report", files.dicom(GREY, [])[:160])
    assert np.array_equal(pores(permea, folder, "--threshold=-60"), GREY <= 140)
    assert permea.json("inspect", folder)["voxel_size_m"] == near(5e-6, 1e-12)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"BINARY-LITTLE-ENDIAN", b"3D ASCII", "save it as binary"),
        (b'"uniform"', b'"rectilinear"', "rectilinear coordinates"),
        (b"byte Labels", b"byte[3] Data", "one number a voxel"),
        (b"HxByteRLE", b"HxOther", "coded as 'HxOther'"),
        (b"Lattice 13 10 9", b"Lattice 13 10 8", "more samples"),
        (b"Lattice 13 10 9", b"Lattice 9999 9999 9999", "truncated"),
        (b"Lattice { byte Labels", b"Lattice { byte B } @2\nLattice { byte A", "2 fields"),
        ("\u00b5m".encode(), b"", "5 x 5 x 5 with no unit"),
    ],
)
def test_amira_files_that_are_refused(permea, old, new, words):
    content = files.amira(GREY, "HxByteRLE").replace(old, new, 1)
    assert words in refusal(permea, put(permea.folder / "a.am", content), *SIZE * (words == "more samples"))


def test_the_labels_of_an_amira_file_with_two_fields(permea):
    content = files.amira(GREY).replace(b"# Data", b"Lattice { byte Probability } @2\n# Data")
    path = put(permea.folder / "a.am", content + b"@2\n" + bytes(GREY.size))
    assert np.array_equal(pores(permea, path, "--threshold", 140), GREY <= 140)


def test_a_dataset_is_chosen_by_name(permea):
    with h5py.File(hdf5(permea.folder, GREY), "a") as file:
        file["flipped"] = GREY[::-1]
        file["flipped"].attrs["element_size_um"] = [2, 3, 4]
        file["link"] = h5py.SoftLink("/scan/grey")
    assert "2 volumes; choose one with --dataset: flipped, scan/grey" in refusal(permea, "a.h5")
    assert "its volumes are: flipped, scan/grey" in refusal(permea, "a.h5", "--dataset", "grey")
    assert "4 um x 3 um x 2 um" in refusal(permea, "a.h5", "--dataset", "flipped")
    assert np.array_equal(pores(permea, "a.h5", "--dataset", "/link", "--threshold", 140), GREY <= 140)
    assert "leave out --dataset" in refusal(permea, npy(permea.folder, GREY), "--dataset", "grey")


def test_datasets_that_are_refused(permea):
    source = hdf5(permea.folder, GREY)
    layout = h5py.VirtualLayout(GREY.shape, GREY.dtype)
    layout[:] = h5py.VirtualSource(source, "scan/grey", GREY.shape)
    with h5py.File(permea.folder / "b.h5", "w") as file:
        file["link"] = h5py.ExternalLink(source, "/scan")
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset(
            "external", GREY.shape, "u1", external=[(raw(permea.folder, GREY, ""), 0, GREY.size)]
        )
        file.create_dataset("empty", GREY.shape, "u1")
        file.create_dataset("lzf", data=GREY, compression="lzf")
        file["complex"], file["times"] = GREY * 1j, [GREY, GREY]
    causes = {
        "link/grey": "of its own",
        "virtual": "in other files",
        "external": "in other files",
        "empty": "never written",
        "lzf": "(lzf)",
        "complex": "neither integers",
        "times": "4 axes",
    }
    for name, words in causes.items():
        assert words in refusal(permea, "b.h5", "--dataset", name)


@pytest.mark.parametrize(
    ("array", "words"),
    [(GREY[None], "shape (1, 9, 10, 13)"), (GREY[0, 0], "shape (13,)"), (GREY * 1j, "'<c16'")],
)
def test_arrays_that_are_refused(permea, array, words):
    assert words in refusal(permea, npy(permea.folder, array))


@pytest.mark.parametrize("code", ["<u2", ">u2", "<f4", ">f8"])
def test_the_byte_order_of_a_named_raw_file_is_told_from_its_values(permea, code):
    values = np.interp(FIELD, (FIELD.min(), FIELD.max()), (0, 60000)).astype(code)
    path = raw(permea.folder, values, f"{values.dtype.name}.raw")
    assert np.array_equal(pores(permea, path, "--threshold", 30000), values <= 30000)


def test_a_raw_name_that_leaves_doubt_is_refused(permea):
    mask = raw(permea.folder, np.uint16(GREY > 140), "uint16.raw")
    assert "give --raw-endian" in refusal(permea, mask, *SIZE)
    assert np.array_equal(pores(permea, mask, "--raw-endian", "little", "--pore", 1), GREY > 140)
    turned = put(permea.folder / "rock_9x10x13_uint8.raw", GREY.tobytes())
    assert "give --raw-shape 13,10,9" in refusal(permea, turned, *SIZE)
    assert np.array_equal(pores(permea, turned, "--raw-shape", "13,10,9", "--threshold", 140), GREY <= 140)
    long = put(
        permea.folder / "rock_20x9x10_uint8.raw",
        np.vstack([GREY.T, GREY.T[::-1]])[:20].transpose(0, 2, 1).tobytes(),
    )
    assert "give --raw-shape 10,9,20" in refusal(permea, long, *SIZE)
    assert "give --raw-type" in refusal(permea, raw(permea.folder, GREY, "uint8_from_uint16.raw"), *SIZE)


@pytest.mark.parametrize(
    ("ending", "pack", "words"), [("raw", bytes, "holds 1170 bytes"), ("gz", gzip.compress, "more samples")]
)
def test_a_raw_file_must_have_the_length_of_its_name(permea, ending, pack, words):
    path = put(permea.folder / f"rock_13x10x8_uint8.{ending}", pack(GREY.tobytes()))
    assert words in refusal(permea, path, *SIZE, "--crop", "0:13,0:10,0:2")


def test_a_picture_of_a_huge_size_is_refused_at_once(permea):
    content = bytearray(files.bmp(GREY[0]))
    for side, words in [(1 << 20, "truncated"), (1 << 30, "the range is")]:
        content[18:26] = np.int32([side, side]).tobytes()
        path = put(permea.folder / "a.bmp", content)
        assert words in refusal(permea, path, "--threads", 1, **limited(resource.RLIMIT_CPU, 2))
