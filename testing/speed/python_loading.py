#!/usr/bin/env python3
"""Times `BenchmarkResult.from_json` against NVBench's, on results from the stand-in runtime."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import BIN, DEVICE, on_standin

# It prints the least CPU seconds to load, and to load and use every state; then the peak in MB.
TRIAL = """
import re, sys, time
from cuda.bench.results import BenchmarkResult

def load():
    return BenchmarkResult.from_json(sys.argv[1])

def use():
    result = load()
    for benchmark in result.values():
        for state in benchmark:
            state.name(), state.samples, state.summaries.get("nv/cold/time/gpu/mean")
    return result

for action in (load, use):
    times = []
    while sum(times) < 1:
        start = time.process_time()
        kept = action()
        times.append(time.process_time() - start)
        del kept
    print(min(times))
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1000)
"""


def trial(python: str, package_parent: str, file: Path) -> list[float]:
    environment = {**os.environ, "PYTHONPATH": package_parent}
    answer = subprocess.check_output([python, "-c", TRIAL, file], env=environment)
    return [float(word) for word in answer.split()]


def race(title: str, file: Path, peer: str) -> None:
    ours, theirs = trial(sys.executable, str(BIN.parent / "python"), file), trial(peer, "", file)
    times = [
        f"{step} {1e3 * our:.4g} against {1e3 * their:.4g} ms ({their / our:.1f}x)"
        for step, our, their in zip(("loading", "with use"), ours, theirs, strict=False)
    ]
    memory = f"{ours[2]:.0f} against {theirs[2]:.0f} MB"
    print(f"{title}, {file.stat().st_size / 1e6:.2f} MB: {'; '.join(times)}; {memory}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a Python that has NVBench's cuda-bench")
    parser.add_argument("files", nargs="*", type=Path, help="more results to load")
    parser.add_argument("--states", type=int, nargs="*", default=[10, 1000, 10_000, 100_000])
    asked = parser.parse_args()
    for file in asked.files:
        race(file.name, file, asked.peer)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "result.json")
        for count in asked.states:
            sweep = [DEVICE, "-b", "rates", "-a", f"Words=[1:{count}]", "--no-batch", "-q"]
            standin = on_standin("--no-sleep", "--noise", 0.005)
            subprocess.run([*standin, *sweep, f"--json={file}"], check=True)
            race(f"{count} states", file, asked.peer)


if __name__ == "__main__":
    main()
