"""The files in cases/ give the values that they state, and the guide runs as written."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT
from samples import near

EXPECTED = r"# Expected: k = (\S+) m2.* within (\S+) %"
CASES = [
    path for path in sorted((ROOT / "cases").glob("*.ini")) if "command = permeability" in path.read_text()
]


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_a_case_gives_what_it_expects(solver, case):
    k, percent = map(float, re.search(EXPECTED, case.read_text()).groups())
    result = solver.json("run", case)
    (row,) = result["axes"].values()
    assert row["permeability_m2"] == near(k, percent / 100)
    assert result["warnings"] == []


def test_the_guide(tmp_path):
    """Its `sh` blocks, in one shell. The figures that it quotes for the rock must appear."""
    guide = (ROOT / "docs/guide.md").read_text()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
    environment = {**os.environ, "PATH": f"{Path(PROGRAM).resolve().parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    quoted, printed = (re.search(r"Permeability +(\S+) m2", text)[1] for text in (guide, done.stdout))
    assert float(printed) == near(float(quoted), 3e-3)
