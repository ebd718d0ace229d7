"""cuda.bench as a wheel holds it, with the real PyTorch, Triton, CuPy and Numba."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median
from xml.etree import ElementTree

from .race import Entrant, judge
from .report import Report, us
from .runner import REPOSITORY, Runner, parse_output
from .sweeps import change


def _is_possible(runner: Runner, report: Report, *modules: str) -> bool:
    if runner.is_rehearsal or not (runner.build / "python/wheel").is_dir():
        report.note("cuda.bench", "it needs a GPU, nanobind and Python's headers", "n/a")
        return False
    if missing := [name for name in modules if find_spec(name) is None]:
        report.note(", ".join(missing), "not installed", "n/a")
    return not missing


def _run_python(runner: Runner, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    site = runner.build / "site"
    runner.run(["cmake", "--install", runner.build, "--component", "wheel", "--prefix", site])
    shutil.copytree(REPOSITORY / "python/cuda", site / "cuda", dirs_exist_ok=True)
    path = os.pathsep.join(filter(None, [str(site), os.getenv("PYTHONPATH")]))
    return runner.run([sys.executable, *arguments], {"PYTHONPATH": path})


def libraries(runner: Runner, report: Report) -> None:
    """The tests of streams, which also run the examples."""
    if not _is_possible(runner, report, "pytest"):
        return
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.xml")
        tests = REPOSITORY / "python/tests/gpu"
        options = ["-rP", "-p", "no:cacheprovider", f"--confcutdir={tests}"]
        finished = _run_python(runner, "-m", "pytest", *options, f"--junitxml={results}", tests)
        runner.log.write(finished.stdout)
        cases = list(ElementTree.parse(results).iter("testcase"))
    for case in cases:
        if len(case) != 0:
            cause = re.sub(r"\s+", " ", case[0].get("message", ""))[:200]
            report.note(case.attrib["name"], cause, "n/a" if case[0].tag == "skipped" else "FAILED")
    report.note("Python tests", f"{sum(len(case) == 0 for case in cases)} of {len(cases)} passed")


def do_bench(runner: Runner, report: Report) -> None:
    if not _is_possible(runner, report, "torch", "triton"):
        return
    script = REPOSITORY / "testing/gpu/race_triton.py"
    entrants: dict[str, Entrant] = defaultdict(Entrant)
    for method, name, mean, seconds in parse_output(
        _run_python(runner, script, str(runner.rounds))
    ):
        entrants[method].means["cold"][name].append(mean)
        entrants[method].state_seconds[name].append(seconds)
    for entrant in entrants.values():
        entrant.wall_seconds = list(map(sum, zip(*entrant.state_seconds.values(), strict=True)))
    report.readings["do_bench"] = {method: vars(each) for method, each in entrants.items()}

    ours, theirs = entrants["measure"], entrants["do_bench"]
    judge(report, "do_bench", 2, ours, theirs)
    for name, means in theirs.means["cold"].items():
        waits = [f"{1e3 * median(each.state_seconds[name]):.0f} ms" for each in (ours, theirs)]
        report.note(
            name,
            f"{us(fmean(means))} {change(fmean(ours.means['cold'][name]), fmean(means))}, "
            f"in {waits[0]} against {waits[1]}",
        )
