"""Fixtures that the tests share."""

import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def run_script(tmp_path):
    """Runs Python source in a process of its own, and returns what it printed."""

    def run(source):
        command = [sys.executable, "-c", textwrap.dedent(source)]
        done = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
