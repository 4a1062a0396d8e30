"""./run validate passes a right program, fails a wrong one, and knows every table of its page."""

import os
import re
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT

sys.path.append(str(ROOT / "docs" / "scripts"))
from validate import TABLES  # noqa: E402


def validate(*parts, program=PROGRAM):
    """Without the public data, and with the Python that runs the tests."""
    path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    return subprocess.run(
        [ROOT / "run", "validate", *parts, "--program", os.path.abspath(program)],
        env={**os.environ, "PERMEA_TEST_DATA": "", "PATH": path},
        capture_output=True,
        text=True,
    )


def test_a_right_program_passes_and_a_skip_is_named():
    done = validate("ducts", "spheres")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "| Square | +" in done.stdout
    assert "SKIPPED: spheres needs PERMEA_TEST_DATA" in done.stdout


@pytest.mark.parametrize(
    "fault, complaint", [("--max-steps 4", "ended with status"), ("--crop 0:3,0:7,0:8", "MISSES")]
)
def test_a_wrong_k_or_a_failed_run_fails(tmp_path, fault, complaint):
    """The fault spares the run that looks for a GPU."""
    program = tmp_path / "permea"
    program.write_text(
        f'#!/bin/sh\ncase $2 in duct*) set -- "$@" {fault} ;; esac\nexec "{os.path.abspath(PROGRAM)}" "$@"\n'
    )
    program.chmod(0o755)
    done = validate("ducts", program=program)
    assert done.returncode == 1
    assert re.search(f"FAILED: ducts.*{complaint}", done.stdout), done.stdout + done.stderr


def test_checking_nothing_is_no_pass():
    assert validate("spheres").returncode == 1


def test_the_page_has_the_tables_of_the_script_and_no_other():
    headings = re.findall(r"^\| (.*) \|\n\| ---", (ROOT / "docs" / "validation.md").read_text(), re.MULTILINE)

    assert headings[1:] == [table.heading for table in TABLES]  # the first lists the sections
