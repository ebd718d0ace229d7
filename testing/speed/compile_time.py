#!/usr/bin/env python3
"""Times nvcc on benchmark files, over the same kernels with no framework."""

import argparse
import tempfile
from pathlib import Path

from programs import ROOT, cost_of

TYPES = ["char", "short", "int", "long", "float", "double"]
REPEATS = 5

ONE_KERNEL = "__global__ void kernel(int *out) { *out = 1; }\n"
ONE_ALONE = ONE_KERNEL + "void run(cudaStream_t stream) { kernel<<<1, 1, 0, stream>>>(nullptr); }\n"
ONE_BENCHMARK = f"""#include <nvbench/nvbench.cuh>
{ONE_KERNEL}
void run(nvbench::state &state) {{
  state.add_element_count(state.get_int64("N"));
  state.exec([](nvbench::launch &launch) {{ kernel<<<1, 1, 0, launch.get_stream()>>>(nullptr); }});
}}
NVBENCH_BENCH(run).add_int64_axis("N", {{1, 2, 3}});
"""

SWEEP_KERNEL = """template <typename A, typename B, typename C>
__global__ void kernel(const A *a, const B *b, C *c) { *c = static_cast<C>(*a + *b); }
"""
SWEEP_ALONE = (
    SWEEP_KERNEL
    + "void run(cudaStream_t stream) {\n"
    + "".join(
        f"  kernel<{a}, {b}, {c}><<<1, 1, 0, stream>>>(nullptr, nullptr, nullptr);\n"
        for a in TYPES
        for b in TYPES
        for c in TYPES
    )
    + "}\n"
)
SWEEP_BENCHMARK = f"""#include <nvbench/nvbench.cuh>
{SWEEP_KERNEL}
template <typename A, typename B, typename C>
void run(nvbench::state &state, nvbench::type_list<A, B, C>) {{
  state.add_element_count(state.get_int64("N"));
  state.exec([](nvbench::launch &launch) {{
    kernel<A, B, C><<<1, 1, 0, launch.get_stream()>>>(nullptr, nullptr, nullptr);
  }});
}}
using types = nvbench::type_list<{", ".join(TYPES)}>;
NVBENCH_BENCH_TYPES(run, NVBENCH_TYPE_AXES(types, types, types)).add_int64_axis("N", {{1, 2, 3}});
"""


def compile_seconds(source: str, *flags: str, repeats: int = REPEATS) -> float:
    """The least CPU time of several tries."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file.cu")
        path.write_text(source)
        command = ["nvcc", "-std=c++17", "-O3", *flags, "-c", str(path), "-o", f"{path}.o"]
        return min(cost_of(command).cpu_seconds for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", nargs="?", help="the include folder of NVIDIA's NVBench")
    peer = parser.parse_args().peer
    for name, alone, benchmark in [
        ("One benchmark", ONE_ALONE, ONE_BENCHMARK),
        ("6 x 6 x 6 type sweep", SWEEP_ALONE, SWEEP_BENCHMARK),
    ]:
        base = compile_seconds(alone)
        times = {
            "default": compile_seconds(benchmark, f"-I{ROOT}"),
            "lean": compile_seconds(benchmark, f"-I{ROOT}", "-DNVBENCH_LEAN_HEADERS"),
        }
        if peer:
            times["NVBench"] = compile_seconds(benchmark, f"-I{peer}", repeats=1)
        ratios = ", ".join(f"{key} {seconds / base:.2f}x" for key, seconds in times.items())
        print(f"{name}: kernels alone {base:.2f} s; {ratios}", flush=True)


if __name__ == "__main__":
    main()
