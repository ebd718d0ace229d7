#!/usr/bin/env python3
"""Replays recorded cold samples on the stand-in runtime, to see where the default rule stops."""

import argparse
import array
import statistics
from pathlib import Path

from programs import DEVICE, count_state


def replay(path: Path) -> tuple[float, float, float]:
    """Kernel time spent, kernel time recorded, and the error of the mean."""
    trace = array.array("f", path.read_bytes())
    taken, counts = count_state(["--trace", path], [DEVICE, "-b", "plain", "--no-batch"])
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
    parser.add_argument("recorded", type=Path, help="a folder of --jsonbin results")
    print_replays(parser.parse_args().recorded)


if __name__ == "__main__":
    main()
