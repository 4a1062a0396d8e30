"""Each way to install permea runs the main job from an empty folder, with the digits of the build.

PERMEA_SLOW_TESTS=1 adds the install from a git URL, which compiles everything again.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from conftest import MPIRUN, ROOT, has_mpi
from library_runs import BUILD, example, main_job, output
from report_files import Report
from samples import near

if not (BUILD / "CPackConfig.cmake").exists():
    pytest.skip("the program is not in its build folder", allow_module_level=True)

GLIBC = r"lib(c|m|mvec|dl|rt|pthread|resolv)\.so\.\d+"
PYTHON_JOB = """
import permea, sys
assert permea.__file__.startswith(sys.prefix)
print(permea.permeability(sys.argv[1], voxel_size=5e-6, pore=0, axis="x", sides="mirror").permeability_m2)
"""


@pytest.fixture
def empty(tmp_path_factory):
    return tmp_path_factory.mktemp("empty")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after the install."""
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def k_of(*line, cwd):
    printed = output(*line, "--json", "--out", "out", cwd=cwd)
    charts = Report(cwd / "out").charts
    assert charts and all(chart.texts for chart in charts)
    return json.loads(printed)["axes"]["x"]["permeability_m2"]


def k_of_the_c_example(tree, scan, folder):
    (folder / "example.c").write_text(example("c"))
    (description,) = tree.rglob("permea.pc")
    output("bash", "-ec", example("sh"), cwd=folder, PKG_CONFIG_PATH=description.parent)
    return float(output("./example", scan, cwd=folder).split()[0])


def libraries_of(file):
    return dict(re.findall(r"(\S+) => (.*)", output("ldd", file)))


def test_the_installed_program_and_pkg_config(permea, prefix, empty):
    line, k = main_job(permea)
    assert k_of(prefix / "bin/permea", *line, cwd=empty) == k
    assert k_of_the_c_example(prefix, line[1], empty) == k
    assert not any("permea" in name for name in libraries_of(prefix / "bin/permea"))


def test_find_package(permea, prefix, empty):
    line, k = main_job(permea)
    (empty / "example.c").write_text(example("c"))
    (empty / "CMakeLists.txt").write_text(example("cmake"))
    strict = "-DCMAKE_C_FLAGS=-std=c99 -Wall -Wextra -Wpedantic -Werror"
    output("cmake", "-G", "Ninja", "-B", "build", strict, cwd=empty, CMAKE_PREFIX_PATH=prefix)
    output("cmake", "--build", "build", cwd=empty)
    assert float(output("build/example", line[1], cwd=empty).split()[0]) == k


def test_the_library_exports_its_header_and_links_no_mpi(prefix):
    (library,), header = prefix.rglob("libpermea.so"), prefix / "include/permea.h"
    exported = re.findall(r" [^A] (\w+)", output("nm", "--dynamic", "--defined-only", library))
    assert set(exported) == set(re.findall(r"\b(permea_\w+)\(", header.read_text()))
    assert not any("mpi" in name for name in libraries_of(library))
    output("c++", "-fsyntax-only", "-Wall", "-Wpedantic", "-Werror", "-x", "c++", header)


def complete(prefix, *words):
    script = 'source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _permea; echo "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/permea"
    return output("bash", "-c", script, "-", completion, "permea", *words).split()


def test_the_man_page_and_completion_have_every_option(permea, prefix):
    page = (prefix / "share/man/man1/permea.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  (?!permea )([a-z-]+) ", permea.run("--help").stdout, re.MULTILINE)
    assert set(complete(prefix, "")) == {*commands, "--help", "--version"}
    for command in set(commands) - {"run"}:
        options = set(
            re.findall(r"^ {2,8}(--[a-z-]+)(?:=|  )", permea.run(command, "--help").stdout, re.MULTILINE)
        )
        assert options and options <= set(complete(prefix, command, "--"))
        assert all(f"\\fB{option}\\fR" in page for option in options)
    assert complete(prefix, "permeability", "a.tif", "--axis", "") == ["x", "y", "z", "all"]
    assert complete(prefix, "pressure-drop", "--ends", "=", "o") == ["open"]
    assert complete(prefix, "generate", "k") == ["kelvin"]
    assert complete(prefix, "inspect", "sca") == []  # which leaves bash to offer files


def test_the_archive_needs_only_glibc(permea, tmp_path, empty):
    output("cpack", "-B", tmp_path / "packed", cwd=BUILD)
    (archive,), home = (tmp_path / "packed").glob("*.tar.gz"), tmp_path / "some where"
    home.mkdir()
    output("tar", "-xf", archive, "-C", home, "--strip-components=1")
    for file in home / "bin/permea", *home.rglob("libpermea.so"):
        libraries = libraries_of(file)
        assert any("vtk" in name for name in libraries)
        for name, place in libraries.items():
            assert place.startswith(str(home)) != bool(re.fullmatch(GLIBC, name)), f"{name} is {place}"
    assert not list(home.rglob("libmpi*")) and (home / "share/permea/cases/spheres.ini").exists()

    line, k = main_job(permea)
    assert k_of("env", "-i", home / "bin/permea", *line, cwd=empty) == k
    home = home.rename(tmp_path / "elsewhere")  # a shell splits what pkg-config prints at each space
    assert k_of_the_c_example(home, line[1], empty) == k
    if has_mpi():
        assert k_of(*MPIRUN, "2", home / "bin-mpi/permea", *line, cwd=empty) == near(k, 2e-3)


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="no dpkg-dev")
def test_the_debian_package(permea, tmp_path, empty):
    output("cpack", "-G", "DEB", "-B", tmp_path / "packed", cwd=BUILD)
    (package,), root = (tmp_path / "packed").glob("*.deb"), tmp_path / "root"
    needs = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in needs for name in ("libc6", "libgomp1", "libtiff", "libvtk9"))
    assert ("mpi" in needs) == any("libmpi" in name for name in libraries_of(BUILD / "permea"))
    output("dpkg-deb", "--extract", package, root)
    assert {file.name.partition(".")[0] for file in root.rglob("*.so*")} == {"libpermea"}
    line, k = main_job(permea)
    assert k_of(root / "usr/bin/permea", *line, cwd=empty) == k
    assert k_of_the_c_example(root, line[1], empty) == k


@pytest.fixture
def python(tmp_path):
    """Of a new environment, which sees the system's pip and NumPy."""
    output(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path / "venv")
    program = tmp_path / "venv/bin/python"
    line = program, "-m", "pip", "download", "--retries=0", "--no-deps", "-d", tmp_path, "scikit-build-core"
    if subprocess.run(line, capture_output=True).returncode != 0:
        pytest.skip("pip cannot get scikit-build-core")
    return program


def test_a_wheel(permea, python, tmp_path, empty):
    """With the options of the build, so that ccache has every object."""
    settings = f"build-dir={BUILD}-wheel", f"cmake.args=-C{BUILD}/same_options.cmake"
    flags = [f"--config-settings={setting}" for setting in settings]
    output(python, "-m", "pip", "wheel", "--no-deps", *flags, "-w", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("permea-*-py3-none-linux_*.whl")
    names = {name for name in zipfile.ZipFile(wheel).namelist() if not re.search(r"\.py$|dist-info/", name)}
    assert {re.sub(r"-[\d.]+\.data/", ".data/", name) for name in names} == {
        "permea/libpermea.so",
        "permea/py.typed",
        "permea.data/scripts/permea",
    }
    output(python, "-m", "pip", "install", "--no-index", wheel)
    line, k = main_job(permea)
    assert float(output(python, "-c", PYTHON_JOB, line[1], cwd=empty)) == k
    command = python.with_name("permea")
    assert k_of(command, *line, cwd=empty) == k
    assert subprocess.run([command, *line, "--max-steps", "3"], capture_output=True).returncode == 3


@pytest.mark.skipif(not os.environ.get("PERMEA_SLOW_TESTS"), reason="PERMEA_SLOW_TESTS is not set")
def test_pip_from_a_git_url(permea, python, empty):
    """It installs the last commit."""
    output(python, "-m", "pip", "install", f"git+{ROOT.as_uri()}", cwd=empty)
    line, k = main_job(permea)
    assert float(output(python, "-c", PYTHON_JOB, line[1], cwd=empty)) == k
