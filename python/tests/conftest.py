"""Tests the package of the build that NVBENCH_BIN names, with the end-to-end tests' harness."""

import os
import sys
import textwrap
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "testing" / "end_to_end"))
pytest.register_assert_rewrite("harness", "cupti_harness")

import harness  # noqa: E402

PACKAGE_PARENT = str(harness.BIN.parent / "python")
sys.path.insert(0, PACKAGE_PARENT)
os.environ["PYTHONPATH"] = PACKAGE_PARENT


@pytest.fixture(autouse=True)
def _work_in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def script_command(tmp_path):
    """Writes a script, and gives the command that runs it.

    With `standin`, a tuple of on-standin's options, it runs on the stand-in runtime.
    """

    def command(source, *arguments, standin=None):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(source), encoding="utf-8")
        launcher = () if standin is None else harness.standin(*standin)
        return (*launcher, sys.executable, script, *arguments)

    return command


@pytest.fixture
def run_script(script_command):
    """Runs a script to its end. Other keywords, such as `status`, are those of `harness.run`."""

    def run(source, *arguments, standin=None, **options):
        return harness.run(*script_command(source, *arguments, standin=standin), **options)

    return run
