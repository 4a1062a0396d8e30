"""Launchers, the ranks' GPUs, and the choice of GPUs to build for."""

import os
import subprocess

import pytest
from conftest import ROOT, has_mpi
from samples import blobs, duct, near


def test_plain_srun_is_refused(permea):
    line = "permeability", *permea.save(duct()), "--out", "out"
    message = permea.refusal(*line, env=os.environ | {"SLURM_STEP_NUM_TASKS": "4"})
    assert "each rank would repeat the whole run" in message
    assert ("--mpi=pmix" if has_mpi() else "built without MPI") in message
    assert not (permea.folder / "out").exists()


@pytest.mark.parametrize(
    "variables",
    [
        {"SLURM_NTASKS": "4"},
        {"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "1"},
        {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PTY_PORT": "1"},
        {"SLURM_STEP_NUM_TASKS": "4", "OMPI_COMM_WORLD_SIZE": "1"},
    ],
    ids=["batch-script", "one-task", "shell", "mpirun-within-a-step"],
)
def test_one_process_of_a_job_runs_alone(permea, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert permea.json("permeability", *permea.save(duct()), "--backend", "cpu")["ranks"] == 1


def test_the_route_of_messages_is_1_or_0(permea, monkeypatch):
    team = permea.on_ranks(2)
    monkeypatch.setenv("PERMEA_CUDA_AWARE_MPI", "yes")
    assert "set it to 1 or 0" in team.refusal("permeability", *permea.save(duct()))


def test_messages_between_gpus_pass_through_the_host_unless_asked(gpu, monkeypatch):
    line = "permeability", *gpu.save(blobs())
    team = gpu.on_ranks(2)
    assert "through the host's memory" in team.run(*line).stdout
    wanted = gpu.json(*line)["axes"]["z"]["permeability_m2"]
    monkeypatch.setenv("PERMEA_CUDA_AWARE_MPI", "1")
    assert team.json(*line)["axes"]["z"]["permeability_m2"] == near(wanted, 1e-3)


def test_a_rank_without_a_gpu_is_refused(permea, gpu):
    team = permea.on_ranks(2)
    script = '[ "$OMPI_COMM_WORLD_RANK" = 1 ] && export CUDA_VISIBLE_DEVICES=; exec "$@"'
    team.launcher += ["sh", "-c", script, "sh"]
    assert "rank 1 cannot" in team.refusal("permeability", *permea.save(blobs()), status=1)


@pytest.mark.parametrize(
    ("release", "known", "chosen"),
    [
        ("11.4", "70 75 80 86", ""),
        ("11.7", "70 75 80 86 87", "75-real;80"),
        ("12.4", "75 80 86 89 90", "75-real;80-real;90"),
        ("13.0", "75 80 90 100 103 120 121", "75-real;80-real;90;100-real;120-real"),
    ],
)
def test_the_gpus_that_each_nvcc_builds_for(tmp_path, release, known, chosen):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo "release {release}," || printf "sm_%s\\n" {known}\n'
    )
    nvcc.chmod(0o755)
    (tmp_path / "ask.cmake").write_text(
        f'include("{ROOT}/cmake/gpu_architectures.cmake")\n'
        f'permea_gpu_architectures("{nvcc}" found)\n'
        'message(STATUS "[${found}]")\n'
    )
    done = subprocess.run(["cmake", "-P", tmp_path / "ask.cmake"], capture_output=True, text=True, check=True)
    assert done.stdout == f"-- [{chosen}]\n"
    assert ("11.7 or later" in " ".join(done.stderr.split())) == (not chosen)
