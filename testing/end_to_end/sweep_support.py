"""For the tests that run programs/sweeps.cpp."""

import re
from pathlib import Path

from harness import BIN, run

SWEEPS = BIN / "nvbench.test.sweeps"
SMALL = ("--tag", "small")


def trail():
    """The states that were begun since the last call, in order."""
    path = Path("trail")
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


def ran(*args, status=0, **env):
    run(SWEEPS, *args, status=status, env={"TRAIL": "trail", **env})
    return trail()


def names(document):
    return [
        f"{benchmark['name']} [{state['name']}]" if state["name"] else benchmark["name"]
        for benchmark in document["benchmarks"]
        for state in benchmark["states"]
    ]


def listed_count(*args):
    out = run(SWEEPS, *args, "--list").out
    total = int(re.search(r"States that would run: (\d+)\.\n$", out)[1])
    assert total == sum(map(int, re.findall(r"\((\d+) configurations\)", out)))
    return total


def without_times(document):
    """The benchmarks, less what differs between two runs of the same states."""
    for benchmark in document["benchmarks"]:
        for state in benchmark["states"]:
            state.pop("source", None)
            state["measurements"] = list(state["measurements"])
            state["summaries"] = [
                each if each["tag"] == "size" else each["tag"] for each in state["summaries"]
            ]
    return document["benchmarks"]
