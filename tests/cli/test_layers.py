"""The source has one way through it: see the layers in docs/architecture.md."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = re.findall(r"^\| `([\w/]+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
SOURCES = {
    str(path.relative_to(ROOT)): re.findall(r'^#include "(?!include/)(.*)"', path.read_text(), re.M)
    for folder in ("base", "kernels", "io", "geometry", "src")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".c", ".h", ".cpp", ".cu", ".cuh")
}


def height(name):
    """Counts from the lowest layer. A folder that the table lacks is an error."""
    (place,) = [i for i, layer in enumerate(LAYERS) if name.startswith(layer + "/")]
    return place


def upward_includes(sources):
    return [(name, used) for name in sources for used in sources[name] if height(used) > height(name)]


def cycle(sources):
    """Modules that need each other, directly or not. A module is a header and the source of its name."""
    needs = {}
    for name, headers in sources.items():
        module = name.rpartition(".")[0]
        needs.setdefault(module, set()).update({used.rpartition(".")[0] for used in headers} - {module})
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_no_file_includes_one_of_a_higher_layer():
    assert len(SOURCES) > 100
    assert upward_includes(SOURCES) == []


def test_no_modules_need_each_other():
    assert cycle(SOURCES) == []


@pytest.mark.parametrize(
    ("check", "header"), [(upward_includes, "src/job/job.h"), (cycle, "geometry/medium.h")]
)
def test_a_wrong_include_is_found(check, header):
    assert check(SOURCES | {"geometry/mask.c": [header]})
