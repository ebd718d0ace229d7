"""`nvbench-compare` with plots. The compiled program compares, and this draws its verdicts."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

from cuda.bench._flag_words import take_flags
from cuda.bench._paths import get_nvbench_program
from cuda.bench.plots._command import as_command, open_destination

_VALUED = ("--plot-output", "--plot-along", "--plot-along-output")


def main(script: str) -> NoReturn:
    """`script` is the name under which the program runs, which chooses its dialect."""
    with as_command(), tempfile.TemporaryDirectory() as folder:
        taken, words = take_flags(sys.argv[1:], _VALUED, ("--plot", "--dark"))
        asked = dict(taken)
        if "--plot-along-output" in asked and "--plot-along" not in asked:
            raise ValueError("--plot-along-output needs --plot-along AXIS.")
        changes = along = None
        if "--plot" in asked or "--plot-output" in asked:
            flag = "--plot-output"
            changes = open_destination(asked.get(flag), flag, "--dark" in asked)
        if "--plot-along" in asked:
            flag = "--plot-along-output"
            along = open_destination(asked.get(flag), flag, "--dark" in asked)

        verdicts = Path(folder, "comparison.json")
        command = [script, f"--json={verdicts}", *words]
        status = subprocess.run(command, executable=get_nvbench_program(), check=False).returncode
        if verdicts.exists() and (changes or along):
            from cuda.bench.plots import _comparison  # noqa: PLC0415

            comparison = json.loads(verdicts.read_text(encoding="utf-8"))
            if not comparison["states"]:
                print("No state was compared, so nothing is plotted.", file=sys.stderr)
                sys.exit(status)
            if changes:
                _comparison.draw_changes(changes, comparison)
            if along:
                _comparison.draw_along(along, comparison, asked["--plot-along"])
        sys.exit(status if status >= 0 else 128 - status)
