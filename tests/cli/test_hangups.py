"""A dropped connection and a limit on CPU time save a checkpoint."""

import os
import pty
import signal
import subprocess
import time

import pytest
from broken_runs import Running
from samples import blobs
from test_interface import read_until

ENDLESS = "--plain --lattice-viscosity 0.01 --tolerance 1e-12 --max-steps 1e12 --backend cpu".split()


@pytest.fixture
def line(permea):
    return "permeability", *permea.save(blobs(porosity=0.95)), *ENDLESS


def test_a_dropped_terminal(permea, line):
    terminal, screen = pty.openpty()
    command = permea.line(*line, "--out", "out")
    with subprocess.Popen(command, cwd=permea.folder, preexec_fn=lambda: become_session(screen)) as process:
        read_until(terminal, rb"flow along z: step")
        os.close(screen)
        os.close(terminal)
    assert process.returncode == 3
    assert {"checkpoint.h5", "result.json", "report.html"} <= set(os.listdir(permea.folder / "out"))


def become_session(screen):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    os.login_tty(screen)


def test_a_hangup_that_also_ends_the_reader_of_a_pipe(permea, line):
    permea.launcher = ["env", "--default-signal=HUP"]
    with Running(permea, *line) as run:
        assert run.wait_for((run.folder / ".permea-files").exists)
        run.process.stdout.close()
        run.process.stderr.close()
        run.process.send_signal(signal.SIGHUP)
        assert run.process.wait() == 3
    assert run.checkpoint.exists() and (run.folder / "result.json").exists()


def test_nohup_goes_on(permea, line):
    permea.launcher = ["nohup"]
    with Running(permea, *line, "--checkpoint-interval", "0s") as run:
        assert run.wait_for_save()
        run.process.send_signal(signal.SIGHUP)
        assert all(run.wait_for_save() for _ in range(5))


def test_a_repeated_sigxcpu_does_not_kill(permea, line):
    """The run is held still between two, as a slow disk would hold it."""
    with Running(permea, *line) as run:
        assert run.wait_for((run.folder / ".permea-files").exists)
        run.process.send_signal(signal.SIGXCPU)
        assert run.wait_for(run.checkpoint.exists)
        run.process.send_signal(signal.SIGSTOP)
        time.sleep(2.2)
        run.process.send_signal(signal.SIGXCPU)
        assert "add --resume" in run.interrupt(signal.SIGCONT)
        assert run.process.returncode == 3
