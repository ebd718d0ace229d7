#!/usr/bin/env python3
"""Counts what one state costs on the stand-in runtime, and replays recorded runs."""

import argparse
import array
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

from programs import DEVICE, cost_of, load_states, on_standin

SEEDS = range(200)
NVBENCH_LENGTHS = ["--stopping-criterion", "stdrel", "--batch-target-time", "0.5"]


def measure(model: list[object], args: list[str]) -> tuple[Any, Any]:
    """One state's measurements, and the stand-in's counts."""
    with tempfile.TemporaryDirectory() as folder:
        result, counts = Path(folder, "result.json"), Path(folder, "counts.json")
        exact = ["--no-sleep", "--idle-gap-us", 1e12, "--counts", counts]
        cost_of([*on_standin(*exact, *model), DEVICE, "-b", "plain", "--json", str(result), *args])
        return load_states(result)[0]["measurements"], json.loads(counts.read_text())


def print_launches(microseconds: int) -> None:
    model: list[object] = ["--kernel-us", microseconds, "--noise", 0.02]
    runs = [measure([*model, "--seed", seed], []) for seed in SEEDS]
    launches = [counts["user_launches"] for _, counts in runs]
    error = max(
        abs(each["mean"] * 1e6 / microseconds - 1) for taken, _ in runs for each in taken.values()
    )
    long_run = measure(model, NVBENCH_LENGTHS)[1]["user_launches"]
    print(
        f"{microseconds} us kernel, 2% noise, {len(SEEDS)} seeds: "
        f"median {statistics.median(launches):.0f} launches, at most {max(launches)}, "
        f"worst mean {error:.2%} off; {long_run} by NVBench's rules"
    )


def print_overheads() -> None:
    samples = 2000
    _, counts = measure(["--noise", 0.02], ["--no-batch", "--target-samples", str(samples)])
    print(
        f"Per cold sample, at {samples}: {counts['waits'] / samples:.3f} waits, "
        f"{counts['harness_launches'] / samples:.3f} launches of the framework's own"
    )


def replay(path: Path) -> tuple[float, float, float]:
    """Kernel time spent, kernel time recorded, and the error of the mean."""
    trace = array.array("f", path.read_bytes())
    taken, counts = measure(["--trace", path], ["--no-batch"])
    error = taken["cold"]["mean"] / statistics.fmean(trace) - 1
    return sum(trace[: counts["user_launches"]]), sum(trace), error


def print_replays(folder: Path) -> None:
    for run in sorted(folder.glob("*.json-bin")):
        spent, recorded, errors = zip(*map(replay, sorted(run.glob("*.bin"))), strict=True)
        print(
            f"{run.name}: {sum(spent) / sum(recorded):.1%} of the kernel time, "
            f"{sum(abs(error) <= 0.01 for error in errors)} of {len(errors)} means within 1%"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recorded", nargs="?", type=Path, help="a folder of --jsonbin results")
    recorded = parser.parse_args().recorded
    print_launches(10)
    print_launches(10_000)
    print_overheads()
    if recorded:
        print_replays(recorded)


if __name__ == "__main__":
    main()
