"""What scripts rely on: JSON keys, a clean standard output, exit statuses and stop reasons."""

import json
import os
import pty
import re
import select
import shlex
import signal
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from samples import blobs, duct, near

COMMANDS = "permeability pressure-drop batch inspect voxelize generate transient bench run".split()


@pytest.mark.parametrize(
    "command",
    [["permeability"], ["inspect"], ["voxelize", "--output", "m.tif"]],
    ids=lambda c: c[0],
)
def test_every_command_describes_its_input(permea, command):
    result = permea.json(*command, *permea.save(duct()))
    assert result["format"] == 2
    assert result["command"] == command[0]
    assert result["shape"] == [14, 10, 12]
    assert result["voxel_size_m"] == near(1e-6)
    assert result["porosity"] == near(30 / 140)


def test_permeability_keys_and_default_axis(solver):
    axes = solver.json("permeability", *solver.save(duct()))["axes"]
    assert list(axes) == ["z"]
    assert axes["z"]["stop_reason"] == "converged"
    assert axes["z"]["fluid_nodes"] == 360
    assert axes["z"]["steps"] > 0
    assert axes["z"]["permeability_mD"] * 9.869233e-16 == near(axes["z"]["permeability_m2"])


def test_bench_keys(solver):
    result = solver.json("bench", *solver.save(duct()))
    assert (result["format"], result["shape"], result["porosity"]) == (2, [14, 10, 12], near(30 / 140))
    assert os.listdir(solver.folder) == ["sample.tif"]
    assert min(result["mflups"], result["copy_gb_s"]) > 0
    assert result["bytes_per_update"] == 69


def test_text_gives_the_same_answer_with_its_units(permea):
    sample = permea.save(duct())
    text = permea.run("permeability", *sample).stdout
    m2, millidarcy = re.search(r"Permeability +(\S+) m2 = (\S+) mD", text).groups()
    z = permea.json("permeability", *sample)["axes"]["z"]
    assert (float(m2), float(millidarcy)) == near(
        (z["permeability_m2"], z["permeability_mD"]), 5e-3
    )  # three digits
    for label in ("Porosity", "Connected porosity", "Pressure drop", "Flow rate", "Stopped", "Time"):
        assert f"  {label}  " in text


@pytest.mark.parametrize("command", ["permeability", "inspect"])
def test_nothing_is_written_without_out(permea, command):
    permea.json(command, *permea.save(duct()))
    assert os.listdir(permea.folder) == ["sample.tif"]


def test_out_holds_what_json_prints(permea):
    out = permea.folder / "new folder" / "résultat"
    printed = permea.json("permeability", *permea.save(duct()), "--out", out)
    assert json.loads((out / "result.json").read_text()) == printed
    assert (out / "flow_z.vti").exists()
    assert not list(out.glob("*.part"))


def test_warnings_go_to_standard_error_and_into_the_result(permea):
    done = permea.run("permeability", *permea.save(duct()), "--stl-unit", "mm", "--json")
    (warning,) = json.loads(done.stdout)["warnings"]
    assert "--stl-unit has no effect" in warning
    assert f"warning: {warning}" in done.stderr
    assert "\r" not in done.stderr


@pytest.mark.parametrize(
    ("option", "value", "needed"),
    [
        ("--field-step", 2, ("--out", "out")),
        ("--checkpoint-interval", "1h", ("--out", "out")),
        ("--size-tolerance", 0.2, ("--size-study", "nested")),
    ],
)
def test_an_option_that_needs_another_says_so(permea, option, value, needed):
    line = "permeability", *permea.save(duct()), option, value
    assert f"{option} has no effect without {needed[0]}" in permea.json(*line)["notices"]
    assert "no effect" not in permea.run(*line, *needed).stderr


def test_the_command_for_paraview_can_be_pasted(permea):
    printed = permea.run("permeability", *permea.save(duct()), "--out", "Ann's rock 2").stdout
    (line,) = re.findall("Open with +(.*)", printed)
    assert shlex.split(line) == ["paraview", "--script=Ann's rock 2/view.py"]


def test_falling_back_to_the_cpu_is_said_and_never_forced(permea):
    hidden = {"env": {**os.environ, "CUDA_VISIBLE_DEVICES": ""}}
    sample = permea.save(duct())
    done = permea.run("permeability", *sample, **hidden)
    assert done.returncode == 0
    assert "using the CPU" in done.stderr
    assert "--backend cpu" in permea.refusal("permeability", *sample, "--backend", "cuda", status=1, **hidden)


def test_a_blocked_tube_is_an_answer(permea):
    pore = duct()
    pore[6] = False
    result = permea.json("permeability", *permea.save(pore))
    z = result["axes"]["z"]
    assert (z["stop_reason"], z["permeability_m2"], z["steps"], z["fluid_nodes"]) == ("no_flow_path", 0, 0, 0)
    assert "no path" in result["warnings"][0]


def test_no_pressure_drives_a_flow_through_a_wall(permea):
    line = ("permeability", *permea.save(duct()), "--axis", "x", "--velocity", "1mm/s")
    assert permea.json(*line)["axes"]["x"]["pressure_drop_pa"] is None
    assert not re.search(r"\b(inf|nan)\b", permea.run(*line).stdout)


def test_the_step_limit_has_its_own_status(solver):
    line = ("permeability", *solver.save(blobs()), "--max-steps", 50, "--tolerance", 1e-5)
    z = solver.json(*line, status=3)["axes"]["z"]
    assert (z["stop_reason"], z["steps"]) == ("step_limit", 50)
    done = solver.run(*line)
    assert "NOT CONVERGED" in done.stdout
    assert "--max-steps" in done.stderr


def read_until(terminal, pattern):
    seen = b""
    while not re.search(pattern, seen):
        assert select.select([terminal], [], [], 120)[0], seen
        seen += os.read(terminal, 4096)
    return seen


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_terminal_shows_progress_and_a_signal_keeps_the_result(permea, number):
    """Plain stepping at this viscosity would need millions of steps."""
    endless = "--plain --lattice-viscosity 0.01 --tolerance 1e-12 --max-steps 1e12".split()
    sample = permea.save(blobs(shape=(40, 40, 40), porosity=0.95))
    line = [PROGRAM, "permeability", *sample, *endless, "--axis", "all", "--json", "--out", "out"]
    terminal, screen = pty.openpty()
    with subprocess.Popen(line, cwd=permea.folder, stdout=subprocess.PIPE, stderr=screen) as process:
        try:
            shown = read_until(terminal, rb"\r\x1b\[Kflow along x: step \d+, estimated error \S+ %")
            process.send_signal(number)
            read_until(terminal, rb"was interrupted")
            result = json.loads(process.communicate(timeout=120)[0])
        finally:
            process.kill()
            os.close(terminal)
            os.close(screen)
    assert b"\n" not in shown
    assert process.returncode == 3
    assert {axis: row["stop_reason"] for axis, row in result["axes"].items()} == {"x": "interrupted"}
    assert json.loads((permea.folder / "out/result.json").read_text()) == result
    files = sorted(os.listdir(permea.folder / "out"))
    assert files == [".permea-files", "checkpoint.h5", "report.html", "result.json"]


def test_the_overview_lists_every_command(permea):
    done = permea.run("--help")
    assert (done.returncode, done.stderr) == (0, "")
    assert [name for name in COMMANDS if f"\n  {name} " not in done.stdout] == []
    assert re.fullmatch(r"permea \d+\.\d+\.\d+\n", permea.run("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_the_docs_have_its_options(permea, command):
    done = permea.run(command, "--help")
    assert (done.returncode, done.stderr) == (0, "")
    assert f"Usage: permea {command}" in done.stdout
    assert "Example" in done.stdout
    docs = " ".join(page.read_text() for page in (ROOT / "docs/reference").glob("*.md"))
    options = r"--[a-z][a-z-]+"
    assert set(re.findall(options, done.stdout)) <= set(re.findall(options, docs))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_leaves_room_for_its_descriptions(permea, command):
    """They start after the longest option, and wrap at column 79."""
    lines = permea.run(command, "--help").stdout.splitlines()
    assert max(len(line) - len(line.lstrip()) for line in lines) < 60


def test_a_crop_of_one_page_is_an_image(permea):
    line = "permeability", *permea.save(blobs()), "--crop", ":,:,3:4"
    assert "one voxel thick" in str(permea.json(*line)["warnings"])
    page = permea.json("permeability", *permea.save(blobs()[3], "page.tif"), "--depth", "4um")
    assert (
        permea.json(*line, "--depth", "4um")["axes"]["x"]["fluid_nodes"] == page["axes"]["x"]["fluid_nodes"]
    )


def test_a_threshold_above_every_value_is_warned_of(permea):
    line = "inspect", permea.save(duct())[0], "--threshold"
    assert "leaves no solid" in str(permea.json(*line, 300)["warnings"])
    assert permea.json(*line, 100)["warnings"] == []
