#!/usr/bin/env python3
"""Times whole runs of CPU benchmarks of mixed cost against their --budget."""

import subprocess
import tempfile
import time
from pathlib import Path

from programs import HOST, load_states

BUDGETS = (3, 10)
RISING = [10, 30, 100, 300, 1000, 3000, 10000, 20000]


def sleeps(microseconds: list[int]) -> list[str]:
    return ["-b", "sleeps", "-a", "Us=" + ",".join(map(str, microseconds))]


SET_UP_AND_CRASH = ["-b", "host_fault", "-a", "Kind=none,abort", "-a", "PauseUs=300000"]
SWEEPS = {
    "rising cost": sleeps(RISING * 2),
    "falling cost": sleeps(RISING[::-1] * 2),
    "precision met at once": ["--precision", "50", *sleeps(RISING * 2)],
    "empty calls, slow set-up and a crash": [
        *["-b", "counts_calls", *sleeps(RISING)],
        *[*SET_UP_AND_CRASH, *sleeps(RISING)],
    ],
}


def main() -> None:
    for name, args in SWEEPS.items():
        for budget in BUDGETS:
            with tempfile.TemporaryDirectory() as folder:
                result = Path(folder, "result.json")
                options = ["--budget", str(budget), "--allow-failures", "--json", str(result)]
                start = time.perf_counter()
                subprocess.run([HOST, *options, *args], capture_output=True, check=True)
                wall = time.perf_counter() - start
                states = len(load_states(result))
            print(f"{name}, {states} states: {wall:.2f} s of {budget} s ({wall / budget:.1%})")


if __name__ == "__main__":
    main()
