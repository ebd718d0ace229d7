#!/usr/bin/env python3
"""Times `import cuda.bench` and the scripts' start. Run it with the Python that has the wheel."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 31
BIN = Path(sys.executable).parent
TIMED_IMPORT = """
import time
start = time.perf_counter()
import cuda.bench
print(time.perf_counter() - start)
"""


def import_seconds() -> float:
    return float(subprocess.check_output([sys.executable, "-I", "-c", TIMED_IMPORT]))


def process_seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    for title, measure in {
        "import cuda.bench": import_seconds,
        "python -c pass": lambda: process_seconds(sys.executable, "-c", "pass"),
        "nvbench --version": lambda: process_seconds(BIN / "nvbench", "--version"),
        "nvbench-compare --help": lambda: process_seconds(BIN / "nvbench-compare", "--help"),
    }.items():
        times = [measure() * 1000 for _ in range(RUNS)]
        print(f"{title}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


if __name__ == "__main__":
    main()
