"""Fixtures for the tests that run the program as a user would.

PERMEA names the program (default build/permea). PERMEA_TEST_DATA names the folder that holds `data`
and `reference`.
"""

import csv
import functools
import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
import vtk_files

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("PERMEA", str(ROOT / "build" / "permea"))

# Open MPI leaks, so the sanitizer does not look for leaks under it.
MPIRUN = (
    "timeout 300 mpirun --quiet --allow-run-as-root --oversubscribe --bind-to none "
    "--mca mpi_yield_when_idle 1 -x ASAN_OPTIONS=detect_leaks=0 -n"
).split()


@functools.cache
def has_mpi():
    if not shutil.which("mpirun"):
        return False
    probe = subprocess.run([*MPIRUN, "2", PROGRAM, "--version"], capture_output=True, text=True)
    return "built without MPI" not in probe.stderr


def limited(kind, size):
    """The options that run the program under a limit, such as resource.RLIMIT_AS."""
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


def in_validation(*values):
    """A long case of a parametrized test, which runs only with -m validation."""
    return pytest.param(*values, marks=pytest.mark.validation)


class Permea:
    """Runs the program in a folder, with `flags` added to every command line."""

    def __init__(self, folder, *flags, launcher=()):
        self.folder, self.flags, self.launcher = folder, flags, launcher

    def line(self, *arguments):
        return [*self.launcher, PROGRAM, *map(str, arguments), *self.flags]

    def on_ranks(self, count):
        """The same under mpirun. Skips the test if that cannot be."""
        if not has_mpi():
            pytest.skip("no MPI")
        return Permea(self.folder, *self.flags, launcher=[*MPIRUN, str(count)])

    def run(self, *arguments, **options):
        return subprocess.run(
            self.line(*arguments), cwd=self.folder, capture_output=True, text=True, **options
        )

    def json(self, *arguments, status=0):
        done = self.run(*arguments, "--json")
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    def refusal(self, *arguments, status=2, **options):
        """The one line that a failure prints."""
        done = self.run(*arguments, **options)
        assert done.returncode == status, done.stderr
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def save(self, pore, name="sample.tif"):
        """Writes a boolean [z, y, x] array with pore as 0. Returns the arguments that read it at 1 um."""
        stack = np.where(pore, 0, 255).astype(np.uint8)
        tifffile.imwrite(self.folder / name, stack, photometric="minisblack")
        return name, "--voxel-size", "1um", "--pore", "0"


@pytest.fixture
def permea(tmp_path):
    return Permea(tmp_path)


@pytest.fixture(scope="session")
def has_gpu(tmp_path_factory):
    probe = Permea(tmp_path_factory.mktemp("probe"))
    return probe.json("permeability", *probe.save(np.ones((2, 2, 2), bool)))["backend"] == "cuda"


@pytest.fixture
def gpu(tmp_path, has_gpu):
    if not has_gpu:
        pytest.skip("no GPU")
    return Permea(tmp_path, "--backend", "cuda")


@pytest.fixture(params=["cpu", "cuda"])
def solver(request, tmp_path):
    """The program on each back end in turn."""
    if request.param == "cuda":
        return request.getfixturevalue("gpu")
    return Permea(tmp_path, "--backend", "cpu")


@pytest.fixture(scope="session")
def shared():
    if not os.environ.get("PERMEA_TEST_DATA"):
        pytest.skip("PERMEA_TEST_DATA is not set")
    return Path(os.environ["PERMEA_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def reference(shared):
    """Reads the rows of a table of expected values."""

    def rows(name):
        lines = (shared / "reference" / name).read_text().splitlines()
        return list(csv.DictReader(line for line in lines if not line.startswith("#")))

    return rows


@pytest.fixture
def read():
    """Reads a .vti file into [z, y, x] arrays."""
    vtk_files.vtk("vtkIOXML")
    return vtk_files.read_image
