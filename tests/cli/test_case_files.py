"""Case files as people, editors and Windows write them."""

import pytest
from samples import duct, near

CASE = "format = 1\ncommand = permeability\ninput = sample.tif\nvoxel-size = 2.5um\npore = 0\nrefine = 2\n"
VARIANTS = {
    "plain": CASE,
    "crlf": CASE.replace("\n", "\r\n"),
    "cr": CASE.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CASE,
    "no last newline": CASE.rstrip(),
    "tight": CASE.replace(" = ", "="),
    "colons": CASE.replace(" =", ":"),
    "indented": CASE.replace("\n", " \n\n\t"),
    "comments": "# " + "long " * 100 + "\n; plug 7\n" + CASE.replace("\n", "  # why\n"),
    "quotes": CASE.replace("= ", '= "').replace("\n", '"\n'),
    "key spelling": CASE.replace("voxel-size", "Voxel_Size").replace("pore", "--pore"),
    "micro sign": CASE.replace("um", " µm"),
    "no-break spaces": CASE.replace(" ", "\u00a0").replace("um", "\u00a0um"),
    "section as command": CASE.replace("command = permeability", "[Permeability]"),
    "other sections": CASE.replace("input", "[sample]\ninput"),
    "reversed": "\n".join(CASE.splitlines()[::-1]),
    "curled quotes": CASE.replace("= ", "= \u201c").replace("\n", "\u201d ; why\n"),
    "windows path": CASE.replace("sample.tif", ".\\sample.tif"),
    "switch": CASE + "invert = no\n",
}


def write(permea, text, name="case.ini", encoding="utf-8"):
    (permea.folder / name).write_bytes(text.encode(encoding))
    return name


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_case_equals_its_command_line(permea, variant):
    direct = permea.json("permeability", *permea.save(duct()), "--voxel-size", "2.5um", "--refine", 2)
    result = permea.json("run", write(permea, VARIANTS[variant]))
    assert result["axes"]["z"]["permeability_m2"] == direct["axes"]["z"]["permeability_m2"]


def test_paths_count_from_the_case_and_flags_replace_its_keys(permea):
    (permea.folder / "plug 7").mkdir()
    permea.save(duct(), "plug 7/sample.tif")
    result = permea.json("run", write(permea, CASE + "out = result\n", "plug 7/case.ini"), "--refine", 1)
    assert result["voxel_size_m"] == near(2.5e-6)
    assert (permea.folder / "plug 7/result/result.json").exists()


def test_a_flag_replaces_another_way_of_saying_the_same(permea):
    permea.save(duct())
    case = write(permea, CASE + "velocity = 1mm/s\nout = out\n")
    result = permea.json("run", case, "--threshold", 100, "--pressure-drop", "3Pa")
    assert (result["threshold"], result["axes"]["z"]["pressure_drop_pa"]) == (100, 3)
    repeated = "sample.tif --voxel-size 2.5um --refine 2 --out out --threshold 100 --pressure-drop 3Pa"
    assert repeated in (permea.folder / "out/report.html").read_text()
    assert "not both" in permea.refusal("run", case, "--threshold", 100, "--pore", 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CASE.replace("format = 1", "format = 2"), "line 1: this permea reads case files of format 1"),
        (CASE.replace("2.5um", "2,5um"), "line 4: --voxel-size"),
        (CASE.replace("pore =", "pores ="), "line 5: permeability has no option 'pores'"),
        (CASE.replace("pore = 0", "pore 0"), "line 5: expected 'key = value'"),
        (CASE.replace("pore = 0", "pore ="), "line 5: --pore"),
        (CASE + "pore = 255\n", "line 7: 'pore' is given twice"),
        (CASE.replace("command = permeability\n", ""), "names no command"),
        (CASE.replace("input = sample.tif\n", ""), "names no input"),
        (
            CASE.replace("sample.tif", "D:\\scans\\sample.tif"),
            "line 3: D:\\scans\\sample.tif is a place on a Windows",
        ),
    ],
    ids=range(9),
)
def test_a_mistake_is_named_with_its_line(permea, text, words):
    assert words in permea.refusal("run", write(permea, text))


def test_the_micro_sign_of_a_windows_code_page(permea):
    permea.save(duct())
    case = write(permea, CASE.replace("um", "µm"), encoding="cp1252")
    assert permea.json("run", case)["voxel_size_m"] == near(1.25e-6)


def test_quotes_keep_a_hash_and_a_tilde_is_home(permea, monkeypatch):
    (permea.folder / "home").mkdir()
    monkeypatch.setenv("HOME", str(permea.folder / "home"))
    permea.save(duct(), "home/plug #7.tif")
    case = write(permea, CASE.replace("sample.tif", '"~/plug #7.tif" # the best'))
    assert permea.json("run", case)["input"].endswith("/home/plug #7.tif")


def test_utf16_is_refused_with_the_remedy(permea):
    assert "UTF-8" in permea.refusal("run", write(permea, CASE, encoding="utf-16"))


def test_probes_add_up_in_a_case_and_a_flag_replaces_them(permea):
    line = ("pressure-drop", *permea.save(duct()), "--ends", "periodic", "--velocity", "1mm/s")
    text = "[pressure-drop]\ninput = sample.tif\npore = 0\nends = periodic\nvelocity = 1mm/s\n"
    case = write(permea, text + "voxel-size = 1um\nprobe = 3,3,1um\nprobe = 4,4,3um\n")

    def probes(*words):
        return permea.json(*words)["points"][0]["probes_pa"]

    both = probes(*line, "--voxel-size", "1um", "--probe", "3,3,1um", "--probe", "4,4,3um")
    assert len(both) == 2 and both[0] != both[1]
    assert probes("run", case) == both
    assert probes("run", case, "--probe", "4,4,3um") == both[1:]
