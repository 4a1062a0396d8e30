"""Stops runs part-way, and compares what they leave with an unbroken run."""

import contextlib
import glob
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np

PATIENCE_S = 200
OF_THE_PROCESS = {"time_s", "peak_memory_bytes", "checkpoint", "mflups"}
OF_THE_MACHINE = {"backend", "device", "threads", "ranks"}


def members(leader):
    """The living processes of the session that `leader` began: a launcher and its ranks."""
    found = []
    for entry in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            fields = entry.read_text().rpartition(")")[2].split()
            if int(fields[3]) == leader and fields[0] != "Z":
                found.append(int(entry.parent.name))
    return found


class Running:
    """A run in the background that writes to the folder `out`. Leaving the block kills all of it."""

    def __init__(self, program, *line, checkpoint="checkpoint.h5"):
        self.folder = program.folder / "out"
        self.checkpoint = self.folder / checkpoint
        self.seen = self.version()
        litter = str(program.folder)  # where a killed mpirun leaves its files
        self.process = subprocess.Popen(
            program.line(*line, "--out", "out", "--json"),
            cwd=program.folder,
            env=os.environ | {"TMPDIR": litter, "OMPI_MCA_btl_vader_backing_directory": litter},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.kill(members(self.process.pid))

    def kill(self, processes):
        while processes:
            for pid in processes:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            processes = members(self.process.pid)
        self.process.communicate()

    def version(self):
        with contextlib.suppress(FileNotFoundError):
            found = self.checkpoint.stat()
            return found.st_ino, found.st_mtime_ns

    def is_writing(self):
        return bool(glob.glob(".permea-*/checkpoint.h5.*.part", root_dir=self.folder))

    def wait_for(self, condition):
        """False if the run ends first."""
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline
            if self.process.poll() is not None:
                assert self.process.returncode in (0, 3), self.process.communicate()[1]
                return False
            time.sleep(0.001)
        return True

    def wait_for_save(self):
        saved = self.wait_for(lambda: self.version() != self.seen)
        self.seen = self.version()
        return saved

    def interrupt(self, number=signal.SIGUSR1, name="permea"):
        """Signals each process of this name, as Slurm does the ranks. Returns what the run says then."""
        for pid in members(self.process.pid):
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                if Path(f"/proc/{pid}/comm").read_text() == name + "\n":
                    os.kill(pid, number)
        return self.process.communicate(timeout=PATIENCE_S)[1]


def interrupt(program, *line, once=None, **where):
    """Stops a run after its first checkpoint, and once the file `once` is there. Saving at every chance
    keeps it slow enough to be caught."""
    with Running(program, *line, "--resume", "--checkpoint-interval", "0s", **where) as run:
        assert run.wait_for_save()
        assert not once or run.wait_for((run.folder / once).exists)
        said = run.interrupt()
        assert run.process.returncode == 3 and "interrupted" in said, (
            f"status {run.process.returncode}: {said}"
        )
    return said


def solving_time(result):
    times = result["time_s"]
    return times["total"] - times["read"] - times["backend"]


def kill_in_turns(program, line, turns, whole_s):
    """Resumes a run that solves for `whole_s`, and kills it at a random moment, in every other turn during a
    write. It saves about a hundred times in all, so eight turns span it on any machine.
    Returns how many were killed, and how many of those left half a file."""
    killed = torn = 0
    random = np.random.default_rng(turns)
    for turn in range(turns):
        with Running(program, *line, "--resume", "--checkpoint-interval", f"{whole_s / 100}s") as run:
            if not all(run.wait_for_save() for _ in range(random.integers(1, 3 + 5 * turn))):
                break
            processes = members(run.process.pid)
            time.sleep(random.uniform(0, whole_s / 50))
            if turn % 2 == 0 and not run.wait_for(run.is_writing):
                break
            run.kill(processes)
            killed += run.process.returncode == -signal.SIGKILL
            torn += run.is_writing()
    return killed, torn


def kill_repeatedly(program, line, turns, whole_s):
    """If `whole_s` was timed on a busy machine, the run ends before it is caught. Then it starts afresh,
    and saves more often."""
    killed, torn = kill_in_turns(program, line, turns, whole_s)
    if killed >= 2 and torn >= 1:
        return killed, torn
    shutil.rmtree(program.folder / "out")
    return kill_in_turns(program, line, turns, whole_s / 20)


def answer(result, ignored=OF_THE_PROCESS):
    """A result without what depends on how the run went."""
    if isinstance(result, list):
        return [
            answer(item, ignored) for item in result if not re.search("checkpoint.h5|had finished", str(item))
        ]
    if isinstance(result, dict):
        return {key: answer(value, ignored) for key, value in result.items() if key not in ignored}
    return result


def contents(folder):
    """The folder's files, in a form that is the same for the same answer."""
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    del files[".permea-files"]
    files.pop("checkpoint.h5", None)
    files["result.json"] = answer(json.loads(files["result.json"]))
    if "report.html" in files:
        files["report.html"] = re.findall(rb'data:image/[^"]*|<svg.*?</svg>', files["report.html"], re.S)
    return files


def assert_same_files(folder, unbroken):
    found, wanted = contents(folder), contents(unbroken)
    assert sorted(found) == sorted(wanted)
    assert found["result.json"] == wanted["result.json"]
    assert [name for name in wanted if found[name] != wanted[name]] == []
