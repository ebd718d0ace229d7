#!/usr/bin/env python3
"""Times what cuda.bench itself costs on the host: per sample, per `measure`, and to import."""

import os
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

from programs import BIN

PACKAGE_PARENT = str(BIN.parent / "python")
sys.path.insert(0, PACKAGE_PARENT)

import cuda.bench as bench  # noqa: E402
from cuda.bench.results import BenchmarkResult  # noqa: E402

SAMPLES = 200_000
ROUNDS = 9
IMPORT = "import time; t = time.perf_counter(); import cuda.bench; print(time.perf_counter() - t)"


def sample_of_empty_launcher() -> tuple[float, float]:
    """The mean that is reported, and the wall time for each sample."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        bench.run_all_benchmarks(["-q", "--target-samples", SAMPLES, "--json", result])
        figures = BenchmarkResult.from_json(result)["empty"][0].summaries
    mean, wall = (figures[f"nv/cpu_only/{tag}"].value for tag in ("time/cpu/mean", "walltime"))
    assert isinstance(mean, float) and isinstance(wall, float)
    return mean, wall / SAMPLES


def import_seconds() -> float:
    environment = {**os.environ, "PYTHONPATH": PACKAGE_PARENT}
    return float(subprocess.check_output([sys.executable, "-c", IMPORT], env=environment))


def main() -> None:
    def empty() -> None:
        pass

    bare = min(timeit.repeat(empty, number=SAMPLES, repeat=ROUNDS)) / SAMPLES
    benchmark = bench.register(lambda state: state.exec(lambda launch: None))
    benchmark.set_name("empty").set_is_cpu_only()
    mean, wall = min(sample_of_empty_launcher() for _ in range(ROUNDS))
    plain = min(bench.measure(empty, cpu=True, samples=SAMPLES).mean for _ in range(ROUNDS))
    fixed = timeit.repeat(lambda: bench.measure(empty, cpu=True, samples=1), number=100)
    print(f"The least of {ROUNDS} rounds. An empty function takes {1e9 * bare:.0f} ns by timeit.")
    print(f"Its sample: {1e9 * mean:.0f} ns by exec ({1e9 * wall:.0f} ns of wall time), and")
    print(f"{1e9 * plain:.0f} ns by measure, the clock's own cost included.")
    print(f"A whole measure of one sample: {1e6 * min(fixed) / 100:.0f} us")
    print(f"import cuda.bench: {1e3 * min(import_seconds() for _ in range(ROUNDS)):.0f} ms")


if __name__ == "__main__":
    main()
