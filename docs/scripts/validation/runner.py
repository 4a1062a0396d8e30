"""Runs the program in a scratch folder, where `cases` and `data` are linked so that lines can name them."""

import csv
import json
import os
import subprocess
import time
import zipfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

Result = dict[str, Any]
ROOT = Path(__file__).resolve().parents[3]
CORES = len(os.sched_getaffinity(0))
RUNS_ON_A_GPU = 8
NOT_CONVERGED = 3  # the program's exit status


class RunFailed(Exception):
    pass


class Runner:
    def __init__(self, program: Path, folder: Path, shared: Path | None, seeds: int) -> None:
        self.program, self.folder, self.seeds, self.has_data = program, folder, seeds, shared is not None
        self._results: dict[str, Result] = {}
        (folder / "cases").symlink_to(ROOT / "cases")
        for name in ("data", "reference") if shared else ():
            (folder / name).symlink_to(f"{shared}/{name}")
        probe = self.run(f"permeability {self.save('probe', np.ones((2, 2, 2), bool))}")
        self.device, self.has_gpu = probe["device"], probe["backend"] == "cuda"

    def run(self, line: str, may_not_converge: bool = False) -> Result:
        """The JSON result, with the seconds from start to exit as `wall`. A line is run only once."""
        if line not in self._results:
            start = time.perf_counter()
            done = subprocess.run(
                [self.program, *line.split(), "--json"],
                cwd=self.folder,
                env={"OMP_WAIT_POLICY": "passive", **os.environ},
                capture_output=True,
                text=True,
            )
            if done.returncode != 0 and not (may_not_converge and done.returncode == NOT_CONVERGED):
                raise RunFailed(f"permea {line} ended with status {done.returncode}: {done.stderr.strip()}")
            self._results[line] = {**json.loads(done.stdout), "wall": time.perf_counter() - start}
        return self._results[line]

    def run_all(
        self, lines: Iterable[str], cpu: bool = False, may_not_converge: bool = False
    ) -> list[Result]:
        """Runs side by side, on the GPU if there is one and `cpu` is not set, or else sharing the cores."""
        lines = list(lines)
        if self.has_gpu and not cpu:
            workers, options = RUNS_ON_A_GPU, ""
        else:
            workers, options = CORES, f" --backend cpu --threads {max(1, CORES // len(lines))}"
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(lambda line: self.run(line + options, may_not_converge), lines))

    def save(self, name: str, pore: np.ndarray, voxel: str = "1um") -> str:
        """Writes a boolean [z, y, x] array, and returns the options that read it.

        A spare slice, cropped away, keeps a sample of one slice from being taken for a flat image.
        """
        np.where(np.concatenate([pore, pore[:1]]), 0, 255).astype(np.uint8).tofile(
            self.folder / f"{name}.raw"
        )
        nz, ny, nx = pore.shape
        layout = f"--raw-shape {nx},{ny},{nz + 1} --raw-type uint8 --crop 0:{nx},0:{ny},0:{nz}"
        return f"{name}.raw {layout} --pore 0 --voxel-size {voxel}"

    def scan(self, file: str) -> str:
        """The path of a public scan. An archive holds one TIFF of the same name."""
        if not file.endswith(".zip"):
            return f"data/{file}"
        name = f"{Path(file).stem}.tif"
        if not (self.folder / name).exists():
            with zipfile.ZipFile(self.folder / "data" / file) as archive:
                archive.extract(name, self.folder)
        return name

    def reference(self, name: str) -> list[dict[str, str]]:
        lines = (self.folder / "reference" / name).read_text().splitlines()
        return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def only_axis(result: Result) -> Result:
    (axis,) = result["axes"].values()
    return dict(axis)


def voxel_k(result: Result) -> float:
    """The permeability in voxels squared."""
    return float(only_axis(result)["permeability_m2"] / result["voxel_size_m"] ** 2)
