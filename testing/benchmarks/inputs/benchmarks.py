"""Benchmarks that run on either cuda.bench. It prints the seconds that running them took."""

import sys
import time

from cuda import bench


class DefaultStream:
    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, 0


def grid(state: bench.State) -> None:
    """As in host.cpp, with an empty launcher."""
    state.add_element_count(state.get_int64("N") * len(state.get_string("Layout")))
    state.set_stream(DefaultStream())
    state.exec(lambda launch: None)


def sums(state: bench.State) -> None:
    data = list(range(state.get_int64("Length")))
    state.set_stream(DefaultStream())
    state.exec(lambda launch: sum(data))


def on_device(state: bench.State) -> None:
    state.exec(lambda launch: None)


benchmark = bench.register(grid)
benchmark.set_is_cpu_only(True)
benchmark.add_int64_axis("N", [1])
benchmark.add_float64_axis("Load", [0.25, 0.9])
benchmark.add_string_axis("Layout", ["rows", "columns", "tiles", "Morton order", "sparse"])
bench.register(on_device)
summing = bench.register(sums)
summing.set_is_cpu_only(True)
summing.add_int64_axis("Length", [1])

start = time.perf_counter()
bench.run_all_benchmarks(sys.argv)
print(f"seconds {time.perf_counter() - start}")
