"""Notices and warnings have codes, and none is lost."""

import re

import numpy as np
from conftest import ROOT
from samples import duct


def texts(result, level):
    return [message["text"] for message in result["messages"] if message["level"] == level]


def test_notices_and_warnings_are_made_from_the_messages(permea):
    pore = duct()
    pore[5] = False
    result = permea.json("permeability", *permea.save(pore), "--size-tolerance", 0.2, "--backend", "cpu")
    assert [(message["level"], message["code"]) for message in result["messages"]] == [
        ("notice", "option_idle"),
        ("warning", "no_path"),
        ("warning", "unresolved"),
    ]
    assert (result["notices"], result["warnings"]) == (texts(result, "notice"), texts(result, "warning"))


def test_a_long_list_is_kept_whole(permea):
    """Each point is too fast for its grid, and ends after three steps."""
    speeds = ",".join(str(value) for value in np.linspace(20000, 26000, 60).round())
    sample = (
        "generate:cubic-spheres --size 8 --voxel-size 0.1mm --diameter 0.6mm --duct periodic --ends periodic"
    )
    done = permea.run("pressure-drop", *sample.split(), "--reynolds", speeds, "--max-steps", 3)
    assert done.stderr.count("warning: the point at") == 60, done.stderr


def test_the_manual_lists_every_code():
    catalog = (ROOT / "base/message_catalog.h").read_text()
    codes = set(re.findall(r'^#define \S+ \w+, "(\w+)"', catalog, re.MULTILINE))
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/reference/messages.md").read_text(), re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", " ".join(rows))) == codes | {"other"}
