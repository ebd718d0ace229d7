"""Runs one sweep many times, to see how processes differ and whether `compare` knows it."""

from __future__ import annotations

import json
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev

from .report import Report, us
from .runner import Runner, StepError, parse_output, states_of

# The risk that `compare` states, of any false alarm in one comparison.
RISK = 0.05


def _verdicts(runner: Runner, metric: str, pair: tuple[Path, Path]) -> Counter[str]:
    program = runner.build / "bin/nvbench"
    done = runner.run([program, "compare", "--metric", metric, "--json", "stdout", "-q", *pair])
    return Counter(row["verdict"] for row in parse_output(done)["states"])


def spread(runner: Runner, report: Report) -> None:
    program, flags = "race", ""
    if runner.is_rehearsal:
        program, flags = "benchmarks", "--timeout 0.02 -b spin -b copy"
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"run{index}.json") for index in range(runner.rounds)]
        for path in paths:
            if runner.run_on_device(program, f"-q -d 0 --json {path} {flags}").returncode != 0:
                raise StepError(f"{program} failed; see log.txt")
            report.keep_file(path)
        runs = [states_of(json.loads(path.read_bytes())) for path in paths]
        for name, first in runs[0].items():
            figures = []
            for kind in first.record["measurements"]:
                means = [run[name].mean(kind) for run in runs]
                figures.append(f"{kind} {us(fmean(means))}, stdev {us(stdev(means))}")
            report.note(name, "; ".join(figures))
        for metric in ("cold", "batch"):
            found = [_verdicts(runner, metric, pair) for pair in combinations(paths, 2)]
            alarms = sum(bool(each["SLOW"] or each["FAST"]) for each in found)
            total = sum(found, Counter[str]())
            report.expect(
                f"{metric}: false alarms of compare",
                f"{alarms} of {len(found)} pairs; {total['SAME']} SAME and {total['AMBG']} AMBG",
                alarms <= RISK * len(found),
            )
