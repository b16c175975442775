"""Checks the manual's examples and the type stubs against the built module."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import lifescope

MANUAL = Path(__file__).parents[2] / "docs/scripting.md"


def test_the_examples_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```pycon\n(.*?)^```", MANUAL.read_text(), re.DOTALL | re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest("\n".join([lifescope.__doc__, *blocks]), {}, "manual", None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.failed == 0 and results.attempted > len(blocks) > 0


def test_the_stubs_match_the_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "lifescope"]
    done = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
